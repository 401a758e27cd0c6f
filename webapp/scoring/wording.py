"""How the command line and its plots name tones and verdicts."""

from webapp.mandarin.pinyin import NEUTRAL

VERDICT_SIGNS = {"correct": "✓", "unsure": "?", "faulty": "△", "wrong": "✗"}


def tone_name(tone: int) -> str:
    """A tone in words: "tone 2" or "neutral"."""
    return "neutral" if tone == NEUTRAL else f"tone {tone}"
