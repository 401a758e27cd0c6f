"""Goals, and indexes for progress"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "chosen_goals",
        sa.Column("person_id", sa.String(length=32), nullable=False),
        sa.Column("goal", sa.Text(), nullable=False),
        sa.Column("start_set_id", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name=op.f("fk_chosen_goals_person_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("person_id", name=op.f("pk_chosen_goals")),
    )
    with op.batch_alter_table("attempts", schema=None) as batch_op:
        batch_op.drop_index(batch_op.f("ix_attempts_person_id_counted_day_accepted_created_at"))
        batch_op.create_index(
            "ix_attempts_days",
            ["person_id", "counted", "day", "accepted", "created_at", "verdicts"],
            unique=False,
        )
        batch_op.create_index(
            "ix_attempts_ticks",
            [
                "person_id",
                "set_id",
                "counted",
                "position",
                "hanzi",
                "pinyin",
                "verdicts",
                "created_at",
            ],
            unique=False,
        )
