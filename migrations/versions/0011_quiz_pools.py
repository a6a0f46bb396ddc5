"""Remember every question that a published quiz could ask, and who has results that they have not seen."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

_POOLS_SO_FAR = """
INSERT INTO quiz_pool_questions (item_id, question_id, held)
SELECT item_id, question_id, true FROM quiz_held_questions
UNION
SELECT item.id, question.id, false
FROM quiz_items item
JOIN quizzes quiz ON quiz.id = item.quiz_id AND quiz.published
JOIN questions question ON question.class_id = quiz.class_id AND question.topic = item.topic
WHERE NOT item.held_only AND question.status <> 'retired'
"""


def upgrade() -> None:
    op.create_table(
        "quiz_pool_questions",
        sa.Column("item_id", sa.Integer(), sa.ForeignKey("quiz_items.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("question_id", sa.Integer(), sa.ForeignKey("questions.id"), primary_key=True),
        sa.Column("held", sa.Boolean(), primary_key=True),
        sqlite_with_rowid=False,
    )
    op.execute(_POOLS_SO_FAR)
    op.drop_table("quiz_held_questions")
    op.add_column("users", sa.Column("has_unseen_results", sa.Boolean(), nullable=False, server_default=sa.false()))
