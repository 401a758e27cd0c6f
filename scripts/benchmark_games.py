"""CPU time of the games' requests for a new child, and for one who has played for two years."""

import os
import re
import time
from datetime import date, timedelta
from statistics import median
from tempfile import TemporaryDirectory

from sqlalchemy import select
from threadpoolctl import threadpool_limits

from tests.support.clinic import Clinician
from tests.support.harness import own_database
from tests.support.playing import voice_for
from webapp.app import create_app
from webapp.features.clinic.tables import Child
from webapp.features.games.tables import Round, Turn
from webapp.storage.database import db

DAYS, ROUNDS_A_DAY, TURNS_A_ROUND = 730, 5, 8
REPEATS = 15


def add_history() -> None:
    child_id = db.session.scalar(select(Child.id))
    turn = {"stars": 3, "tone": 1, "centre_st": 21, "span_st": 10, "seconds": 8}
    for number in range(DAYS * ROUNDS_A_DAY):
        day = date(2025, 1, 1) + timedelta(number // ROUNDS_A_DAY)
        round_ = Round(child_id=child_id, level="tones", day=day, at_home=True, earned=True)
        round_.automatic_level = round_.level
        round_.steps = [{"name": "猫"}] * TURNS_A_ROUND
        round_.turns = [Turn(position=position, **turn) for position in range(TURNS_A_ROUND)]
        db.session.add(round_)
    db.session.commit()


def report(title: str, client: Clinician, child: str, home: str) -> None:
    def deal():
        return client.post("/api/games/rounds", data={"home": home, "level": "tones"})

    step = deal().json["steps"][0]
    samples = voice_for(step)
    requests = {
        "Games page": lambda: client.get(f"/games/home/{home}"),
        "Dealing a round": deal,
        "An uploaded try to its stars": lambda: client.say(samples, prompt=step["ref"]),
        "The clinician's page": lambda: client.get(f"/games/children/{child}"),
    }
    print(title)
    for name, request in requests.items():
        times_ms = []
        for _ in range(REPEATS):
            started = time.process_time()
            assert request().status_code == 200
            times_ms.append(1000 * (time.process_time() - started))
        print(f"  {name}: {median(times_ms):.0f} ms")


def main() -> None:
    with TemporaryDirectory() as folder, threadpool_limits(1):
        os.environ.update(own_database(folder))
        app = create_app({"LAN_URL": "https://clinic.test"})
        app.test_client_class = Clinician
        client = app.test_client().sign_up("Clinician", "clinician")
        child = client.add_child()
        made = client.post(f"/games/children/{child}/link", follow_redirects=True)
        home = re.search(r'/games/home/([\w-]+)"', made.text)[1]
        report("A new child", client, child, home)
        with app.app_context():
            add_history()
        report("After two years", client, child, home)


if __name__ == "__main__":
    main()
