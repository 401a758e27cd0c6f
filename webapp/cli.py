"""The `tonetrace` command. Each module in `webapp.commands` holds the subcommand of its name."""

import importlib
import os
import pkgutil

import click

from webapp import commands

# Our matrices are small, and the server's threads already share the cores. BLAS reads these when
# NumPy is first imported, which is after `main` has run.
BLAS_THREAD_SETTINGS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class LazyGroup(click.Group):
    """Imports a subcommand only when it is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(m.name.replace("_", "-") for m in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        name = cmd_name.replace("-", "_")
        module = importlib.import_module(f"{commands.__name__}.{name}")
        command: click.Command = getattr(module, name)
        return command


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tonetrace")
def tonetrace() -> None:
    """Mandarin tone practice: say a word, see its pitch, get a verdict on every tone."""


def main() -> None:
    """Run the command with single-threaded BLAS."""
    os.environ.update(dict.fromkeys(BLAS_THREAD_SETTINGS, "1"))
    tonetrace()
