"""`tonetrace evaluate`: measure the scorer on a corpus."""

from pathlib import Path

import click

from webapp.messages import InputError


@click.command()
@click.argument("manifest", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--method", "methods", multiple=True, help="Only this method. Default: all.")
@click.option(
    "--split",
    default="test",
    show_default=True,
    help="Speakers that the models were trained on are always passed over.",
)
def evaluate(manifest: Path, methods: tuple[str, ...], split: str) -> None:
    """Print every figure with its interval, for each method and speaker."""
    from webapp.scoring.scorer import METHODS
    from webapp.scoring.store import installed_models
    from webapp.training.boundaries import boundary_errors_s
    from webapp.training.corpus import read_corpus
    from webapp.training.evaluation import Evaluation
    from webapp.training.report import sections

    if not set(methods) <= set(METHODS):
        raise click.BadParameter(f"Choose from {', '.join(METHODS)}.", param_hint="--method")
    try:
        models = installed_models()
        corpus = read_corpus(manifest)
        trained_on = models.speakers()
        clips = [clip for clip in corpus.split(split) if clip.speaker not in trained_on]
        if not clips:
            raise click.ClickException(f"The {split} split has no speaker new to these models.")
        boards = Evaluation(corpus, models, methods or list(METHODS)).run(clips)
        click.echo("\n\n".join(sections(boards, boundary_errors_s(corpus, models))))
    except InputError as error:
        raise click.ClickException(str(error)) from error
