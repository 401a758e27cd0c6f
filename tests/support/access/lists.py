from io import BytesIO

from PIL import Image

from tests.support.access import EVERYONE, Rule
from tests.support.harness import wav
from webapp.drills.word_import import WordEntry
from webapp.features.lists import editing, media
from webapp.mandarin.target import parse_target
from webapp.synthesis.simulation import spoken

SPEECH = spoken(parse_target("ma1"))
Image.new("RGB", (8, 8)).save(PICTURE := BytesIO(), "PNG")


def furnish(site):
    learner = site.people["learner"]
    word_list = editing.new_list(learner, "Private list")
    editing.add_words(word_list, [WordEntry("妈", "ma1", "Private meaning")])
    [word] = word_list.words
    media.keep_recording(learner, word, SPEECH)
    media.keep_picture(learner, word, BytesIO(PICTURE.getvalue()))
    site.secret("Private list", "learner")
    site.secret("Private meaning", "learner")
    return {"list": word_list.id, "word": word.id}


FORM = {"title": "Week 1", "words": "你好"}
RULES = [
    Rule("GET /lists", EVERYONE),
    Rule("POST /lists", EVERYONE, FORM),
    Rule("GET /lists/{list}", "learner"),
    Rule("POST /lists/{list}", "learner", FORM),
    Rule("POST /lists/{list}/delete", "learner"),
    Rule("GET /lists/{list}/export.csv", "learner"),
    Rule("POST /lists/copy", EVERYONE, {"set": "four-tones-ma"}),
    Rule("POST /lists/copy", "learner", {"set": "list-{list}"}),
    Rule("GET /api/library/hsk3-1", EVERYONE),
    Rule("GET /api/library/list-{list}", ""),
    Rule("GET /api/sets/list-{list}/0/picture", "learner", refusal=422),
    Rule("GET /api/words/{word}/picture", "learner"),
    Rule("POST /api/words/{word}/picture", "learner", {"file": PICTURE.getvalue()}),
    Rule("DELETE /api/words/{word}/picture", "learner"),
    Rule("GET /api/words/{word}/recording", "learner"),
    Rule("POST /api/words/{word}/recording", "learner", {"file": wav(SPEECH)}),
    Rule("POST /api/import/text", EVERYONE, {"file": b"ma1"}),
    Rule("POST /api/import/words", EVERYONE, {"text": "ma1"}),
    Rule("POST /api/import/names", EVERYONE, {"text": "Student 01"}),
]
