"""`tonetrace voices`: native recordings to play as models."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from webapp.messages import InputError
from webapp.storage.location import data_option

MOST_NAMED = 10


@click.group()
def voices() -> None:
    """Install, list or remove native recordings."""


@voices.command()
@click.argument("source", required=False, metavar="[FOLDER|URL]")
@click.option("--credit", default="", help="Whose voice it is, shown wherever it is played.")
@data_option
def add(source: str | None, credit: str, data: Path | None) -> None:
    """Install recordings. Run it again to carry on after an interruption.

    FOLDER holds files named like 妈妈.mp3 or ma1.mp3. URL is a copy of the audio-cmn collection.
    With neither, that collection is downloaded from GitHub, commonest words first. The download
    pauses whenever the server asks it to.
    """
    from tqdm import tqdm

    from webapp.features.voices.installing import claim, install
    from webapp.features.voices.sources import DEFAULT_ADDRESS, open_source
    from webapp.features.voices.tables import Voice

    with _site(data):
        opened = open_source(DEFAULT_ADDRESS if source is None else source, credit)
        voice = claim(opened)
        click.echo(f"Installing from {voice.address}\nCredit: {voice.credit}")
        with tqdm(unit=" names", mininterval=0.5) as bar:

            def show(so_far: Voice) -> None:
                bar.total = so_far.total
                bar.update(so_far.tried - bar.n)

            unusable = install(voice, opened, show)
        if unusable:
            named = ", ".join(unusable[:MOST_NAMED]) + "…" * (len(unusable) > MOST_NAMED)
            click.echo(f"Left out as damaged, not audio or too long: {named}", err=True)
        click.echo(f"Recordings installed: {voice.installed}")


@voices.command("list")
@data_option
def list_voices(data: Path | None) -> None:
    """Show what is installed."""
    from sqlalchemy import select

    from webapp.features.voices.tables import Voice
    from webapp.storage.database import db

    with _site(data):
        found = db.session.scalars(select(Voice).order_by(Voice.added_at)).all()
        for voice in found:
            state = "" if 0 < voice.total <= voice.tried else " (unfinished)"
            click.echo(f"{voice.address}\n  {voice.installed} recordings{state}; {voice.credit}")
        if not found:
            click.echo("No voices are installed. `tonetrace voices add` installs some.")


@voices.command()
@click.argument("address")
@data_option
def remove(address: str, data: Path | None) -> None:
    """Remove the recordings from ADDRESS, as `list` prints it."""
    from sqlalchemy import select

    from webapp.features.voices.tables import Voice
    from webapp.storage.database import db

    with _site(data):
        voice = db.session.scalar(select(Voice).filter_by(address=address))
        if voice is None:
            raise click.ClickException(f"No voice is from {address}. See `tonetrace voices list`.")
        click.echo(f"Recordings removed: {voice.installed}")
        db.session.delete(voice)
        db.session.commit()


@contextmanager
def _site(data: Path | None) -> Iterator[None]:
    from webapp.app import create_app

    with create_app({"DATA": data}).app_context():
        try:
            yield
        except InputError as error:
            raise click.ClickException(str(error)) from error
