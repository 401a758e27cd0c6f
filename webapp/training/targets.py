"""Targets that a clip does not say, for finding out whether the scorer notices."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from webapp.mandarin.pinyin import FULL_TONES, NEUTRAL, is_spelling
from webapp.mandarin.target import Target, parse_target
from webapp.scoring.hints import SWAPS
from webapp.scoring.phones import INITIALS, PHONES, phones_of
from webapp.training.corpus import UNKNOWN, Clip


def wrong_targets(clip: Clip) -> list[tuple[int, Target]]:
    """Every change of one known syllable to another full tone that makes no 3+3."""
    changed = []
    for index, spoken in enumerate(clip.tones):
        for tone in FULL_TONES:
            tones = _spoken_tones(clip)
            tones[index] = tone
            if spoken not in (tone, UNKNOWN) and (3, 3) not in pairwise(
                tones[max(index - 1, 0) : index + 2]
            ):
                changed.append((index, _spelt(clip.spellings, tones, tones)))
    return changed


def asked_as_neutral(clip: Clip, *, particle: bool = False) -> Target:
    """The clip's word with its second syllable neutral; a `particle` has no tone of its own."""
    own = _spoken_tones(clip)
    asked = [own[0], NEUTRAL, *own[2:]]
    return _spelt(clip.spellings, asked, asked if particle else own)


def respelt(clip: Clip, spellings: Sequence[str]) -> Target:
    """The clip's tones on other syllables."""
    return _spelt(spellings, _spoken_tones(clip), _spoken_tones(clip))


def swapped_sounds(clip: Clip) -> Iterator[tuple[int, tuple[str, str], Target]]:
    """Every real syllable that differs from one of the clip's full ones by one of `SWAPS`.

    Each comes as the syllable's place, the sounds wanted and said, and the target.
    """
    for index, syllable in enumerate(clip.target.syllables):
        sounds = [PHONES[phone] for phone in phones_of(syllable.spelling)]
        for wanted, said in SWAPS:
            if said in sounds and NEUTRAL not in syllable.accepted:
                for other in _spellings_with(syllable.spelling, wanted, said)[:1]:
                    spellings = [*clip.spellings[:index], other, *clip.spellings[index + 1 :]]
                    yield index, (wanted, said), respelt(clip, spellings)


def _spellings_with(spelling: str, wanted: str, said: str) -> list[str]:
    if said in INITIALS:
        rest = spelling.removeprefix(said)
        # After j, q and x comes an i that the others lack: zhang, jiang.
        choices = [wanted + rest, f"{wanted}i{rest}", wanted + rest.removeprefix("i")]
    else:
        before, _, after = spelling.rpartition(said.lstrip("-"))
        choices = [before + wanted.lstrip("-") + after] if before else []
    return [c for c in choices if is_spelling(c) and PHONES.index(wanted) in phones_of(c)]


def _spoken_tones(clip: Clip) -> list[int]:
    return [tone or s.expected for tone, s in zip(clip.tones, clip.target.syllables, strict=True)]


def _spelt(spellings: Sequence[str], tones: list[int], own: list[int]) -> Target:
    pinyin, citation = (
        " ".join(f"{spelling}{tone}" for spelling, tone in zip(spellings, each, strict=True))
        for each in (tones, own)
    )
    return parse_target(pinyin, citation=citation)
