"""How often a right reading is rejected: `python scripts/measure_readings.py sentences.tsv`.

The list has the columns hanzi and pinyin. Each sentence is typed in characters alone, and its
author's pinyin is held against the tones and spellings that pass. Authors seldom write sandhi, so
a dictionary tone counts wherever the target has it too. Erhua is not judged and is not compared.
Rules are worked out from the odd rows alone, and `--errors` shows only those.
"""

import argparse
import csv
from pathlib import Path
from typing import NamedTuple

from webapp.mandarin.pinyin import NEUTRAL, without_erhua
from webapp.mandarin.target import Syllable, Target, other_readings, parse_target
from webapp.messages import InputError


class Outcome(NamedTuple):
    """One sentence. `problem` is empty if its reading passes."""

    problem: str = ""
    can_be_chosen: bool = True
    is_comparable: bool = True


def passes(right: Syllable, asked: Syllable) -> bool:
    """Whether a syllable said as the author wrote it passes."""
    if asked.foreign:
        return True
    spellings = {without_erhua(asked.spelling), asked.other_spelling}
    is_changed_own = right.tone == asked.citation and asked.accepted != {NEUTRAL}
    has_tone = right.tone in {asked.tone, *asked.accepted} or is_changed_own
    return has_tone and without_erhua(right.spelling) in spellings


def judge(hanzi: str, pinyin: str) -> Outcome:
    """Whether the reading passes as the characters are typed, and else whether taps reach it."""
    try:
        asked = parse_target(hanzi)
    except InputError as error:
        return Outcome(f"refused: {error}", can_be_chosen=False)
    try:
        right = parse_target(pinyin, hanzi=hanzi)
    except InputError as error:
        return Outcome(f"pinyin does not fit: {error}", is_comparable=False)
    if len(right.syllables) != len(asked.syllables):
        return Outcome(f"read as {asked.pinyin}", can_be_chosen=False)
    missed = _missed(right, asked)
    problem = ", ".join(f"{asked.syllables[i].hanzi} {asked.syllables[i].pinyin}" for i in missed)
    for i in missed:
        options = other_readings(asked, i)
        asked = next((t for t in options if passes(right.syllables[i], t.syllables[i])), asked)
    return Outcome(problem, can_be_chosen=not _missed(right, asked))


def _missed(right: Target, asked: Target) -> list[int]:
    pairs = zip(right.syllables, asked.syllables, strict=True)
    return [i for i, pair in enumerate(pairs) if not passes(*pair)]


def main() -> None:
    parser = argparse.ArgumentParser(description="Count right readings that are rejected.")
    parser.add_argument("sentences", type=Path)
    parser.add_argument("--errors", action="store_true", help="list those of the odd rows")
    arguments = parser.parse_args()
    with arguments.sentences.open(encoding="utf-8", newline="") as file:
        rows = [(row["hanzi"], row["pinyin"]) for row in csv.DictReader(file, delimiter="\t")]
    outcomes = [judge(*row) for row in rows]
    print("| Rows | Sentences | Rejected | Cannot be chosen | Pinyin does not fit |")
    print("|---|---|---|---|---|")
    for name, part in (("Odd", outcomes[::2]), ("Even", outcomes[1::2]), ("All", outcomes)):
        compared = [outcome for outcome in part if outcome.is_comparable]
        rejected = sum(bool(outcome.problem) for outcome in compared)
        unreachable = sum(not outcome.can_be_chosen for outcome in compared)
        print(
            f"| {name} | {len(compared)} | {rejected} ({rejected / len(compared):.2%}) "
            f"| {unreachable} | {len(part) - len(compared)} |"
        )
    for row, outcome in zip(rows[::2], outcomes[::2], strict=True):
        if arguments.errors and outcome.problem:
            print(*row, outcome.problem, "" if outcome.can_be_chosen else "(cannot be chosen)")


if __name__ == "__main__":
    main()
