"""From a recording to stars. Any voice earns one; only silence earns none."""

from dataclasses import dataclass, field, replace

import numpy as np

from webapp.audio import Floats
from webapp.features.games import pitch_play
from webapp.mandarin.pictures import PictureWord
from webapp.messages import N_, Sentence
from webapp.scoring.melody import target_melody
from webapp.scoring.result import Contour
from webapp.scoring.voice import MIN_SPAN_ST, VoiceProfile
from webapp.server.scoring_pool import pooled, score

TRIED, CLOSE, RIGHT = 1, 2, 3
ANOTHER_VOICE_ST = 6.0

NO_VOICE = N_("No voice was heard. Move closer to the microphone.")

_sung_pitch = pooled(pitch_play.sung_pitch)


@dataclass(frozen=True)
class Reward:
    """What a turn earns.

    `trail` is the pitch laid along the path, `heard` the tones, and `note` a word for the adult.
    `voice` is what this turn alone shows of the player's range.
    """

    stars: int
    trail: list[Contour] = field(default_factory=list)
    heard: list[int] = field(default_factory=list)
    note: Sentence | None = None
    voice: VoiceProfile | None = None


def judge_word(word: PictureWord, samples: Floats, voice: VoiceProfile | None) -> Reward:
    """The scorer's verdict as stars."""
    target = word.target()
    result = score(samples, target, profile=voice, live=True, any_word=True)
    if result.status != "scored":
        return Reward(0 if _sung_pitch(samples) is None else TRIED, note=result.reason)
    if voice and abs(result.voice.centre_st - voice.centre_st) > ANOTHER_VOICE_ST:
        return judge_word(word, samples, None)  # A parent is showing how, or a sibling is playing.
    all_wrong = all(syllable.verdict == "wrong" for syllable in result.syllables)
    return Reward(
        RIGHT if result.accepted else TRIED if all_wrong else CLOSE,
        [
            replace(stretch, levels=syllable.contour.levels)
            for stretch, syllable in zip(target_melody(target), result.syllables, strict=True)
        ],
        [syllable.heard for syllable in result.syllables],
        result.advice,
        result.voice if result.voice.syllables else None,
    )


def judge_sound(name: str, samples: Floats, voice: VoiceProfile | None) -> Reward:
    """Stars for pitch play. The easy note sets the range, and the other sounds are held to it."""
    pitch_st = _sung_pitch(samples)
    if pitch_st is None:
        return Reward(0, note=Sentence(NO_VOICE))
    own = VoiceProfile(float(np.median(pitch_st)), MIN_SPAN_ST, 1)
    is_easy_note = name == pitch_play.EASY_NOTE
    scale = own if is_easy_note else voice or own
    share = pitch_play.share_done(name, pitch_st, scale.centre_st)
    return Reward(
        RIGHT if share >= 1 else CLOSE if share >= 0.5 else TRIED,
        [Contour.of(0, pitch_play.SOUND_S, scale.level_of(pitch_st))],
        voice=own if is_easy_note else None,
    )
