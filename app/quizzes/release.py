"""Releasing keys. Only then do a quiz's answers enter the review log, and its misses a student's reviews."""

from sqlalchemy import Connection, bindparam, exists, or_, select

from app import clock
from app.accounts.tables import users
from app.database import Database
from app.database.rows import change
from app.database.schema import Moment
from app.quizzes import timing
from app.quizzes.paper_log import CAN_BE_LOGGED, log_paper
from app.quizzes.quiz import Quiz, Reveal
from app.quizzes.sittings import Sitting, reread
from app.quizzes.tables import answers, quizzes, sittings

IS_OVER = or_(sittings.c.final, sittings.c.ends_at <= bindparam("over_by", type_=Moment))
OVER = select(sittings).where(sittings.c.quiz_id == bindparam("quiz_id"), IS_OVER)
_HAS_UNLOGGED = exists().where(answers.c.sitting_id == sittings.c.id, CAN_BE_LOGGED)
_OWN_UNSETTLED = OVER.where(sittings.c.user_id == bindparam("user_id"), ~sittings.c.final | _HAS_UNLOGGED).order_by(
    sittings.c.id
)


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
        unsettled = connection.execute(_OWN_UNSETTLED, over_by_now() | {"quiz_id": quiz.id, "user_id": user_id}).all()
    for row in unsettled:
        log_sitting(db, quiz, Sitting(*row), is_shown=True)
    return True


def over_by_now() -> dict[str, object]:
    """The parameter of `IS_OVER`."""
    return {"over_by": clock.now() - timing.GRACE}


def log_sitting(db: Database, quiz: Quiz, sitting: Sitting, *, is_shown: bool = False) -> None:
    with db.writing() as connection:
        sitting = reread(connection, sitting)
        if sitting.is_open:  # extra time has just reopened it
            return
        if quiz.reveal == Reveal.AT_CLOSING and not quiz.released:
            release(connection, quiz)  # so that a later extension for one student does not hide the keys again
        if is_shown:
            change(connection, sittings, id=sitting.id, final=True)
        elif not sitting.final:
            change(connection, users, id=sitting.user_id, has_unseen_results=True)
        log_paper(connection, sitting)


def mark_results_seen(db: Database, user_id: int) -> None:
    """Call it before showing someone their review log. Extra time then reopens none of the papers that it holds."""
    is_logged = exists().where(answers.c.sitting_id == sittings.c.id, answers.c.review_id.is_not(None))
    theirs = sittings.update().where(sittings.c.user_id == user_id, IS_OVER, is_logged)
    with db.writing(student=user_id, synced=False) as connection:
        connection.execute(theirs.values(final=True), over_by_now())
        change(connection, users, id=user_id, has_unseen_results=False)
