"""`tonetrace bench`"""

import asyncio
import json
import signal

import click

from webapp.commands.demo.isolation import forget_site_settings

LABELS = {
    "clients": "Clients",
    "attempts": "Attempts",
    "lost": "Lost: no verdict, or not stored",
    "verdict_p95_ms": "Last chunk to verdict, 95th percentile (ms)",
    "trace_p95_ms": "Chunk to its pitch, 95th percentile (ms)",
    "verdict_max_ms": "Slowest verdict (ms)",
    "page_p95_ms": "Practice page meanwhile, 95th percentile (ms)",
    "scored": "Attempts that could be scored",
    "waited": "Attempts told to wait, and uploaded",
    "ready_s": "Server ready after (s)",
    "server_cores": "Cores that it kept busy",
    "memory_mb": "Its memory, from start to end (MB)",
}


@click.command()
@click.option("--clients", type=click.IntRange(1, 900), default=60, show_default=True)
@click.option("--seconds", type=click.IntRange(3), default=20, show_default=True)
@click.option(
    "--attempts", type=click.IntRange(1), help="Run for this many instead, to watch memory."
)
@click.option("--chorus", is_flag=True, help="All say the same word at the same instant.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def bench(*, clients: int, seconds: int, attempts: int | None, chorus: bool, as_json: bool) -> None:
    """Time a throw-away server while many clients speak to it."""
    forget_site_settings()
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    from webapp.commands.bench.run import measure
    from webapp.commands.bench.site import running_site

    def enough(elapsed_s: float, made: int) -> bool:
        return made >= attempts if attempts else elapsed_s >= seconds

    with running_site() as site:
        figures = asyncio.run(measure(site, clients, enough, chorus=chorus))
    lines = (f"{LABELS[name]:48}{value}" for name, value in figures.items())
    click.echo(json.dumps(figures) if as_json else "\n".join(lines))
