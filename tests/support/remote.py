"""A visitor to a real server, and the server's worker process."""

import json
import re
from contextlib import closing
from pathlib import Path

import requests

from tests.support.harness import AttemptSocket, in_a_room, wav
from tests.support.services import eventually
from tests.support.visitor import PASSWORD
from tests.support.voice import spoken
from webapp.mandarin.target import parse_target

WORD = in_a_room(spoken(parse_target("ma2")), before_s=0, after_s=0.7)  # What `new_attempt` asks.


class Remote(requests.Session):
    """Keeps its cookie when `url` is changed to another server of the site."""

    def __init__(self, url, verify=True):
        super().__init__()
        self.url, self.verify, self.trust_env = url, verify, False
        self.headers["Connection"] = "close"

    def request(self, method, path, **options):
        if method != "GET":
            token = re.search('name="csrf-token" content="(.*?)"', self.get("/guide").text)[1]
            options["headers"] = {"X-CSRF-Token": token}
        return super().request(method, self.url + path.lstrip("/"), timeout=60, **options)

    def register(self, name, path="/sign-up"):
        assert self.post(path, data={"username": name, "password": PASSWORD}).ok
        return self

    def sign_in(self, name, password=PASSWORD):
        return self.post("/sign-in", data={"username": name, "password": password})

    def socket(self, **options):
        return closing(AttemptSocket(self.url, f"tonetrace={self.cookies['tonetrace']}", **options))

    def say(self, attempt, **options):
        """The outcome of a word said over a socket."""
        with self.socket(**options) as socket:
            assert socket.ask("start", attempt) == {}
            socket.stream(WORD)
            return socket.ask("finish")

    def upload(self, attempt):
        """What the page does with a recording when its socket has failed."""
        form = {"attempt": json.dumps(attempt), "live": "1"}
        return self.post("/api/attempts", data=form, files={"audio": wav(WORD)})

    def health(self):
        return self.get("/health").json()


def worker_of(server):
    """The process id of gunicorn's one worker."""
    children = Path(f"/proc/{server.pid}/task/{server.pid}/children")
    return int(eventually(children.read_text))
