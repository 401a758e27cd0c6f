"""`tonetrace restore`"""

from contextlib import closing
from pathlib import Path

import click

from webapp.storage.location import MODELS_VARIABLE, data_folder, data_option


@click.command()
@click.argument("backup", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--yes", is_flag=True, help="Replace an existing site without asking.")
@data_option
def restore(backup: Path, yes: bool, data: Path | None) -> None:
    """Make the site what it was at BACKUP, less what was deleted or withdrawn since.

    Its servers must be stopped. The backup may come from either database engine.
    """
    from webapp.features.clinic import withdrawals
    from webapp.storage.engines import database_url, explained, transaction
    from webapp.storage.restoring import holds_a_site, restore_site
    from webapp.storage.safety import LIFETIME, migrate_safely
    from webapp.storage.server_lock import ServerLock

    folder = data_folder(data)
    url = database_url(folder)
    with closing(ServerLock(url)) as lock:
        with explained(f"Cannot open the database {url.database}"):
            lock.take()
        migrate_safely(url, folder)
        with transaction(url) as site:
            ask = holds_a_site(site) and not yes
        if ask:
            click.confirm(f"Replace everything in {url.database} with {backup}?", abort=True)
        restored = restore_site(backup, url, folder, withdrawals.carry_over)
    click.echo(f"Restored {backup} into {url.database}. Start the server again.")
    if restored.left_out:
        click.echo(f"People and records left out, as they were deleted since: {restored.left_out}.")
    if restored.replaced:
        click.echo(f"The site as it was stays in {restored.replaced} for {LIFETIME.days} days.")
    if restored.models:
        click.echo(f"The site's own models are used with {MODELS_VARIABLE}={restored.models}")
