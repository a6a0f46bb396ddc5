"""Indexes without which deleting a class would read a whole table for each of its questions and unused accounts."""

from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_index(op.f("ix_attempts_question_id"), "attempts", ["question_id"])
    op.create_index(op.f("ix_amendments_author_id"), "amendments", ["author_id"])
