"""Praat's TextGrid, in its long text format."""

from collections.abc import Iterable, Iterator, Mapping

Interval = tuple[float, float, str]  # Start and end in seconds, and a label.


def textgrid(length_s: float, tiers: Mapping[str, Iterable[Interval]]) -> bytes:
    """Interval tiers over a sound. Each tier's intervals come in order, and may leave gaps."""
    span = ["xmin = 0", f"xmax = {length_s:.7f}"]
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", *span]
    lines += ["tiers? <exists>", f"size = {len(tiers)}", "item []:"]
    for number, (name, labelled) in enumerate(tiers.items(), 1):
        intervals = list(_end_to_end(labelled, length_s))
        tier = ['class = "IntervalTier"', f"name = {_quoted(name)}", *span]
        tier.append(f"intervals: size = {len(intervals)}")
        for index, (start_s, end_s, label) in enumerate(intervals, 1):
            tier += [f"intervals [{index}]:", f"    xmin = {start_s:.7f}"]
            tier += [f"    xmax = {end_s:.7f}", f"    text = {_quoted(label)}"]
        lines += [f"    item [{number}]:", *(f"        {line}" for line in tier)]
    return "\n".join([*lines, ""]).encode()


def _end_to_end(intervals: Iterable[Interval], length_s: float) -> Iterator[Interval]:
    """Praat needs a tier to be covered exactly once, by intervals that have a length."""
    reached_s, length_s = 0.0, round(length_s, 7)
    for start_s, end_s, label in intervals:
        start_s, end_s = max(round(start_s, 7), reached_s), min(round(end_s, 7), length_s)
        if end_s > start_s:
            if start_s > reached_s:
                yield reached_s, start_s, ""
            yield start_s, end_s, label
            reached_s = end_s
    if reached_s < length_s:
        yield reached_s, length_s, ""


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
