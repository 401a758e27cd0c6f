"""Measure the built-in voice on a corpus's dev phrases, beside the natives who said them.

\b
python -m scripts.measure_voice scorer MANIFEST
python -m scripts.measure_voice whisper MANIFEST    (needs torch, transformers and pypinyin)
python -m scripts.measure_voice speed
"""

import csv
import re
import time
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from statistics import median

import click
import numpy as np
from threadpoolctl import threadpool_limits

from webapp.audio import SAMPLE_RATE, Floats
from webapp.audio.decoding import decode
from webapp.mandarin.sets import builtin_sets
from webapp.mandarin.target import Target, parse_target
from webapp.scoring.scorer import score
from webapp.synthesis.speech import SLOW, VOICES, speak
from webapp.training.figures import Figure

PHRASES = 200
LEAST_SYLLABLES = 3
WHISPER = "openai/whisper-small"
# Whisper always listens to 30 s, so several phrases share a window.
WINDOW_S = 20
GAP_S = 0.5
WINDOWS_AT_ONCE = 16
MOST_TOKENS = 160

Phrase = tuple[Target, Path]
SPEAKERS: dict[str, Callable[[Target, Path], Floats]] = {
    "natives": lambda _, path: decode(path),
    **{
        name: lambda target, _, voice=voice: speak(target, voice=voice).samples
        for name, voice in VOICES.items()
    },
    "slow": lambda target, _: speak(target, pace=SLOW).samples,
}
manifest_argument = click.argument("manifest", type=click.Path(exists=True, path_type=Path))
speaker_option = click.option(
    "--speaker", "speakers", type=click.Choice(SPEAKERS), multiple=True, default=list(SPEAKERS)
)
errors_option = click.option("--errors", is_flag=True, help="Print each miss.")


@click.group(help=__doc__)
def main() -> None:
    threadpool_limits(1)


@main.command()
@manifest_argument
@speaker_option
@errors_option
@click.option("--everyday", is_flag=True, help="Say the built-in everyday phrases instead.")
def scorer(manifest: Path, speakers: Sequence[str], errors: bool, everyday: bool) -> None:
    """The share of phrases in which the scorer marks every syllable correct."""
    phrases = everyday_phrases() if everyday else unseen_phrases(manifest)
    for speaker in (each for each in speakers if each != "natives" or not everyday):
        accepted = 0
        for target, path in phrases:
            result = score(SPEAKERS[speaker](target, path), target)
            accepted += result.accepted
            if errors and not result.accepted:
                marks = [
                    f"{s.pinyin}:{s.heard}" * (s.verdict != "correct") for s in result.syllables
                ]
                click.echo(f"  {target.pinyin}: {result.problem or ' '.join(filter(None, marks))}")
        click.echo(f"{speaker}: {Figure(accepted, len(phrases), len(phrases))}% accepted")


@main.command()
@manifest_argument
@speaker_option
@errors_option
def whisper(manifest: Path, speakers: Sequence[str], errors: bool) -> None:
    """The share of syllables that Whisper writes with a character of the right toneless sound."""
    phrases = unseen_phrases(manifest)
    for speaker in speakers:
        windows = list(joined([(t, SPEAKERS[speaker](t, path)) for t, path in phrases]))
        figure, extra = Figure(clips=len(phrases)), 0
        texts = transcribed([samples for _, samples in windows])
        for (said, _), text in zip(windows, texts, strict=True):
            heard = sounds_of(text, said)
            figure.trials += len(said)
            for kind, a, b, c, d in SequenceMatcher(None, said, heard, False).get_opcodes():
                figure.hits += (b - a) * (kind == "equal")
                extra += max((d - c) - (b - a), 0)
                if errors and kind != "equal":
                    click.echo(f"  {said[max(a - 1, 0) : a]} {said[a:b]} as {heard[c:d]}")
        click.echo(f"{speaker}: {figure}% of {figure.trials} syllables, and {extra} extra")


