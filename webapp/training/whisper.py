"""The first layers of Whisper's encoder (Radford and others, 2022), and outputs of our own.

It departs from the original in three ways: it takes a clip as long as it is, with no padding to
30 s; it stops after `LAYERS` of the six, where tones are clearest; and its convolutions are
written as dense layers, so that they too can be stored as integers. It is not given the pitch
track, so that it does not share the pitch network's mistakes.
"""

import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import quantize_dynamic
from safetensors.torch import load_file
from torch import nn
from torch.nn import functional

from webapp.audio.spectrum import WHISPER_BANDS
from webapp.scoring.networks import Array
from webapp.scoring.phones import PHONES

PRETRAINED = "openai/whisper-base"
WIDTH = 512
HEADS = 8
LAYERS = 4
# These layers stay as published: they have heard far more voices than any corpus of ours holds.
# Their output is read beside the last layer's, since it suits lone syllables better.
FROZEN = 2
FEATURES = 96


class Layer(nn.Module):
    """One transformer layer. Its parts have the names of Whisper's weights."""

    def __init__(self) -> None:
        super().__init__()
        self.self_attn_layer_norm = nn.LayerNorm(WIDTH)
        self.self_attn = nn.ModuleDict(
            {f"{n}_proj": nn.Linear(WIDTH, WIDTH, bias=n != "k") for n in ("q", "k", "v", "out")}
        )
        self.final_layer_norm = nn.LayerNorm(WIDTH)
        self.fc1 = nn.Linear(WIDTH, 4 * WIDTH)
        self.fc2 = nn.Linear(4 * WIDTH, WIDTH)

    def forward(self, rows: Array, lengths: Sequence[int] | None) -> Array:
        normed = self.self_attn_layer_norm(rows)
        parts = [self.self_attn[f"{name}_proj"](normed).float() for name in "qkv"]
        clips = zip(*(part.split(lengths) for part in parts), strict=True) if lengths else [parts]
        with torch.autocast("cpu", enabled=False):  # For matrices this small, full is faster.
            joined = torch.cat([_attended(*clip) for clip in clips])
        rows = rows + self.self_attn["out_proj"](joined)
        return rows + self.fc2(functional.gelu(self.fc1(self.final_layer_norm(rows))))


class Encoder(nn.Module):
    """From `encoder_inputs` to logits of the phones and an onset, and features for the tones."""

    def __init__(self) -> None:
        """Start from Whisper's weights, which are downloaded once."""
        super().__init__()
        self.whisper = nn.ModuleDict(
            {
                "conv1": nn.Linear(3 * WHISPER_BANDS, WIDTH),
                "conv2": nn.Linear(3 * WIDTH, WIDTH),
                "layers": nn.ModuleList(Layer() for _ in range(LAYERS)),
            }
        )
        published = load_file(hf_hub_download(PRETRAINED, "model.safetensors"))
        weights = {name: published[f"model.encoder.{name}"] for name in self.whisper.state_dict()}
        for name in "conv1.weight", "conv2.weight":
            weights[name] = weights[name].transpose(1, 2).flatten(1)
        self.whisper.load_state_dict(weights)
        self.whisper.requires_grad_(False)["layers"][FROZEN:].requires_grad_()
        self.early_norm, self.late_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.out = nn.Linear(2 * WIDTH, len(PHONES) + 1 + FEATURES)

    def forward(self, spectrum: Array, lengths: Sequence[int] | None = None) -> tuple[Array, Array]:
        """The rows are one clip's, or those of clips of these `lengths`, end to end."""
        counts = lengths or [spectrum.shape[0]]
        place = torch.cat([torch.arange(count) for count in counts]).float()[:, None]
        even, odd = spectrum[:, :WHISPER_BANDS], spectrum[:, WHISPER_BANDS:]
        taps = [[_earlier(odd, place), even, odd], [even, odd, _later(even, place)]]
        even, odd = (functional.gelu(self.whisper["conv1"](torch.cat(each, 1))) for each in taps)
        rows = self.whisper["conv2"](torch.cat([_earlier(odd, place), even, odd], 1))
        angles = place * 10000 ** -torch.linspace(0, 1, WIDTH // 2)
        rows = functional.gelu(rows) + torch.cat([angles.sin(), angles.cos()], 1)
        for layer in self.whisper["layers"][:FROZEN]:
            rows = layer(rows, lengths)
        early = self.early_norm(rows)
        for layer in self.whisper["layers"][FROZEN:]:
            rows = layer(rows, lengths)
        outputs = self.out(torch.cat([early, self.late_norm(rows)], 1))
        return outputs[:, :-FEATURES], outputs[:, -FEATURES:]

    def export(self, path: Path) -> None:
        """Write it for ONNX Runtime, with weights of seven bits.

        Eight would overflow the integer instructions of processors that lack VNNI.
        """
        with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                self.eval(),
                (torch.zeros(50, 2 * WHISPER_BANDS),),
                full := Path(scratch, path.name),
                input_names=["spectrum"],
                output_names=["sounds", "features"],
                dynamic_axes={"spectrum": {0: "steps"}},
                dynamo=False,
            )
            quantize_dynamic(full, path, per_channel=True, reduce_range=True)


def _attended(*parts: Array) -> Array:
    """Attention within one clip, from its queries, keys and values."""
    query, key, value = (part.reshape(-1, HEADS, WIDTH // HEADS).transpose(0, 1) for part in parts)
    weights = (query @ key.transpose(1, 2) * (WIDTH // HEADS) ** -0.5).softmax(-1)
    return (weights @ value).transpose(0, 1).reshape(-1, WIDTH)


def _earlier(rows: Array, place: Array) -> Array:
    """Each row's predecessor in its own clip; zeros for the first."""
    return rows.roll(1, 0) * (place > 0)


def _later(rows: Array, place: Array) -> Array:
    return (rows * (place > 0)).roll(-1, 0)
