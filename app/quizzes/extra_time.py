"""Giving extra time, and moving the deadlines of attempts to follow it."""

from enum import Enum, auto

from sqlalchemy import Connection, select

from app import clock
from app.database import Database
from app.database.rows import change, put
from app.errors import Refused
from app.quizzes import timing
from app.quizzes.paper_log import withdraw_papers
from app.quizzes.quiz import Quiz, class_quiz
from app.quizzes.sittings import Sitting
from app.quizzes.tables import allowances, quizzes, sittings


class Effect(Enum):
    """What a change of times did to an attempt."""

    STILL_OPEN = auto()
    REOPENED = auto()
    ENDED = auto()  # it was open, and its new deadline has passed
    TOO_LITTLE = auto()  # it had run out, and its new deadline has passed too
    RESULTS_SEEN = auto()
    HANDED_IN = auto()


def set_allowance(
    db: Database, connection: Connection, quiz: Quiz, user_id: int, allowance: timing.Allowance
) -> Effect | None:
    """Returns the effect on the student's latest attempt, if they have made one."""
    if allowance.closes_at and allowance.closes_at < quiz.closes_at:
        raise Refused("A student's own closing time cannot be before the quiz's.")
    put(connection, allowances, quiz_id=quiz.id, user_id=user_id, **vars(allowance))
    return move_deadlines(db, connection, quiz, user_id).get(user_id)


def set_extra_minutes(db: Database, connection: Connection, quiz: Quiz, minutes: int) -> dict[int, Effect]:
    """For everyone. It is a total, so that a form sent twice does not add it twice."""
    change(connection, quizzes, id=quiz.id, extra_minutes=minutes)
    return move_deadlines(db, connection, quiz)


def move_deadlines(db: Database, connection: Connection, quiz: Quiz, user_id: int | None = None) -> dict[int, Effect]:
    """Make everyone's latest attempt, or one student's, follow the quiz as it is now stored. Returns them by student.

    An attempt that stays over keeps its end, and one that loses its remaining time ends now.
    """
    quiz, now = class_quiz(connection, quiz.class_id, quiz.id), clock.now()
    allowed = timing.all_allowances(connection, quiz)
    chosen = select(sittings).filter_by(quiz_id=quiz.id).order_by(sittings.c.number)
    rows = connection.execute(chosen.filter_by(user_id=user_id) if user_id else chosen)
    latest = {row.user_id: Sitting(*row) for row in rows}
    effects = {}
    for student, sitting in latest.items():
        if sitting.final:
            effects[student] = Effect.HANDED_IN if sitting.handed_in_at else Effect.RESULTS_SEEN
            continue
        deadline = timing.terms(quiz, allowed.get(student, timing.Allowance())).deadline(sitting.started_at)
        if deadline > now:
            effects[student] = Effect.STILL_OPEN if sitting.is_open else Effect.REOPENED
        else:
            effects[student] = Effect.ENDED if sitting.ends_at > now else Effect.TOO_LITTLE
            deadline = min(now, sitting.ends_at)
        if deadline != sitting.ends_at:
            change(connection, sittings, id=sitting.id, ends_at=deadline)
    withdraw_papers(db, connection, [latest[student].id for student in latest if effects[student] is Effect.REOPENED])
    if unfinished := [student for student in latest if not latest[student].final]:
        timing.update_locks(connection, unfinished)
    return effects
