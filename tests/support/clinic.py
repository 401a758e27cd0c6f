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

    def start_import(self, child):
        return self.post(f"/api/clinic/children/{child}/imports", data={"day": DAY}).json["id"]

    def import_file(self, visit, content, pinyin, position=0, **fields):
        form = {"pinyin": pinyin, "hanzi": "", "elicitation": "imitated"} | fields
        form["audio"] = BytesIO(content), "audio"
        return self.post(f"/api/clinic/visits/{visit}/files/{position}", data=form)
