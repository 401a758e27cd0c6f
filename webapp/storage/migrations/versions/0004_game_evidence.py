"""What a game's rounds and turns count towards"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "game_task_rounds",
        sa.Column("task_id", sa.String(length=32), nullable=False),
        sa.Column("round_id", sa.String(length=32), nullable=False),
        sa.ForeignKeyConstraint(
            ["task_id"],
            ["game_tasks.id"],
            name=op.f("fk_game_task_rounds_task_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["round_id"],
            ["game_rounds.id"],
            name=op.f("fk_game_task_rounds_round_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("task_id", "round_id", name=op.f("pk_game_task_rounds")),
    )
    op.create_index(op.f("ix_game_task_rounds_round_id"), "game_task_rounds", ["round_id"])
    op.execute(
        "INSERT INTO game_task_rounds (task_id, round_id) "
        "SELECT task_id, id FROM game_rounds WHERE task_id IS NOT NULL"
    )

    op.add_column("game_rounds", sa.Column("automatic_level", sa.Text()))
    op.execute("UPDATE game_rounds SET automatic_level = level")
    with op.batch_alter_table("game_rounds") as batch_op:
        batch_op.alter_column("automatic_level", existing_type=sa.Text(), nullable=False)
        batch_op.drop_index(op.f("ix_game_rounds_task_id"))
        batch_op.drop_column("task_id")

    op.add_column(
        "game_turns", sa.Column("settled", sa.Boolean(), nullable=False, server_default=sa.true())
    )

    # A link used to outlast the withdrawal of consent, and would work again with new consent.
    # Noting its deletion keeps a restored backup from bringing it back.
    ended = "FROM home_links WHERE child_id IN (SELECT id FROM children WHERE consent_on IS NULL)"
    op.execute(
        "INSERT INTO deletions (id, table_name, row_id, deleted_at) "
        f"SELECT id, 'home_links', id, CURRENT_TIMESTAMP {ended}"
    )
    op.execute(f"DELETE {ended}")
