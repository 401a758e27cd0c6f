"""`tonetrace bench`"""

import asyncio
import json
import signal
from pathlib import Path

import click

from webapp.commands.demo.isolation import forget_site_settings
from webapp.messages import InputError

LABELS = {
    "clients": "Clients",
    "attempts": "Attempts",
    "lost": "Lost: no verdict, or not stored",
    "verdict_p95_ms": "Last chunk to verdict, 95th percentile (ms)",
    "trace_p95_ms": "Chunk to its pitch, 95th percentile (ms)",
    "verdict_max_ms": "Slowest verdict (ms)",
    "page_p95_ms": "Practice page meanwhile, 95th percentile (ms)",
    "grid_p95_ms": "Word of a change to its row, 95th percentile (ms)",
    "scored": "Attempts that could be scored",
    "waited": "Attempts told to wait, and uploaded",
    "ready_s": "Server ready after (s)",
    "server_cores": "Cores that it kept busy",
    "attempt_cpu_ms": "Its processor time for each attempt (ms)",
    "memory_mb": "Memory of all its processes, start to end (MB)",
}


@click.command()
@click.option("--clients", type=click.IntRange(1, 900), default=60, show_default=True)
@click.option("--seconds", type=click.IntRange(3), default=20, show_default=True)
@click.option(
    "--attempts", type=click.IntRange(1), help="Run for this many instead, to watch memory."
)
@click.option("--chorus", is_flag=True, help="All say the same word at the same instant.")
@click.option("--cores", type=click.IntRange(1), help="Keep the server to this many cores.")
@click.option(
    "--corpus",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="MANIFEST",
    help="Say its recorded phrases, over its cafe noise.",
)
@click.option(
    "--class", "in_class", is_flag=True, help="Work on an assignment, with its grid open."
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def bench(
    *,
    clients: int,
    seconds: int,
    attempts: int | None,
    chorus: bool,
    cores: int | None,
    corpus: Path | None,
    in_class: bool,
    as_json: bool,
) -> None:
    """Time a throw-away server while many clients speak to it."""
    forget_site_settings()
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    from webapp.commands.bench.phrases import recorded_phrases
    from webapp.commands.bench.run import measure
    from webapp.commands.bench.site import running_site
    from webapp.commands.bench.words import recorded_words

    def enough(elapsed_s: float, made: int) -> bool:
        return made >= attempts if attempts else elapsed_s >= seconds

    try:
        words = recorded_phrases(corpus) if corpus else recorded_words()
    except InputError as error:
        raise click.ClickException(str(error)) from error
    with running_site(cores) as site:
        figures = asyncio.run(
            measure(site, clients, words, enough, chorus=chorus, in_class=in_class)
        )
    lines = (f"{LABELS[name]:52}{value}" for name, value in figures.items())
    click.echo(json.dumps(figures) if as_json else "\n".join(lines))
