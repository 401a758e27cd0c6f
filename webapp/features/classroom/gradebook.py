"""A class's points across its assignments and games."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from flask import url_for
from sqlalchemy import select
from sqlalchemy.orm import selectinload

from webapp.features.classroom.given_games import games_of
from webapp.features.classroom.points import Points, Scale, Totals
from webapp.features.classroom.tables import Assignment, Classroom, Standing, Student
from webapp.storage.database import db


class Column(NamedTuple):
    """`points` has a key for each student to whom it was given, with None until they begin."""

    title: str
    url: str
    given_at: datetime
    possible: int
    points: dict[str, Points | None]


@dataclass
class Gradebook:
    """These students by all that gives points, the oldest first."""

    students: Sequence[Student]
    columns: list[Column]

    @classmethod
    def of(cls, classroom: Classroom, students: Sequence[Student]) -> Gradebook:
        """A test's points are provisional until their student may see them."""
        ids = [student.id for student in students]
        columns = [*_assignment_columns(classroom, ids), *_game_columns(classroom)]
        return cls(students, sorted(columns, key=lambda column: column.given_at))

    def total(self, student: Student) -> Points:
        """Out of all that they were given, begun or not. One provisional part makes it so."""
        given = [column for column in self.columns if student.id in column.points]
        begun = [points for column in given if (points := column.points[student.id])]
        return Points(
            round(sum(points.earned for points in begun), 2),
            sum(column.possible for column in given),
            any(points.provisional for points in begun),
        )


def _assignment_columns(classroom: Classroom, ids: list[str]) -> Iterator[Column]:
    """The stored totals are read as plain rows, several times faster than as objects."""
    graded = select(Assignment).filter_by(class_id=classroom.id).where(Assignment.rule.is_not(None))
    related = selectinload(Assignment.chosen), selectinload(Assignment.reopenings)
    fields = (getattr(Standing, name) for name in Totals._fields)
    stored = select(Standing.assignment_id, Standing.student_id, *fields)
    rows = db.session.connection().execute(stored.where(Standing.student_id.in_(ids))).all()
    totals = {row[:2]: Totals._make(row[2:]) for row in rows}
    for assignment in db.session.scalars(graded.options(*related)).all():
        id_, scale = assignment.id, Scale.of(assignment)
        given = ids if assignment.for_everyone else [student.id for student in assignment.chosen]
        held = set(ids) if assignment.withholds else {r.student_id for r in assignment.reopenings}
        points: dict[str, Points | None] = dict.fromkeys(given)
        for student_id in given:
            if found := totals.get((id_, student_id)):
                points[student_id] = scale.points(found, held=student_id in held)
        url = url_for("marking.grid", assignment_id=id_)
        yield Column(assignment.title, url, assignment.created_at, assignment.points, points)


def _game_columns(classroom: Classroom) -> Iterator[Column]:
    """A game gives a point for each round played, up to the number asked for, however well."""
    url = url_for("game_tasks.for_class", class_id=classroom.id)
    for game in games_of(classroom):
        points = {
            student_id: Points(min(rounds, game.aim), game.aim) if rounds else None
            for student_id, rounds in game.rounds.items()
        }
        yield Column(game.title, url, game.given_at, game.aim, points)
