"""A child's voice for any step of a game."""

from tests.support.harness import in_a_room, vowel
from webapp.mandarin.pictures import picture_words
from webapp.scoring.voice import VoiceProfile
from webapp.synthesis.simulation import spoken

CHILD = VoiceProfile(centre_st=21, span_st=12)  # Wide, so that no tone is near a border.
SUNG_HZ = {"hold": [330], "high": [430], "low": [270], "up": [280, 440], "down": [440, 270]}


def voice_for(step, tones=None):
    if step["name"] in SUNG_HZ:
        return in_a_room(vowel(0.8, *SUNG_HZ[step["name"]]), before_s=0.3, after_s=0.4)
    return spoken(picture_words()[step["name"]].target(), tones, voice=CHILD)
