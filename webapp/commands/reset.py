"""`tonetrace reset`"""

from pathlib import Path

import click

from webapp.messages import InputError
from webapp.storage.location import data_option


@click.command()
@click.argument("username")
@click.option(
    "--site", default="http://127.0.0.1:8000", show_default=True, help="The site's address."
)
@data_option
def reset(username: str, site: str, data: Path | None) -> None:
    """Print a one-time link for choosing a new password."""
    from webapp.accounts.credentials import find_account
    from webapp.accounts.links import reset_path
    from webapp.app import create_app
    from webapp.storage.database import db

    with create_app({"DATA": data}).app_context():
        try:
            person = find_account(username)
        except InputError as error:
            raise click.ClickException(str(error)) from error
        if person is None:
            raise click.ClickException(
                f"No account is named {username} in {db.engine.url.database}."
            )
        click.echo(f"{site.rstrip('/')}/{reset_path(person)}")
