"""Practice, which goes on for as long as the student likes and moves no card."""

from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, case, func

from app import clock
from app.accounts.users import User
from app.catalog.tables import questions
from app.catalog.visibility import IN_TOPIC
from app.database.prepared import Prepared
from app.database.rows import Query, Record
from app.database.schema import Moment
from app.study.queue import ASKABLE, IS_PUT_OFF, IS_SUSPENDED, MISTAKES, NEEDS_LARGER_SCREEN, Wish, asking, studied
from app.study.tables import marks


@dataclass(frozen=True)
class Availability:
    """How many questions of a focus can be practised now, and what keeps the others back."""

    ready: int = 0
    suspended: int = 0
    put_off: int = 0
    need_larger_screen: int = 0


def next_to_practise(connection: Connection, user: User, wish: Wish) -> Record | None:
    row: Record | None = _STALEST[_kind_of(wish)].first(connection, _parameters(user, wish))
    return row


def availability(connection: Connection, user: User, wish: Wish) -> Availability:
    return Availability(**dict(connection.execute(_AVAILABILITY[_kind_of(wish)], _parameters(user, wish)).all()))


def _kind_of(wish: Wish) -> str:
    return "all" if not wish.is_narrow else "mistakes" if wish.focus == MISTAKES else "topic"


def _parameters(user: User, wish: Wish) -> dict[str, object]:
    today = user.today()
    focus = {"topic_address": wish.focus.removeprefix("topic:"), "day_start": clock.day_start(today, user.time_zone)}
    return asking(user, wish, today) | focus


def _for_each_kind(statement: Query) -> dict[str, Query]:
    return {"all": statement, "mistakes": statement.where(marks.c.missed), "topic": statement.where(IN_TOPIC)}


# Questions last seen on an earlier day, then those never seen, then today's. Within each group the log gives the
# order, because the clock can step back.
_FRESHNESS = case((marks.c.seen_at < bindparam("day_start", type_=Moment), 0), (marks.c.seen_at.is_(None), 1), else_=2)
_STALEST_FIRST = ASKABLE.order_by(_FRESHNESS, marks.c.review_id, questions.c.position)
_STALEST = {kind: Prepared(statement.limit(1)) for kind, statement in _for_each_kind(_STALEST_FIRST).items()}

_STATE = case(
    (IS_SUSPENDED, "suspended"), (IS_PUT_OFF, "put_off"), (NEEDS_LARGER_SCREEN, "need_larger_screen"), else_="ready"
).label("state")
_AVAILABILITY = _for_each_kind(studied(_STATE, func.count(questions.c.lineage.distinct())).group_by("state"))
