"""Remember which questions each item of a published quiz could ask while they were held back."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

# Those that are held back now, and those that a draw of held-back questions has dealt.
_HELD_SO_FAR = """
INSERT INTO quiz_held_questions (item_id, question_id)
SELECT item.id, question.id
FROM quiz_items item
JOIN quizzes quiz ON quiz.id = item.quiz_id AND quiz.published
JOIN questions question ON question.class_id = quiz.class_id AND question.status = 'held'
    AND (question.id = item.question_id OR (item.held_only AND question.topic = item.topic))
UNION
SELECT item.id, question.id
FROM quiz_items item
JOIN quiz_sittings sitting ON sitting.quiz_id = item.quiz_id
JOIN quiz_answers answer ON answer.sitting_id = sitting.id
JOIN questions question ON question.id = answer.question_id AND question.topic = item.topic
WHERE item.held_only AND NOT EXISTS (
    SELECT 1 FROM quiz_items picked WHERE picked.quiz_id = item.quiz_id AND picked.question_id = question.id
)
"""


def upgrade() -> None:
    op.create_table(
        "quiz_held_questions",
        sa.Column("item_id", sa.Integer(), sa.ForeignKey("quiz_items.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("question_id", sa.Integer(), sa.ForeignKey("questions.id"), primary_key=True),
        sqlite_with_rowid=False,
    )
    op.execute(_HELD_SO_FAR)
