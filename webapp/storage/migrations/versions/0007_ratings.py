"""A rating for each clinician, listening in noise, and notes for the report and the family"""

from collections import defaultdict

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    ratings = op.create_table(
        "ratings",
        sa.Column("token_id", sa.String(length=32), nullable=False),
        sa.Column("rater_id", sa.Text(), nullable=False),
        sa.Column("rater_name", sa.Text(), nullable=False),
        sa.Column("heard", sa.Text(), nullable=False),
        sa.Column("blind", sa.Boolean(), nullable=False),
        sa.Column("revealed", sa.Boolean(), nullable=False),
        sa.Column("rated_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["token_id"], ["tokens.id"], name=op.f("fk_ratings_token_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("token_id", "rater_id", name=op.f("pk_ratings")),
    )
    op.bulk_insert(ratings, _ratings())
    op.drop_column("tokens", "clinician_heard")
    op.drop_column("tokens", "revealed")
    op.add_column("listening_trials", sa.Column("snr_db", sa.Double(), nullable=True))
    for name in ("conclusion", "family_comment", "family_signature"):
        op.add_column("visits", sa.Column(name, sa.Text(), nullable=False, server_default=""))
    voice = sa.Column("voice", sa.Text(), nullable=False, server_default="built-in")
    op.add_column("children", voice)
    # A child who has been tested with native recordings goes on hearing them.
    op.execute(
        "UPDATE children SET voice = 'recording' WHERE id IN (SELECT child_id FROM visits"
        " JOIN listening_trials ON visit_id = visits.id WHERE listening_trials.voice = 'recording')"
    )


def _ratings() -> list[dict[str, object]]:
    """An answer was shown to all of a child's clinicians at once, and a judgement had no name.

    It is given to the one clinician who could have made it, or else to an unknown rater.
    """
    read = op.get_bind().execute
    clinicians: defaultdict[str, dict[str, str]] = defaultdict(dict)
    reviewers = defaultdict(set)
    logged = "SELECT DISTINCT child_id, actor_id, actor_name, action FROM access_log"
    listed = "SELECT child_id, id, name, '' FROM child_clinicians JOIN people ON id = clinician_id"
    for child_id, id_, name, action in [*read(sa.text(logged)), *read(sa.text(listed))]:
        clinicians[child_id][id_] = name
        if action == "review":
            reviewers[child_id].add(id_)
    shown = sa.text(
        "SELECT tokens.id, child_id, clinician_heard, tokens.created_at FROM tokens"
        " JOIN visits ON visits.id = visit_id WHERE revealed OR clinician_heard IS NOT NULL"
    ).columns(created_at=sa.DateTime())
    rows = []
    for token_id, child_id, heard, created_at in read(shown).all():
        possible = list(reviewers[child_id] or clinicians[child_id])
        judgements = {possible[0] if len(possible) == 1 else "": heard} if heard else {}
        rows += [
            {
                "token_id": token_id,
                "rater_id": id_,
                "rater_name": clinicians[child_id].get(id_, ""),
                "heard": judgements.get(id_, ""),
                "blind": True,
                "revealed": True,
                "rated_at": created_at,
            }
            for id_ in clinicians[child_id].keys() | judgements.keys()
        ]
    return rows
