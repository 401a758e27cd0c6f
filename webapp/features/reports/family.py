"""What a visit means for practice at home."""

from webapp.features.clinic.tables import Child
from webapp.features.reports.visits import History

# A tone is going well once three words in four are right. It chooses advice, and is no norm.
GOING_WELL = 0.75
MOST_WEAK_TONES = 2  # A family can keep two things in mind.


def weak_tones(child: Child) -> list[int]:
    """The tones to work on, weakest first. It is empty if all go well, or nothing is known."""
    compared = History(child).compared
    by_tone = compared[-1].speech.by_tone if compared else {}
    rates = {tone: part.accuracy.rate for tone, part in by_tone.items()}
    weak = [tone for tone, rate in rates.items() if rate < GOING_WELL]
    return sorted(weak, key=rates.__getitem__)[:MOST_WEAK_TONES]
