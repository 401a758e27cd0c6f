"""What the tone network can say of a syllable: a tone, or one way to spoil a neutral tone."""

from enum import IntEnum


class Grade(IntEnum):
    """Columns of the network's output, counted from 1 so that the first five are the tones."""

    TONE_1 = 1
    TONE_2 = 2
    TONE_3 = 3
    TONE_4 = 4
    NEUTRAL = 5
    TOO_LONG = 6
    TOO_HIGH = 7
    TOO_LOW = 8
    TRACE_1 = 9
    TRACE_2 = 10
    TRACE_3 = 11
    TRACE_4 = 12

    @classmethod
    def trace_of(cls, tone: int) -> Grade:
        """A neutral syllable that keeps a weakened form of this full tone."""
        return cls(cls.TRACE_1 + tone - 1)
