"""`tonetrace train-voice`: build the built-in voice from one speaker's recordings."""

import importlib.util
from pathlib import Path

import click

from webapp.messages import InputError


@click.command("train-voice")
@click.argument("manifest", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--speaker", required=True, help="The woman whose voice it will have.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="trained_models",
    show_default=True,
    help="The folder to write voice.npz into.",
)
@click.option("--epochs", type=click.IntRange(1), default=8, show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
def train_voice(manifest: Path, speaker: str, out: Path, epochs: int, seed: int) -> None:
    """Build the built-in voice from one speaker in a corpus's `train` split."""
    if importlib.util.find_spec("torch") is None:
        raise click.ClickException('Training the voice needs PyTorch, from the "train" extra.')
    from webapp.scoring.store import ModelStore
    from webapp.training.corpus import read_corpus
    from webapp.training.voice.pipeline import trained_voice

    try:
        clips = read_corpus(manifest).split("train")
        out.mkdir(parents=True, exist_ok=True)
        ModelStore(out).save("voice", trained_voice(clips, speaker, epochs, seed))
    except (InputError, OSError) as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"Wrote {out / 'voice.npz'}. Set TONETRACE_MODELS to its folder to use it.")
