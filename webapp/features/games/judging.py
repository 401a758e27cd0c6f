"""From a recording to stars. Any voice earns one; only silence earns none."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from webapp.audio import Floats
from webapp.features.games import pitch_play
from webapp.features.games.voice import foreground
from webapp.mandarin.pictures import PictureWord
from webapp.messages import N_, Sentence
from webapp.scoring.melody import target_melody
from webapp.scoring.result import Contour, Verdict
from webapp.scoring.voice import MIN_SPAN_ST, VoiceProfile
from webapp.server.scoring_pool import pooled, score

TRIED, CLOSE, RIGHT = 1, 2, 3
ANOTHER_VOICE_ST = 6.0  # Half an octave: further than one voice drifts between words.

NO_VOICE = N_("No voice was heard. Move closer to the microphone.")

_foreground = pooled(foreground)


@dataclass(frozen=True)
class Reward:
    """What a turn earns.

    `trail` is the pitch laid along the path, `heard` the tones, and `note` a word for the adult.
    `voice` is what this turn alone shows of the player's range. A turn is `settled` if it is
    plainly a pass or a miss; no other counts towards the level or the weak tones.
    """

    stars: int
    trail: list[Contour] = field(default_factory=list)
    heard: list[int] = field(default_factory=list)
    note: Sentence | None = None
    voice: VoiceProfile | None = None
    settled: bool = False


def stars_for(verdicts: Sequence[Verdict]) -> int:
    """Unsure syllables are left out. With no other, the stars lie midway."""
    sure = set(verdicts) - {"unsure"}
    return RIGHT if sure == {"correct"} else TRIED if sure == {"wrong"} else CLOSE


def judge_word(word: PictureWord, samples: Floats, voice: VoiceProfile | None) -> Reward:
    """The scorer's verdict as stars. Consonants and vowels are never held against a child."""
    sound = _foreground(samples)
    if sound and sound.is_machine:  # The scorer can take a hum for a first tone.
        return Reward(0, note=Sentence(NO_VOICE))
    target = word.target()
    result = score(samples, target, profile=voice, live=True, any_word=True)
    if result.status != "scored":
        return Reward(TRIED if sound else 0, note=result.reason)
    if voice and abs(result.voice.centre_st - voice.centre_st) > ANOTHER_VOICE_ST:
        # A parent is showing how, or a sibling is playing.
        result = score(samples, target, live=True, any_word=True)
    verdicts = [syllable.verdict for syllable in result.syllables]
    stars = stars_for(verdicts)
    return Reward(
        stars,
        [
            replace(stretch, levels=syllable.contour.levels)
            for stretch, syllable in zip(target_melody(target), result.syllables, strict=True)
        ],
        [s.heard if s.verdict == "wrong" else s.expected for s in result.syllables],
        result.advice if stars < RIGHT else None,
        result.voice if result.voice.syllables else None,
        settled=result.accepted or bool({"faulty", "wrong"} & set(verdicts)),
    )


def judge_sound(name: str, samples: Floats, voice: VoiceProfile | None) -> Reward:
    """Stars for pitch play. High and low are held to the centre of `voice`."""
    sound = _foreground(samples)
    if not sound or sound.is_machine:
        return Reward(0, note=Sentence(NO_VOICE))
    pitch_st = sound.pitch_st
    own = VoiceProfile(float(np.median(pitch_st)), MIN_SPAN_ST, 1)
    is_mid_range = pitch_play.SOUNDS[name].is_mid_range
    scale = own if is_mid_range else voice or own
    share = pitch_play.share_done(name, pitch_st, scale.centre_st)
    return Reward(
        RIGHT if share >= 1 else CLOSE if share >= 0.5 else TRIED,
        [Contour.of(0, pitch_play.SOUND_S, scale.level_of(pitch_st))],
        voice=own if is_mid_range else None,
        settled=True,
    )
