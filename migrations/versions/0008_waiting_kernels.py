"""Let the background worker find the kernels that wait, without reading every answer."""

from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_index("ix_quiz_answers_mark", "quiz_answers", ["mark"])
