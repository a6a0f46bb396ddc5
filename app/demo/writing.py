"""Writing simulated answers in bulk."""

from collections.abc import Sequence
from datetime import date, datetime

from sqlalchemy import Connection, Table, func, select

from app.demo.learner import Answered
from app.study.tables import attempts, reviews


def write_answers(connection: Connection, class_id: int, day: date, answers: Sequence[Answered]) -> range:
    """Returns the ids of their reviews."""
    if not answers:
        return range(0)
    closed = [_stored(each.closed_at) for each in answers]
    # Tokens are in order of time, as real ones are.
    stem = f"{int(answers[0].closed_at.timestamp()):x}{_last_id(connection, attempts):08x}"
    attempt_ids = _insert(
        connection,
        attempts,
        "token user_id question_id variant_id mode focus work moves opened_at closed_at",
        [
            (f"{stem}{n:05x}", user, item.id, variant, str(mode), "", reply.work_json, 1, _stored(opened), closed[n])
            for n, (user, item, variant, mode, opened, _, reply) in enumerate(answers)
        ],
    )
    today = day.isoformat()
    return _insert(
        connection,
        reviews,
        "attempt_id user_id class_id question_id variant_id lineage mode day answered_at seconds "
        "answers aid verdict grade mistake",
        [
            (attempt, user, class_id, item.id, variant, item.lineage, str(mode), today, at, took.seconds, *reply[2:])
            for attempt, at, (user, item, variant, mode, start, end, reply) in zip(
                attempt_ids, closed, answers, strict=True
            )
            for took in [end - start]
        ],
    )


def _insert(connection: Connection, table: Table, columns: str, rows: list[tuple[object, ...]]) -> range:
    """Nobody else is writing, so the new ids are consecutive."""
    connection.exec_driver_sql(_statement(connection, table, columns), rows)
    last = _last_id(connection, table)
    return range(last - len(rows) + 1, last + 1)


def _statement(connection: Connection, table: Table, columns: str) -> str:
    """For the driver itself: SQLAlchemy's handling of each value would take longer than the insert."""
    names, place = columns.split(), "?" if connection.dialect.paramstyle == "qmark" else "%s"
    return f"INSERT INTO {table.name} ({', '.join(names)}) VALUES ({', '.join([place] * len(names))})"


def _last_id(connection: Connection, table: Table) -> int:
    return connection.scalar(select(func.max(table.c.id))) or 0


def _stored(moment: datetime) -> str:
    return moment.isoformat(" ", "microseconds").removesuffix("+00:00")