@main.command()
def speed() -> None:
    """Processor time for one phrase."""
    target = parse_target("你的名字是什么")
    for name, voice in VOICES.items():
        times_s = []
        for _ in range(21):
            start_s = time.process_time()
            samples = speak(target, voice=voice).samples
            times_s.append(time.process_time() - start_s)
        click.echo(f"{name}: {len(samples) / SAMPLE_RATE:.2f} s in {1000 * median(times_s):.0f} ms")


def unseen_phrases(manifest: Path) -> list[Phrase]:
    """The longest phrases of dev, once each, less any whose syllables a train clip has too."""
    with manifest.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    sounds = [tuple(re.findall("[a-zê]+", row["pinyin"])) for row in rows]
    pairs = list(zip(sounds, rows, strict=True))
    trained = {key for key, row in pairs if row["split"] == "train"}
    unseen = {key: row for key, row in pairs if row["split"] == "dev" and key not in trained}
    keys = sorted((key for key in unseen if len(key) >= LEAST_SYLLABLES), key=len)[-PHRASES:]
    chosen = [row for key, row in unseen.items() if key in keys]
    click.echo(f"{len(keys)} phrases of {len(keys[0])} to {len(keys[-1])} syllables")
    return [
        (parse_target(row["pinyin"], hanzi=row["hanzi"]), manifest.parent / row["path"])
        for row in chosen
    ]


def everyday_phrases() -> list[Phrase]:
    """An even sample of the built-in everyday sets. No native has recorded them."""
    sets = [each for name, each in builtin_sets().items() if name.startswith("everyday-")]
    items = [item for each in sets for item in each.items]
    return [(item.target(), Path()) for item in items[:: len(items) // PHRASES][:PHRASES]]


def joined(spoken: Sequence[tuple[Target, Floats]]) -> Iterator[tuple[list[str], Floats]]:
    """The phrases in windows, each with its spellings. Erhua counts as part of its syllable."""
    said: list[str] = []
    window = np.zeros(0, np.float32)
    for target, samples in spoken:
        if len(window) + len(samples) > WINDOW_S * SAMPLE_RATE:
            yield said, window
            said, window = [], window[:0]
        said += [re.sub("(?<!^e)r$", "", syllable.spelling) for syllable in target.syllables]
        level = np.pad(samples / np.abs(samples).max() / 2, (0, round(GAP_S * SAMPLE_RATE)))
        window = np.append(window, level)
    yield said, window


def transcribed(windows: Sequence[Floats]) -> Iterator[str]:
    """Whisper's greedy text for each window, with no prompt, and with numbers in characters."""
    from transformers import WhisperForConditionalGeneration, WhisperProcessor

    from webapp.training.fitting import PRECISION

    processor = WhisperProcessor.from_pretrained(WHISPER)
    model = WhisperForConditionalGeneration.from_pretrained(WHISPER, dtype=PRECISION)
    vocabulary = processor.tokenizer.get_vocab()
    digits = [token for text, token in vocabulary.items() if re.fullmatch(r"Ġ?[0-9]+", text)]
    for first in range(0, len(windows), WINDOWS_AT_ONCE):
        batch = list(windows[first : first + WINDOWS_AT_ONCE])
        spectra = processor(batch, sampling_rate=SAMPLE_RATE, return_tensors="pt").input_features
        tokens = model.generate(
            spectra.to(PRECISION),
            language="zh",
            task="transcribe",
            max_new_tokens=MOST_TOKENS,
            suppress_tokens=[*model.generation_config.suppress_tokens, *digits],
        )
        yield from processor.batch_decode(tokens, skip_special_tokens=True)


def sounds_of(text: str, said: Sequence[str]) -> list[str]:
    """A spelling for each character. One with several has the first that was said, if any."""
    from pypinyin import Style, lazy_pinyin, pinyin

    characters = "".join(re.findall("[一-鿿]", text))
    choices = pinyin(list(characters), Style.NORMAL, heteronym=True)
    return [
        next((each for each in (likeliest, *others) if each in said), likeliest)
        for likeliest, others in zip(lazy_pinyin(characters), choices, strict=True)
    ]


if __name__ == "__main__":
    main()
