"""A room of speakers, and the figures from it."""

import asyncio
import gc
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from time import monotonic

import click
import numpy as np

from webapp.commands.bench.lesson import Lesson
from webapp.commands.bench.site import Account, Site
from webapp.commands.bench.speaker import Speaker, TimedAttempt, fetch, sleep_until
from webapp.commands.bench.words import SpokenWord

PAUSE_S = 1.0
FIRST_WORD_WITHIN_S = 3.0  # About one word and its pause, so that starts are spread evenly.
MEMORY_READINGS = 10

Figures = dict[str, int | float | list[int] | None]
# Whether to stop, from the seconds and the attempts so far.
Enough = Callable[[float, int], bool]


@dataclass
class Room:
    """One run, and what has been seen of it."""

    site: Site
    enough: Enough
    words: list[SpokenWord]
    trials: list[TimedAttempt] = field(default_factory=list)
    pages_s: list[float] = field(default_factory=list)
    memory_mb: list[int] = field(default_factory=list)
    started: float = field(default_factory=monotonic)

    @property
    def over(self) -> bool:
        """No further word is begun, but those under way are finished."""
        return self.enough(monotonic() - self.started, len(self.trials))

    async def at_random(self, speakers: Sequence[Speaker]) -> None:
        """Each begins at a random moment, and pauses after every verdict."""

        async def practise(speaker: Speaker, rng: random.Random) -> None:
            await asyncio.sleep(rng.uniform(0, FIRST_WORD_WITHIN_S))
            while not self.over:
                self.trials.append(await speaker.say(rng.choice(self.words), monotonic()))
                await asyncio.sleep(PAUSE_S)

        await asyncio.gather(*(practise(s, random.Random(n)) for n, s in enumerate(speakers)))

    async def in_chorus(self, speakers: Sequence[Speaker]) -> None:
        """All send the same recording of several syllables, so all end in the same instant."""
        words, rng = [word for word in self.words if word.syllables >= 2], random.Random(0)
        while not self.over:
            word, start = rng.choice(words), monotonic()
            self.trials += await asyncio.gather(*(s.say(word, start) for s in speakers))
            await asyncio.sleep(PAUSE_S)

    async def look_on(self, account: Account) -> None:
        """Every second, load the practice page and read the server's memory."""
        while not self.over:
            asked = monotonic()
            try:
                await fetch("GET", self.site.url, account)
            except OSError as error:
                raise click.ClickException(f"The practice page did not load: {error}") from error
            self.pages_s.append(monotonic() - asked)
            self.memory_mb.append(await asyncio.to_thread(self.site.memory_mb))
            await sleep_until(asked + 1)


async def measure(
    site: Site,
    clients: int,
    words: list[SpokenWord],
    enough: Enough,
    *,
    chorus: bool,
    in_class: bool,
) -> Figures:
    """Let so many speak until it is enough."""
    onlooker, *accounts = (site.new_account(f"Student {n:02}") for n in range(clients + 1))
    speakers = [Speaker(site.url, account) for account in accounts]
    await fetch("GET", site.url, onlooker)  # Nobody can speak before their page has loaded.
    lesson = Lesson.give(site, accounts, words) if in_class else None
    watching = [asyncio.create_task(lesson.watch())] if lesson else []
    room, cpu_s = Room(site, enough, lesson.words if lesson else words), site.cpu_s()
    gc.freeze()  # A full collection here would be timed as the server's delay.
    speak = room.in_chorus if chorus else room.at_random
    await asyncio.gather(speak(speakers), room.look_on(onlooker))
    cpu_s, elapsed_s = site.cpu_s() - cpu_s, monotonic() - room.started
    for task in watching:
        task.cancel()
    await asyncio.gather(*(speaker.hang_up() for speaker in speakers))

    trials, stored = room.trials, site.stored_attempts()
    verdicts_s = [trial.verdict_s for trial in trials if trial.verdict_s is not None]
    readings = np.array_split(room.memory_mb, min(MEMORY_READINGS, len(room.memory_mb)))
    return {
        "clients": clients,
        "attempts": len(trials),
        "lost": sum(trial.verdict_s is None or trial.id not in stored for trial in trials),
        "verdict_p95_ms": _percentile_ms(verdicts_s, 95),
        "trace_p95_ms": _percentile_ms([s for trial in trials for s in trial.traces_s], 95),
        "verdict_max_ms": _percentile_ms(verdicts_s, 100),
        "page_p95_ms": _percentile_ms(room.pages_s, 95),
        "grid_p95_ms": _percentile_ms(lesson.rows_s if lesson else [], 95),
        "scored": sum(trial.scored for trial in trials),
        "waited": sum(trial.waited for trial in trials),
        "ready_s": round(site.ready_s, 2),
        "server_cores": round(cpu_s / elapsed_s, 2),
        "attempt_cpu_ms": round(1000 * cpu_s / max(len(trials), 1), 1),
        "memory_mb": [int(part.max()) for part in readings],
    }


def _percentile_ms(times_s: Sequence[float], percent: int) -> float | None:
    return round(float(np.percentile(times_s, percent)) * 1000, 1) if times_s else None
