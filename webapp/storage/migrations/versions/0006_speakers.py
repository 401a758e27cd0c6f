"""The speaker of each line of a list that is a dialogue"""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("list_words", sa.Column("speaker", sa.Text(), server_default="", nullable=False))
