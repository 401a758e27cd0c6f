"""`tonetrace train`: build the models from a corpus."""

import importlib.util
import tempfile
from pathlib import Path

import click

from webapp.messages import InputError


@click.command()
@click.argument("manifest", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="trained_models",
    show_default=True,
    help="The folder to write.",
)
@click.option(
    "--leave-out", multiple=True, metavar="SPEAKER", help="Keep a speaker for evaluation."
)
@click.option(
    "--examples",
    type=click.IntRange(200),
    default=150_000,
    show_default=True,
    help="How many varied copies of the clips the networks learn from.",
)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
def train(manifest: Path, out: Path, leave_out: tuple[str, ...], examples: int, seed: int) -> None:
    """Build the models from the `train` split of a corpus."""
    if importlib.util.find_spec("torch") is None:
        raise click.ClickException(
            'Training needs PyTorch: pip install ".[train]" in the source folder.'
        )
    from webapp.scoring.store import ModelStore
    from webapp.training.corpus import read_corpus
    from webapp.training.pipeline import train_models

    try:
        corpus = read_corpus(manifest)
        out.mkdir(parents=True, exist_ok=True)
        # The models only work as a set, so those already there stay until all are made.
        with tempfile.TemporaryDirectory(dir=out, prefix=".training-") as staging:
            models = ModelStore(Path(staging))
            train_models(corpus, models, leave_out=leave_out, examples=examples, seed=seed)
            for path in Path(staging).iterdir():
                path.replace(out / path.name)
    except (InputError, OSError) as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"Wrote {out}. Set TONETRACE_MODELS to this folder to use it.")
