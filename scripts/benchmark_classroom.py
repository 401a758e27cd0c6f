"""Time a large class's grid, gradebook, marking and exports, and fail if they are too slow.

python scripts/benchmark_classroom.py [OPTIONS]
"""

import random
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import click
import psutil
from playwright.sync_api import Page, sync_playwright
from requests import Session
from sqlalchemy import insert, select, update

from scripts.benchmark_server import peak_memory_mb, seconds, signed_up
from tests.support.harness import DESKTOP, launch_chromium, running_server, vowel
from tests.support.history import MISHEARD, made_up
from webapp.accounts.credentials import find_account
from webapp.app import create_app
from webapp.audio.flac import to_flac
from webapp.drills.tables import Attempt, Recording
from webapp.features.classroom import roster, standings
from webapp.features.classroom.assignments import create_assignment
from webapp.features.classroom.tables import Answer, Assignment, Standing
from webapp.mandarin.sets import builtin_sets
from webapp.mandarin.target import Target
from webapp.storage.base import new_id, now
from webapp.storage.database import db

PAGE_LIMIT_S = 1
EXPORT_LIMIT_S = 5
REPEATS = 5
MISS_RATE = 0.35
MOST_TRIES = 3
MARKED_SHARE = 0.05
PAINTED = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


@click.command(help=__doc__)
@click.option("--students", default=300, show_default=True)
@click.option("--words", default=100, show_default=True)
@click.option("--assignments", default=100, show_default=True)
@click.option("--only-gradebook", is_flag=True)
def main(students: int, words: int, assignments: int, only_gradebook: bool) -> None:
    with (
        running_server() as server,
        sync_playwright() as playwright,
        launch_chromium(playwright, None) as browser,
    ):
        teacher = signed_up(server.url, "Teacher")
        site = create_app({"DATA": server.data})
        with site.app_context():
            assignment = give(students, words)
            answers = answer_all(assignment)
            give_more(assignment, assignments - 1)
            grid = f"{server.url}assignments/{assignment.id}"
            classroom = f"{server.url}classes/{assignment.class_id}"
            rows = f"{server.url}api/assignments/{assignment.id}/rows"
            one_row = f"{rows}?student={assignment.students[0].id}"
        print(f"{students} students, {assignments} assignments, {words} words, {answers} answers")
        print(f"\n{'s':<30}median  worst  mean CPU of the server and the browser")

        page = browser.new_context(**DESKTOP).new_page()
        cookie = {"name": "tonetrace", "value": teacher.cookies["tonetrace"], "url": server.url}
        page.context.add_cookies([cookie])
        book = f"{classroom}/gradebook"
        pages_s = [
            report("gradebook, drawn in Chromium", partial(draw, page, book, ".grid-frame + p"))
        ]
        exports_s = [report("gradebook for Canvas", partial(teacher.get, f"{book}/canvas.csv"))]
        if only_gradebook:
            return check(pages_s, exports_s)
        pages_s.append(report("grid, drawn in Chromium", partial(draw, page, grid, "#grid .cell")))
        report("queue, drawn in Chromium", partial(draw, page, f"{grid}/queue", "fieldset"))
        for kind in ("xlsx", "csv"):
            exports_s.append(
                report(f"{kind} export", partial(teacher.get, f"{grid}/results.{kind}"))
            )
        for name, address in {
            "all rows": rows,
            "one row, as a live update": one_row,
            "difficulties": f"{grid}/difficulties",
            "class": classroom,
            "students": f"{classroom}/students",
            "agreement": f"{classroom}/agreement",
        }.items():
            report(name, partial(teacher.get, address))
        with site.app_context():
            db.session.execute(update(Assignment).values(tries=MOST_TRIES))
            db.session.execute(update(Attempt).values(counted=False))
            db.session.commit()
        release(teacher, f"{grid}/release", server.url)
        print(f"\nworker's peak memory: {peak_memory_mb(server.pid):.0f} MB")
    return check(pages_s, exports_s)


def check(pages_s: list[float], exports_s: list[float]) -> None:
    if max(pages_s) > PAGE_LIMIT_S or max(exports_s) > EXPORT_LIMIT_S:
        raise click.ClickException(
            f"A page may take {PAGE_LIMIT_S} s and an export {EXPORT_LIMIT_S} s, at the median."
        )


def give(students: int, words: int) -> Assignment:
    teacher = find_account("Teacher")
    teacher.role = "teacher"
    classroom = roster.create_class(teacher, "Sample class", "UTC")
    roster.add_students(classroom, (f"Student {number + 1:03}" for number in range(students)))
    return create_assignment(classroom, "Sample words", builtin_sets()["hsk3-2"].items[:words])


