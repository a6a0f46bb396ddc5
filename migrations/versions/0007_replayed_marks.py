"""Let the log say which answers count and which came last, and let a study day outlast a change of time zone.

The new columns of `marks` and `tallies` are filled in when the log is replayed, at the start that follows.
"""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("users", sa.Column("held_day", sa.Date(), nullable=True))
    op.add_column("users", sa.Column("held_day_ends_at", sa.DateTime(), nullable=True))
    op.add_column("marks", sa.Column("review_id", sa.Integer(), nullable=True))
    op.add_column("tallies", sa.Column("voided", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("reviews", sa.Column("ruling", sa.Text(), nullable=True))
    op.execute(
        """
        UPDATE reviews SET ruling = rulings.verdict
        FROM quiz_answers AS answers
        JOIN quiz_sittings AS sittings ON sittings.id = answers.sitting_id
        JOIN quiz_rulings AS rulings ON rulings.quiz_id = sittings.quiz_id AND rulings.question_id = answers.question_id
        WHERE answers.review_id = reviews.id
        """
    )
