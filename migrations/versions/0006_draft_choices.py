"""A draft remembers the topic that it began from, and whether it is to be held back for quizzes."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("drafts", sa.Column("base_topic", sa.Text(), nullable=True))
    op.add_column("drafts", sa.Column("hold", sa.Boolean(), nullable=False, server_default=sa.false()))
