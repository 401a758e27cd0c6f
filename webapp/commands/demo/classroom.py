"""A sample class: two weeks of homework and a test, with the mistakes that learners make."""

import random
from datetime import datetime, time, timedelta

from webapp.accounts.tables import Person
from webapp.commands.demo.sample_accounts import SampleAccount
from webapp.drills import review
from webapp.drills.attempt import judged
from webapp.drills.sources import list_item
from webapp.drills.tables import Attempt
from webapp.drills.word_import import read_words
from webapp.features.classroom import assignments, marking, roster
from webapp.features.classroom.tables import Answer, Assignment, Classroom, Student
from webapp.features.classroom.work import Work
from webapp.features.lists import editing
from webapp.mandarin.target import Target
from webapp.messages import N_
from webapp.scoring.voice import VoiceProfile
from webapp.storage.base import now
from webapp.storage.database import db
from webapp.synthesis.simulation import spoken

STUDENTS = 12
FAMILY = "妈妈、爸爸、哥哥、姐姐、老师、朋友、学生、医生"
FOOD = "咖啡、米饭、茶、饺子、水果、好吃、面包、东西"
TEST = "汤、糖、躺、烫、中国、谢谢"
# For each tone, the one that is said in its place, and how often by the weakest student.
SLIPS = {1: (4, 0.15), 2: (3, 0.5), 3: (2, 0.55), 4: (1, 0.2), 5: (1, 0.5)}


def add_sample() -> list[SampleAccount]:
    """Last week's work is marked, this week's is under way, and the test waits to be released."""
    teacher = Person(role="teacher", name="Sample teacher")
    db.session.add(teacher)
    db.session.flush()
    classroom = roster.create_class(teacher, "Sample class", "Asia/Shanghai")
    students = roster.add_students(classroom, map(_entry, range(1, STUDENTS + 1)))
    past = _give(classroom, "Sample week 1: people", FAMILY, days_ago=9)
    test = _give(classroom, "Sample test", TEST, days_ago=3, tries=1)
    current = _give(classroom, "Sample week 2: food", FOOD, days_ago=2)
    rng = random.Random(0)
    for number, student in enumerate(students):
        speaker = _Speaker(student, rng)
        for answer, tones in speaker.work_on(past, past.size):
            _mark(answer, tones)
        speaker.work_on(test, test.size if number else 0)
        speaker.work_on(current, current.size if number % 4 else current.size // 2)
    for assignment in (past, test, current):  # Only now, or last week's answers would be late.
        week_later = classroom.local(assignment.created_at + timedelta(days=7))
        assignment.due_at = datetime.combine(week_later, time(23, 59), week_later.tzinfo)
    db.session.commit()
    return [
        SampleAccount(
            N_("Teacher"),
            N_("See a class’s results and gradebook, mark recordings and set new work."),
            teacher.id,
            f"/classes/{classroom.id}",
        ),
        SampleAccount(
            N_("Student"),
            N_("Finish this week’s homework and take a test, in your own voice."),
            students[0].person.id,
            "/classwork",
        ),
    ]


def _entry(number: int) -> roster.Entry:
    email, section = f"student{number:02}@school.example", "AB"[number > STUDENTS / 2]
    return roster.Entry(f"Student {number:02}", f"S{number:04}", email, f"Section {section}")


def _give(
    classroom: Classroom, title: str, words: str, *, days_ago: int, tries: int | None = None
) -> Assignment:
    word_list = editing.new_list(classroom.teacher, title)
    editing.add_words(word_list, [entry for _, entry in read_words(words).found])
    items = [list_item(word) for word in word_list.words]
    assignment = assignments.create_assignment(classroom, title, items, tries=tries)
    assignment.created_at = now() - timedelta(days=days_ago)
    return assignment


def _mark(answer: Answer, tones: list[int]) -> None:
    """The sample teacher knows which tones the voice was told to say."""
    pairs = zip(answer.attempt.target.syllables, tones, strict=True)
    verdicts = "".join("c" if tone in syllable.accepted else "w" for syllable, tone in pairs)
    marking.mark(answer, verdicts, "".join(map(str, tones)))


class _Speaker:
    def __init__(self, student: Student, rng: random.Random) -> None:
        self._student, self._rng = student, rng
        self._voice = VoiceProfile(rng.uniform(2, 15), rng.uniform(9, 12))
        self._clumsiness = rng.uniform(0.2, 1)
        student.joined_at = now()

    def work_on(self, assignment: Assignment, count: int) -> list[tuple[Answer, list[int]]]:
        """Say its first words, in practice again after a miss. Gives the tones of each answer."""
        answers = []
        for position, item in enumerate(assignment.items[:count]):
            for _ in range(assignment.tries or 2):
                tones = self._tones(target := item.target())
                samples = spoken(target, tones, voice=self._voice, seed=self._rng.getrandbits(32))
                attempt, _voice = judged(self._student.person, target, samples, slice(0, None))
                attempt.meaning = item.meaning
                answers.append((self._hand_in(attempt, assignment, position), tones))
                if attempt.accepted:
                    break
        return answers

    def _tones(self, target: Target) -> list[int]:
        slips = [(syllable.expected, *SLIPS[syllable.expected]) for syllable in target.syllables]
        return [
            slip if self._rng.random() < rate * self._clumsiness else tone
            for tone, slip, rate in slips
        ]

    def _hand_in(self, attempt: Attempt, assignment: Assignment, position: int) -> Answer:
        attempt.set_id, attempt.position = assignment.set_id, position
        attempt.created_at = now() - (now() - assignment.created_at) / 2
        attempt.day = attempt.created_at.date()
        Work(assignment, self._student).hand_in(attempt, position)
        if attempt.status == "scored" and not assignment.withholds:
            review.count(attempt)
        db.session.flush()
        return db.session.get_one(Answer, attempt.id)
