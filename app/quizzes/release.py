"""Releasing keys. Only then do a quiz's answers enter the review log, and its misses a student's reviews."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, exists, func, or_, select

from app import clock
from app.database import Database
from app.database.rows import Record, change
from app.database.schema import Moment
from app.quizzes import timing
from app.quizzes.marking import run_kernel
from app.quizzes.paper_log import CAN_BE_LOGGED, log_paper
from app.quizzes.quiz import Quiz, Reveal
from app.quizzes.sittings import Mark, Sitting, reread
from app.quizzes.tables import answers, quizzes, sittings

BATCH_SECONDS = 0.2

_IS_OVER = or_(sittings.c.final, sittings.c.ends_at <= bindparam("over_by", type_=Moment))
_OVER = select(sittings).where(sittings.c.quiz_id == bindparam("quiz_id"), _IS_OVER)
_HAS_UNLOGGED = exists().where(answers.c.sitting_id == sittings.c.id, CAN_BE_LOGGED)
_UNLOGGED = _OVER.where(_HAS_UNLOGGED).order_by(sittings.c.id)
_OWN_UNSETTLED = _OVER.where(sittings.c.user_id == bindparam("user_id"), ~sittings.c.final | _HAS_UNLOGGED).order_by(
    sittings.c.id
)
_WAITING = _OVER.with_only_columns(answers).join_from(sittings, answers).where(answers.c.mark == Mark.WAITING)


class Backlog(NamedTuple):
    """What `catch_up` has still to do."""

    kernels: int
    papers: int


def release(connection: Connection, quiz: Quiz) -> None:
    change(connection, quizzes, id=quiz.id, released=True)


def keys_are_out(connection: Connection, quiz: Quiz) -> bool:
    """For the sittings that are over."""
    if quiz.released or quiz.reveal == Reveal.AT_HAND_IN:
        return True
    return quiz.reveal == Reveal.AT_CLOSING and timing.is_closed_for_all(connection, quiz)


def reveal_to(db: Database, quiz: Quiz, user_id: int) -> bool:
    """Whether the student may see the keys of their finished sittings. If so, those are now final and logged."""
    with db.reading() as connection:
        if not keys_are_out(connection, quiz):
            return False
        unsettled = connection.execute(_OWN_UNSETTLED, _parameters(quiz) | {"user_id": user_id}).all()
    for row in unsettled:
        _log_sitting(db, quiz, Sitting(*row), is_shown=True)
    return True


def backlog(connection: Connection, quiz: Quiz) -> Backlog:
    kernels = connection.scalar(select(func.count()).select_from(_WAITING.subquery()), _parameters(quiz)) or 0
    return Backlog(kernels, len(_unlogged(connection, quiz)))


def catch_up(db: Database, quiz: Quiz) -> None:
    """One batch: log papers whose keys are out, or run the kernels that wait. Call it until there is no backlog."""
    stop = time.monotonic() + BATCH_SECONDS
    with db.reading() as connection:
        unlogged = _unlogged(connection, quiz)
        # At random, so that one kernel that cannot be run does not hold up the others.
        waiting = connection.execute(_WAITING.order_by(func.random()).limit(50), _parameters(quiz)).all()
    for row in unlogged:
        _log_sitting(db, quiz, Sitting(*row))
        if time.monotonic() > stop:
            return
    for row in waiting:
        run_kernel(db, row)
        if time.monotonic() > stop:
            return


def _unlogged(connection: Connection, quiz: Quiz) -> Sequence[Record]:
    return connection.execute(_UNLOGGED, _parameters(quiz)).all() if keys_are_out(connection, quiz) else []


def _parameters(quiz: Quiz) -> dict[str, object]:
    return {"quiz_id": quiz.id, "over_by": clock.now() - timing.GRACE}


def _log_sitting(db: Database, quiz: Quiz, sitting: Sitting, *, is_shown: bool = False) -> None:
    with db.writing() as connection:
        sitting = reread(connection, sitting)
        if sitting.is_open:  # extra time has just reopened it
            return
        if quiz.reveal == Reveal.AT_CLOSING and not quiz.released:
            release(connection, quiz)  # so that a later extension for one student does not hide the keys again
        if is_shown:
            change(connection, sittings, id=sitting.id, final=True)
        log_paper(connection, sitting)
