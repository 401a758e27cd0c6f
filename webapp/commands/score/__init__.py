"""`tonetrace score`: judge the tones in one recording, or in a list of them."""

import json
from collections import Counter
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from webapp.commands.score.trial_list import Trial, read_trials
from webapp.mandarin.target import readings
from webapp.messages import InputError
from webapp.scoring.wording import VERDICT_SIGNS, tone_name

if TYPE_CHECKING:
    from webapp.commands.score.trials import Judge, ScoredTrial

_PLOT_SUFFIXES = (".png", ".svg")
_VERDICT_COLOURS = {"correct": "green", "unsure": "cyan", "faulty": "yellow", "wrong": "red"}


@click.command()
@click.argument("recording", required=False)
@click.argument("words", metavar="[TARGET]", nargs=-1)
@click.option(
    "--list",
    "list_path",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Score each row of a table with the columns path and pinyin, and optionally hanzi, "
    "citation and speaker.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each recording.")
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Draw the contours into a .png or .svg file.",
)
@click.option("--method", metavar="NAME", help="Score with another method than the default.")
def score(
    recording: str | None,
    words: tuple[str, ...],
    list_path: Path | None,
    as_json: bool,
    plot: Path | None,
    method: str | None,
) -> None:
    """Judge the tones in RECORDING against TARGET, in pinyin or characters.

    \b
      tonetrace score clip.m4a "dong1 xi5"
      tonetrace score clip.m4a dōngxi --plot out.png
      tonetrace score clip.m4a 东西
      tonetrace score --list trials.tsv --json
    """
    if plot and plot.suffix.lower() not in _PLOT_SUFFIXES:
        raise click.BadParameter("The name must end in .png or .svg.", param_hint="--plot")
    if list_path and (recording or plot):
        raise click.UsageError("--list cannot go with RECORDING or --plot.")
    if list_path:
        _score_list(list_path, _judge(method), as_json)
    elif recording and words:
        _score_one(Trial(recording, " ".join(words)), _judge(method), as_json, plot)
    else:
        raise click.UsageError('Give a recording and a target (clip.m4a "ni3 hao3"), or --list.')


def _judge(method: str | None) -> Judge:
    from webapp.scoring import scorer

    if method is not None and method not in scorer.METHODS:
        raise click.BadParameter(f"Choose from {', '.join(scorer.METHODS)}.", param_hint="--method")
    return partial(scorer.score, method=method or scorer.DEFAULT_METHOD)


def _score_one(trial: Trial, judge: Judge, as_json: bool, plot: Path | None) -> None:
    from webapp.commands.score.trials import FailedTrial, score_trial

    outcome = score_trial(trial, judge)
    if as_json:
        click.echo(json.dumps(outcome.to_json()))
    if isinstance(outcome, FailedTrial):
        raise click.ClickException(outcome.reason)
    if not as_json:
        _print_verdicts(outcome)
    if others := readings(trial.pinyin)[1:]:
        click.echo(
            f"{trial.pinyin} was read as {outcome.target.marked}. It can also be "
            f"{' / '.join(other.marked for other in others)}: to choose, add the pinyin, as in "
            f'"{trial.pinyin} {others[0].pinyin}".',
            err=True,
        )
    if plot:
        _save_plot(outcome, plot)


def _print_verdicts(outcome: ScoredTrial) -> None:
    target, result = outcome.target, outcome.result
    click.secho(f"{target.hanzi} {target.marked}".strip(), bold=True)
    if result.status != "scored":
        click.echo(f"Unscorable: {result.reason}")
    for syllable, judged in zip(target.syllables, result.syllables, strict=False):
        verdict = f"{VERDICT_SIGNS[judged.verdict]} {judged.verdict:<7}"
        click.echo(
            f"  {syllable.marked:<7} {click.style(verdict, _VERDICT_COLOURS[judged.verdict])}"
            f"  expected {tone_name(judged.expected):<7}  heard {tone_name(judged.heard):<7}"
            f"  {judged.start_s:.2f}–{judged.end_s:.2f} s"
        )
    for sentence in filter(None, (result.advice, result.hint)):
        click.echo(sentence)


def _save_plot(outcome: ScoredTrial, path: Path) -> None:
    if outcome.result.status != "scored":
        raise click.ClickException(f"{path} was not written: the recording is unscorable.")
    from webapp.scoring.plot import save_plot

    try:
        save_plot(outcome.result, outcome.target, path)
    except OSError as error:
        raise click.ClickException(f"{path} cannot be written: {error.strerror}.") from error


def _score_list(path: Path, judge: Judge, as_json: bool) -> None:
    from webapp.commands.score.trials import FailedTrial, score_trials

    try:
        trials = read_trials(path)
    except InputError as error:
        raise click.ClickException(str(error)) from error
    counts: Counter[str] = Counter()
    for outcome in score_trials(trials, judge):
        line = outcome.to_json()
        counts[line["status"]] += 1
        if as_json:
            click.echo(json.dumps(line))
        elif isinstance(outcome, FailedTrial) or outcome.result.status != "scored":
            click.echo(f"{line['path']}: {line['status']}: {line['reason']}")
        else:
            click.echo(f"{line['path']}: {_verdict_line(outcome)}")
    if not as_json:
        click.echo(", ".join(f"{counts[s]} {s}" for s in ("scored", "unscorable", "error")))


def _verdict_line(outcome: ScoredTrial) -> str:
    return ", ".join(
        f"{syllable.marked} {judged.verdict}"
        + (f" (heard {tone_name(judged.heard)})" if judged.verdict == "wrong" else "")
        for syllable, judged in zip(outcome.target.syllables, outcome.result.syllables, strict=True)
    )
