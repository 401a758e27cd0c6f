"""`tonetrace sets`: list the built-in drill sets, or the items of one."""

import json
from itertools import groupby

import click

from webapp.mandarin.sets import DrillSet, builtin_sets


@click.command()
@click.argument("set_id", metavar="[ID]", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print a JSON array.")
def sets(set_id: str | None, as_json: bool) -> None:
    """List the built-in drill sets, or the items of the set ID."""
    drill_sets = builtin_sets()
    if set_id is None:
        _print_sets(list(drill_sets.values()), as_json)
    elif set_id in drill_sets:
        _print_items(drill_sets[set_id], as_json)
    else:
        raise click.ClickException(f"There is no set “{set_id}”. `tonetrace sets` lists them.")


def _print_sets(drill_sets: list[DrillSet], as_json: bool) -> None:
    if as_json:
        rows = [
            {"id": each.id, "title": each.title, "group": each.group, "size": len(each.items)}
            for each in drill_sets
        ]
        click.echo(json.dumps(rows))
        return
    for group, members in groupby(drill_sets, lambda each: each.group):
        click.secho(group, bold=True)
        for each in members:
            click.echo(f"  {each.id:<18} {len(each.items):>5}  {each.title}")


def _print_items(drill_set: DrillSet, as_json: bool) -> None:
    if as_json:
        fields = ("hanzi", "traditional", "pinyin", "meaning")
        click.echo(json.dumps([{f: getattr(item, f) for f in fields} for item in drill_set.items]))
        return
    for item in drill_set.items:
        click.echo(f"{item.hanzi}\t{item.target().marked}\t{item.meaning}")
