"""Time the report, its exports and the training of a reference group, small and large.

python scripts/benchmark_report.py
"""

import statistics
from datetime import date, timedelta
from functools import partial

from requests import Session

from scripts.benchmark_server import peak_memory_mb, seconds, signed_up
from tests.support.assessments import add_child, varied, visit
from tests.support.harness import running_server
from webapp.accounts.credentials import find_account
from webapp.app import create_app
from webapp.features.clinic.tables import Visit

REPEATS = 9
# Visits, tokens in each, and reference children.
SIZES = {"Small": (3, 36, 5), "Large": (20, 160, 12)}


def main() -> None:
    with running_server() as server:
        for name, (visits, tokens, peers) in SIZES.items():
            client = signed_up(server.url, name)
            with create_app({"DATA": server.data}).app_context():
                clinician = find_account(name)
                clinician.role = "clinician"
                child = add_child([clinician], *(made_up(tokens, n) for n in range(visits)))
                for number in range(peers):
                    add_child([clinician], made_up(tokens, number), reference=True)
                paths = {
                    "report": f"children/{child.id}/report",
                    "CSV": f"children/{child.id}/tokens.csv",
                    "zip of a visit": f"visits/{child.visits[0].id}/recordings.zip",
                    "group's page": "reference",
                }
            print(f"{name}: {visits} visits of {tokens} tokens, {peers} reference children")
            print(f"  training: {seconds(partial(train, client, server.url)):.1f} s")
            for what, path in paths.items():
                get = partial(client.get, f"{server.url}clinic/{path}")
                median_s = statistics.median(seconds(get) for _ in range(REPEATS))
                print(f"  {what}: {1000 * median_s:.0f} ms")
        print(f"worker's peak memory: {peak_memory_mb(server.pid):.0f} MB")


def made_up(tokens: int, number: int) -> Visit:
    day = date(2025, 1, 1) + timedelta(days=30 * number)
    return visit(varied(tokens, seed=number, right=tokens * 9 // 10), day)


def train(client: Session, url: str) -> None:
    client.post(f"{url}clinic/reference")
    while client.post(f"{url}api/clinic/reference/training").json()["left"]:
        pass


if __name__ == "__main__":
    main()
