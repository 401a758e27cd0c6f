"""A clinician's client, and a child's voice, for the clinic's tests."""

import json
import secrets
from io import BytesIO

import numpy as np

from tests.support.harness import silence, wav
from tests.support.visitor import Visitor
from webapp.mandarin.target import parse_target
from webapp.scoring.voice import VoiceProfile
from webapp.synthesis.simulation import spoken

CHILD, MAN = VoiceProfile(18, 11), VoiceProfile(2, 10)
DAY = "2025-06-02"
RECORD = {
    "pseudonym": "Child A",
    "born": "2021-03",
    "implanted_on": "2023-06-02",
    "side": "left",
    "consent": "on",
    "consent_by": "mother",
    "consent_on": DAY,
}


def said(pinyin, voice=CHILD):
    return spoken(parse_target(pinyin), voice=voice)


def after_a_prompt(pinyin, answer):
    return np.concatenate([said(pinyin, MAN), silence(0.1), said(answer)])


class Clinician(Visitor):
    def add_child(self, **fields):
        return self.post("/clinic/children/new", data=RECORD | fields).location.split("/")[-1]

    def start(self, child, protocol="pictures", **fields):
        form = {"protocol": protocol, "day": DAY} | fields
        return self.post(f"/clinic/children/{child}/visits", data=form).location.split("/")[-2]

    def record(self, visit, samples, item=0, id_=None, elicitation="named"):
        prompt = {"visit": visit, "item": item, "elicitation": elicitation}
        attempt = json.dumps({"id": id_ or secrets.token_hex(16), "prompt": prompt})
        form = {"attempt": attempt, "audio": (BytesIO(wav(samples)), "audio"), "live": "1"}
        return self.post("/api/attempts", data=form)

    def judge(self, token, heard):
        """As in a run of judging by ear, which shows no answer."""
        return self.post(f"/clinic/tokens/{token}/heard", data={"tone-0": heard, "run": ""})

    def import_file(self, child, visit, content, pinyin, position=0, **fields):
        """The first file that is kept makes the visit, under whatever id it is given."""
        form = {"pinyin": pinyin, "hanzi": "", "elicitation": "imitated", "day": DAY} | fields
        form["audio"] = BytesIO(content), "audio"
        path = f"/api/clinic/children/{child}/visits/{visit}/files/{position}"
        return self.post(path, data=form)
