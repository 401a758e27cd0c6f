"""Making a class, and changing who is in it."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cache, partial
from itertools import chain, count
from typing import NamedTuple
from zoneinfo import available_timezones

from flask_babel import gettext
from sqlalchemy import delete, select

from webapp.accounts import identity, ownership, signals
from webapp.accounts.credentials import MAX_NAME_LENGTH, tidy_name, username_of
from webapp.accounts.tables import Person, digest
from webapp.features.classroom import live
from webapp.features.classroom.access import TEACHING_ROLES, require_active
from webapp.features.classroom.assignments import delete_assignment, show_verdicts
from webapp.features.classroom.codes import CODE_LENGTH, KEY_LENGTH, random_code
from webapp.features.classroom.roster_import import MAX_DETAIL_LENGTH
from webapp.features.classroom.tables import Classroom, Student
from webapp.features.lists import editing
from webapp.messages import N_, InputError
from webapp.storage.base import now
from webapp.storage.database import db
from webapp.storage.tables import Deletion
from webapp.web.transactions import after_commit

MAX_STUDENTS = 1000
SHORTEST_ID = 4  # A shorter number may be a seat's, which another section uses again.

NAME_TAKEN = N_(
    "Someone in this class already has that name. If it is you, use your personal key: your "
    "teacher can give you a new one. If not, add an initial to your name."
)


class Entry(NamedTuple):
    """A student as a roster describes them. The fields are those of `Student`."""

    name: str
    number: str = ""
    email: str = ""
    section: str = ""
    login: str = ""
    canvas_id: str = ""


DETAILS = Entry._fields[1:]


def create_class(teacher: Person, name: str, time_zone: str) -> Classroom:
    """A class with no students."""
    classroom = Classroom(teacher_id=teacher.id)
    describe(classroom, name, time_zone)
    renew_code(classroom)
    db.session.add(classroom)
    db.session.flush()
    return classroom


def describe(classroom: Classroom, name: str, time_zone: str) -> None:
    """Set its name, and the IANA time zone of its due dates."""
    if time_zone not in time_zones():
        raise InputError(N_("Choose a time zone from the list."))
    classroom.name, classroom.time_zone = tidy_name(name), time_zone


@cache
def time_zones() -> list[str]:
    """The zones that are named for a place, and UTC."""
    return sorted(zone for zone in available_timezones() if "/" in zone or zone == "UTC")


def renew_code(classroom: Classroom) -> None:
    """Replace the code. Those who have joined are not affected."""
    code = random_code(CODE_LENGTH)
    while db.session.scalar(select(Classroom.id).filter_by(code=code)):
        code = random_code(CODE_LENGTH)
    classroom.code = code


def add_students(classroom: Classroom, entries: Iterable[Entry | str]) -> list[Student]:
    """Give an account to each student that the class lacks, and return those.

    One whom it has, by id or else by name, takes whatever details the entry gives. A namesake with
    another id or e-mail address is another student, and so is one whose place another entry has.
    """
    named = {student.folded_name: student for student in _locked_students(classroom)}
    by_key = {key: student for student in named.values() for key in _keys(student)}
    listed = [Entry(each) if isinstance(each, str) else each for each in entries]
    found = [next((by_key[k] for k in _keys(entry) if k in by_key), None) for entry in listed]
    claimed, added = {student for student in found if student}, []
    for entry, student in zip(listed, found, strict=True):
        if not student:
            name = _name_for(entry, named, claimed)
            if not (student := named.get(username_of(name))):
                student = named[username_of(name)] = _place(classroom, name)
                added.append(student)
            claimed.add(student)
        kept = {field: getattr(student, field) or "" for field in DETAILS}
        set_details(student, entry._replace(**{f: getattr(entry, f) or kept[f] for f in DETAILS}))
    _admit(classroom, added, len(named))
    return added


def join(classroom: Classroom, name: str, account: Person | None) -> Student:
    """A new place, for this account or a new one. No name leads to an old place."""
    students = _locked_students(classroom)
    student = _place(classroom, name, account)
    if any(other.folded_name == student.folded_name for other in students):
        raise InputError(NAME_TAKEN)
    if account and any(other.person_id == account.id for other in students):
        raise InputError(N_("You are already in this class."))
    student.joined_at = now()
    _admit(classroom, [student], len(students) + 1)
    return student


def enrol(classroom: Classroom, entry: Entry, account: Person | None = None) -> Student:
    """A new place with no key, for someone who is vouched for. A name that is taken is numbered."""
    taken = {student.folded_name for student in _locked_students(classroom)}
    student = join(classroom, _unused(entry.name, taken), account)
    set_details(student, entry)
    return student


def set_details(student: Student, entry: Entry) -> None:
    """Keep the entry's ids, e-mail address and section. Its name is left to `rename`."""
    for field in DETAILS:
        value = " ".join(getattr(entry, field).replace("\0", "").split())
        if len(value) > MAX_DETAIL_LENGTH:
            raise InputError(N_("Write at most %(limit)s characters."), limit=MAX_DETAIL_LENGTH)
        setattr(student, field, value)


def rename(student: Student, name: str) -> None:
    """Change the name by which the class knows them."""
    others = [other for other in _locked_students(student.classroom) if other is not student]
    if any(other.folded_name == username_of(name) for other in others):
        raise InputError(N_("Someone in this class already has that name."))
    student.name, student.folded_name = tidy_name(name), username_of(name)
    if not student.has_own_account:
        student.person.name = student.name
    db.session.flush()


