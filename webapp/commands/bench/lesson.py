"""With `--class`, the clients work on an assignment while their teacher has its grid open."""

import asyncio
import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from time import monotonic

from webapp.accounts.tables import Person
from webapp.commands.bench.site import Account, Site
from webapp.commands.bench.speaker import fetch, open_socket
from webapp.commands.bench.words import SpokenWord
from webapp.drills.prompt import find_prompt
from webapp.features.classroom import assignments, live, roster
from webapp.mandarin.drill import Item
from webapp.storage.database import db
from webapp.web.transactions import commit

MOST_ASKED_SINGLY = 20  # As in static/js/classroom/grid.js.


@dataclass
class Lesson:
    """`rows_s` are the times from word of a change to its row."""

    site: Site
    teacher: Account
    id: str
    words: list[SpokenWord]
    rows_s: list[float] = field(default_factory=list)

    @classmethod
    def give(cls, site: Site, students: Sequence[Account], words: list[SpokenWord]) -> Lesson:
        """Put the students in a class, and assign it the words."""
        teacher = site.new_account("Teacher", "teacher")
        with site.app.test_request_context():
            classroom = roster.create_class(db.session.get_one(Person, teacher.id), "Class", "UTC")
            for person in (db.session.get_one(Person, student.id) for student in students):
                roster.join(classroom, person.name, person)
            targets = [find_prompt(word.prompt).target for word in words]
            items = [Item(target.hanzi, target.hanzi, target.pinyin, "") for target in targets]
            given = assignments.create_assignment(classroom, "Lesson", items)
            commit()
        words = [replace(w, prompt={"set": given.set_id, "item": i}) for i, w in enumerate(words)]
        return cls(site, teacher, given.id, words)

    async def watch(self) -> None:
        """Do what the grid's page does, until cancelled."""
        stale: dict[str, float] = {}
        changed = asyncio.Event()
        loading = asyncio.create_task(self._load(stale, changed))
        socket = await open_socket(self.site.url, self.teacher, live.NAMESPACE)
        watch = f"42{live.NAMESPACE},{json.dumps(['watch', self.id])}"
        try:
            await socket.send(watch)
            async for message in socket:
                if message == "2":
                    await socket.send("3")
                    await socket.send(watch)
                elif isinstance(message, str) and message.startswith("42"):
                    _event, student = json.loads(message.partition(",")[2])
                    stale.setdefault(student, monotonic())
                    changed.set()
        finally:
            loading.cancel()
            socket.transport.abort()

    async def _load(self, stale: dict[str, float], changed: asyncio.Event) -> None:
        rows = f"{self.site.url}api/assignments/{self.id}/rows?student="
        while await changed.wait():
            changed.clear()
            while stale:
                only = "" if len(stale) > MOST_ASKED_SINGLY else next(iter(stale))
                told = [stale.pop(student) for student in ([only] if only else list(stale))]
                await fetch("GET", rows + only, self.teacher)
                self.rows_s += [monotonic() - at for at in told]
