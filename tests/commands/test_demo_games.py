"""The demo's games."""

from datetime import date

from webapp.accounts.tables import Person
from webapp.commands.demo import games
from webapp.features.classroom import roster
from webapp.features.classroom.given_games import games_of
from webapp.features.clinic.tables import Child
from webapp.features.games import home_links, tasks
from webapp.features.games.players import Player
from webapp.storage.database import db


def test_the_sample_child_and_class_have_played(app):
    with app.test_request_context():
        teacher = Person(role="teacher", name="Teacher")
        child = Child(pseudonym="Child", born_on=date(2021, 3, 1), consent_on=date(2025, 6, 2))
        db.session.add_all([teacher, child])
        db.session.flush()
        classroom = roster.create_class(teacher, "Class 1", "UTC")
        roster.add_students(classroom, ["A", "B", "C", "D"])
        games.add_sample()
        assert sorted(each.rounds for each in tasks.progress(Player(child_id=child.id))) == [3, 10]
        assert {day.at_home for day in tasks.days_played(child.id)} == {True, False}
        assert home_links.home_path(home_links.home_link(child))
        assert sorted(games_of(classroom)[0].rounds.values()) == [0, 1, 2, 3]