def give_more(first: Assignment, count: int) -> None:
    """Assignments whose stored totals are the first's: the gradebook reads nothing else."""
    totals = [row._asdict() for row in db.session.execute(select(Standing.__table__))]
    for number in range(count):
        given = create_assignment(first.classroom, f"Week {number + 2}", first.items)
        rows = [row | {"assignment_id": given.id} for row in totals]
        db.session.execute(insert(Standing.__table__), rows)
    db.session.commit()


def answer_all(assignment: Assignment) -> int:
    """Everyone says every word, and tries again after a miss. Returns how many answers that is."""
    rng, flac, count = random.Random(0), to_flac(vowel(0.1)), 0
    said = [made_up_pair(assignment, item.target()) for item in assignment.items]
    for student in assignment.students:
        attempts, answers = [], []
        for position, (right, wrong) in enumerate(said):
            for number in range(1, MOST_TRIES + 1):
                fields = wrong if rng.random() < MISS_RATE else right
                attempts.append(fields | {"id": new_id(), "person_id": student.person_id})
                is_marked = rng.random() < MARKED_SHARE
                answers.append(
                    {
                        "attempt_id": attempts[-1]["id"],
                        "assignment_id": assignment.id,
                        "student_id": student.id,
                        "position": position,
                        "number": number,
                        "late": False,
                        "verdicts": fields["verdicts"],
                        "heard": fields["heard"],
                        "certainty": rng.random(),
                        "teacher_verdicts": right["verdicts"] if is_marked else "",
                        "teacher_heard": "0" * len(fields["tones"]) if is_marked else "",
                        "marked_at": now() if is_marked else None,
                    }
                )
                if fields is right:
                    break
        recordings = [{"attempt_id": attempt["id"], "flac": flac} for attempt in attempts]
        for table, rows in ((Attempt, attempts), (Answer, answers), (Recording, recordings)):
            db.session.execute(insert(table.__table__), rows)
        count += len(answers)
    standings.update_all(assignment)
    db.session.commit()
    return count


def made_up_pair(assignment: Assignment, target: Target) -> list[dict]:
    """The columns of an attempt that is right, and of one whose last tone is not."""
    tones = [syllable.expected for syllable in target.syllables]
    pair = []
    for heard in (tones, [*tones[:-1], MISHEARD[tones[-1]]]):
        attempt = made_up(assignment.classroom.teacher, target, heard, now())
        attempt.meaning, attempt.counted = "", True
        pair.append({k: v for k, v in vars(attempt).items() if k in Attempt.__table__.c})
    return pair


def release(teacher: Session, address: str, site_url: str) -> None:
    """End it as a test, while someone else keeps storing things."""
    other, waits_s = signed_up(site_url, "Learner"), []
    answer = {"answer": 1, "chosen": 1, "utc_offset_min": 0}
    with ThreadPoolExecutor() as pool:
        releasing = pool.submit(seconds, partial(teacher.post, address))
        while not (waits_s and releasing.done()):
            waits_s.append(seconds(partial(other.post, f"{site_url}api/listening/tones", answer)))
            time.sleep(0.1)
    print(f"{'releasing it as a test':<30}{releasing.result():6.2f}")
    print(f"{'a save meanwhile':<30}{statistics.median(waits_s):6.2f} {max(waits_s):6.2f}")


def draw(page: Page, address: str, selector: str) -> None:
    page.goto(address, wait_until="commit")
    page.wait_for_function("(selector) => document.querySelector(selector)", arg=selector)
    page.evaluate(PAINTED)


def report(name: str, action: Callable[[], object]) -> float:
    before_s = cpu_by_process()
    times_s = [seconds(action) for _ in range(REPEATS)]
    cpu_s = sum(used - before_s.get(pid, 0) for pid, used in cpu_by_process().items()) / REPEATS
    print(f"{name:<30}{statistics.median(times_s):6.2f} {max(times_s):6.2f} {cpu_s:6.2f}")
    return statistics.median(times_s)


def cpu_by_process() -> dict[int, float]:
    """The seconds used so far by each process that this one started."""
    started = {each.pid for each in psutil.Process().children(recursive=True)}
    found = (each for each in psutil.process_iter(["cpu_times"]) if each.pid in started)
    return {each.pid: sum(each.info["cpu_times"][:2]) for each in found}


if __name__ == "__main__":
    main()
