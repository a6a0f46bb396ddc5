"""Number a quiz's saves, note when a paper was handed in, and log the text of answers that could not be read."""

from datetime import UTC

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_sittings = sa.table("quiz_sittings", *map(sa.column, ("id", "final", "ends_at", "handed_in_at")))
_answers = sa.table(
    "quiz_answers",
    *map(sa.column, ("sitting_id", "position", "mark", "review_id")),
    sa.column("given", sa.JSON),
    sa.column("given_at", sa.DateTime),
    sa.column("sequence", sa.BigInteger),
)
_reviews = sa.table("reviews", *map(sa.column, ("id", "attempt_id", "aid")), sa.column("answers", sa.JSON))
_attempts = sa.table("attempts", sa.column("id"), sa.column("work", sa.JSON))


def upgrade() -> None:
    op.add_column("quiz_sittings", sa.Column("handed_in_at", sa.DateTime(), nullable=True))
    op.add_column("quiz_answers", sa.Column("sequence", sa.BigInteger(), nullable=False, server_default="0"))
    connection = op.get_bind()
    _note_hand_ins(connection)
    _number_saves(connection)
    _log_unreadable_text(connection)


def _note_hand_ins(connection: sa.Connection) -> None:
    """Logging also made a paper final, so of a logged one it is not known."""
    logged = sa.exists().where(_answers.c.sitting_id == _sittings.c.id, _answers.c.review_id.is_not(None))
    connection.execute(_sittings.update().where(_sittings.c.final, ~logged).values(handed_in_at=_sittings.c.ends_at))


def _number_saves(connection: sa.Connection) -> None:
    """As browsers numbered the answers that they still hold, so that an older one does not replace what is saved."""
    unfinished = _answers.c.sitting_id.in_(sa.select(_sittings.c.id).where(sa.not_(_sittings.c.final)))
    for row in connection.execute(sa.select(_answers).where(unfinished, _answers.c.given_at.is_not(None))).all():
        this = _answers.update().where(_answers.c.sitting_id == row.sitting_id, _answers.c.position == row.position)
        connection.execute(this.values(sequence=round(row.given_at.replace(tzinfo=UTC).timestamp() * 1000)))


def _log_unreadable_text(connection: sa.Connection) -> None:
    """They were logged as given up, which no regrade could put right."""
    logged = sa.select(_reviews.c.id, _reviews.c.attempt_id, _answers.c.given).join_from(
        _answers, _reviews, _reviews.c.id == _answers.c.review_id
    )
    for review_id, attempt_id, given in connection.execute(logged.where(_answers.c.mark == "unreadable")).all():
        connection.execute(_reviews.update().where(_reviews.c.id == review_id).values(answers=[given], aid=""))
        work = {"parts": [{"answer": given, "correct": False}]}
        connection.execute(_attempts.update().where(_attempts.c.id == attempt_id).values(work=work))