def new_key(student: Student) -> str:
    """A key that replaces their last one. Only its digest is kept."""
    if student.has_own_account:
        raise InputError(N_("This student signs in with their own username and password."))
    key = random_code(KEY_LENGTH)
    student.key_digest = digest(key)
    return key


def reset_access(student: Student) -> str:
    """A new key, and every one of their devices signed out."""
    key = new_key(student)
    identity.sign_out_everywhere(student.person)
    return key


def remove(student: Student) -> None:
    """Delete their place and their marks, and their account if the class made it."""
    after_commit(partial(live.announce_roster, student.class_id))
    if not student.has_own_account:
        ownership.erase(student.person)
        return
    show_verdicts(student)
    db.session.add(Deletion.of(student))
    db.session.execute(delete(Student).filter_by(id=student.id))
    db.session.flush()
    identity.hang_up(identity.devices_of(student.person))


def delete_class(classroom: Classroom) -> None:
    """Remove every student, then the class and its assignments."""
    for student in classroom.students:
        remove(student)
    db.session.expire(classroom)
    for assignment in classroom.assignments:
        delete_assignment(assignment)
    db.session.execute(delete(Classroom).filter_by(id=classroom.id))
    db.session.flush()


@signals.listing_classes.connect
def _name_classes(teacher: Person) -> list[str]:
    return [
        gettext(
            "%(name)s. Students: %(students)s. Student accounts deleted with it: %(accounts)s.",
            name=classroom.name,
            students=len(classroom.students),
            accounts=sum(not student.has_own_account for student in classroom.students),
        )
        for classroom in _classes_of(teacher)
    ]


@signals.handing_over.connect
def _hand_over(teacher: Person, heir: Person | None) -> None:
    """The assignments' recordings and pictures go too, since they are the teacher's."""
    if not heir or heir.role not in TEACHING_ROLES:
        raise InputError(N_("No other teacher has that username, so nothing was deleted."))
    for classroom in _classes_of(teacher):
        classroom.teacher = heir
        for assignment in classroom.assignments:
            if assignment.media_list:
                editing.hand_over(assignment.media_list, heir)
    db.session.flush()


def _classes_of(teacher: Person) -> list[Classroom]:
    taught = select(Classroom).filter_by(teacher_id=teacher.id)
    return list(db.session.scalars(taught.order_by(Classroom.name, Classroom.id)))


@signals.erasing.connect
def _delete_classes_of(teacher: Person) -> None:
    """Or else the accounts that their classes made would outlive them, recordings and all."""
    for classroom in _classes_of(teacher):
        delete_class(classroom)


def _locked_students(classroom: Classroom) -> list[Student]:
    """The teacher's row is the class's lock, so students who join together take turns."""
    classroom.teacher.lock()
    db.session.expire(classroom)
    require_active(classroom)
    return classroom.students


def _place(classroom: Classroom, name: str, account: Person | None = None) -> Student:
    return Student(
        classroom=classroom,
        person=account or Person(role="learner", name=tidy_name(name)),
        name=tidy_name(name),
        folded_name=username_of(name),
    )


def _numbered(name: str, number: object) -> str:
    suffix = f" ({number})"[: MAX_NAME_LENGTH // 2]
    return tidy_name(name)[: MAX_NAME_LENGTH - len(suffix)] + suffix


def _unnumbered(name: str) -> str:
    return re.sub(r" \(\w+\)$", "", name)


def _numberings(name: str) -> Iterator[str]:
    return (_numbered(name, n) if n > 1 else name for n in count(1))


def _unused(name: str, taken: Container[str]) -> str:
    return next(each for each in _numberings(name) if username_of(each) not in taken)


def _name_for(entry: Entry, named: Mapping[str, Student], claimed: Container[Student]) -> str:
    """Its name, or else the first numbering of it, that is nobody else's."""

    def is_free(name: str) -> bool:
        holder = named.get(username_of(name))
        return not holder or not (holder in claimed or _differ(entry, holder))

    plain = _unnumbered(entry.name)
    # A class made before ids were kept has a namesake's id in their name, and nowhere else.
    with_id = _numbered(plain, entry.number)
    stored = [with_id] if plain != entry.name and username_of(with_id) in named else []
    return next(filter(is_free, chain(stored, [entry.name], _numberings(plain))))


def _differ(entry: Entry, student: Student) -> bool:
    """Whether an id or an e-mail address says that they are two people."""
    ours, theirs = (dict(_ids(each), email=each.email.casefold()) for each in (entry, student))
    return any(
        value and theirs.get(field) not in (None, "", value) for field, value in ours.items()
    )


def _keys(described: Entry | Student) -> list[tuple[str, str]]:
    """Their ids, then their name with their address, since namesakes may be listed in any order.

    With neither, it is their name with their seat's number.
    """
    name, email = username_of(_unnumbered(described.name)), described.email.casefold()
    keys = [*_ids(described), *([(f"address of {name}", email)] if email else [])]
    return keys or ([(f"seat of {name}", described.number)] if described.number else [])


def _ids(described: Entry | Student) -> list[tuple[str, str]]:
    """What tells a student from all others. Siblings may share an e-mail address."""
    number = described.number if len(described.number) >= SHORTEST_ID else ""
    ids = {"number": number, "login": described.login, "canvas_id": described.canvas_id}
    return [(field, value) for field, value in ids.items() if value]


def _admit(classroom: Classroom, students: list[Student], total: int) -> None:
    if total > MAX_STUDENTS:
        raise InputError(N_("A class can have %(limit)s students."), limit=MAX_STUDENTS)
    db.session.add_all(students)
    db.session.flush()
    db.session.expire_all()
    after_commit(partial(live.announce_roster, classroom.id))
