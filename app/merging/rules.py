"""What a merge does with each column that refers to a person. A test fails until every such column is listed here."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, Table, func, select, true

from app import clock
from app.accounts.tables import tokens
from app.anki.tables import anki_downloads
from app.authoring.tables import drafts
from app.catalog.tables import versions
from app.classes.tables import memberships
from app.database.rows import Record, add, change
from app.mail.tables import letters, reminders
from app.notices.tables import notices
from app.quizzes.tables import allowances, overrides, sittings
from app.reports.tables import reports
from app.study.tables import amendments, attempts, cards, exams, marks, reviews, summaries, tallies


@dataclass(frozen=True)
class Merge:
    connection: Connection
    source_id: int
    target_id: int
    class_id: int | None = None  # None merges the whole account

    def source_rows(self, column: Column[int]) -> ColumnElement[bool]:
        return (column == self.source_id) & self.in_scope(column.table)

    def in_scope(self, table: Table) -> ColumnElement[bool]:
        if self.class_id is None:
            return true()
        if table is not marks:
            return belongs_to_class(table, self.class_id)
        # A mark has no class. It goes with the answers to its question, if all of them go.
        answered = select(reviews.c.lineage).where(reviews.c.user_id == self.source_id)
        here, elsewhere = reviews.c.class_id == self.class_id, reviews.c.class_id != self.class_id
        return marks.c.lineage.in_(answered.where(here)) & marks.c.lineage.not_in(answered.where(elsewhere))


Rule = Callable[[Merge, Column[int]], None]


def belongs_to_class(table: Table, class_id: int) -> ColumnElement[bool]:
    """For a table that has a class, or that refers to one that has."""
    if "class_id" in table.c:
        return table.c.class_id == class_id
    key = next(key for column in table.c for key in column.foreign_keys if "class_id" in key.column.table.c)
    return key.parent.in_(select(key.column).where(key.column.table.c.class_id == class_id))


def move(merge: Merge, column: Column[int]) -> None:
    """For a column that is in no unique key."""
    merge.connection.execute(column.table.update().where(merge.source_rows(column)).values({column: merge.target_id}))


def discard(merge: Merge, column: Column[int]) -> None:
    merge.connection.execute(column.table.delete().where(merge.source_rows(column)))


def keep_greater(measure: ColumnElement[Any]) -> Rule:
    """For a column in the primary key. Where both people have a row, keep the one whose `measure` is greater."""

    def rule(merge: Merge, column: Column[int]) -> None:
        for key, rows in _rivals(merge, column, measure).items():
            loser = min(
                rows, key=lambda row: (row.measure is not None, row.measure or 0, row.person == merge.target_id)
            )
            merge.connection.execute(column.table.delete().filter_by(**dict(key)).where(column == loser.person))
        move(merge, column)

    return rule


def move_attempts(merge: Merge, column: Column[int]) -> None:
    """A student's open attempt is their newest, so any other is set aside, and an answer on its way is refused."""
    newest = select(func.max(attempts.c.id)).where(merge.source_rows(column)).correlate(None).scalar_subquery()
    theirs = column.in_([merge.source_id, merge.target_id]) & merge.in_scope(attempts)
    still_open = attempts.update().where(theirs, attempts.c.closed_at.is_(None), attempts.c.id <= newest)
    merge.connection.execute(still_open.values(closed_at=clock.now(), moves=attempts.c.moves + 1))
    move(merge, column)


def move_sittings(merge: Merge, column: Column[int]) -> None:
    """Attempts at a quiz that both have sat are numbered again, in the order in which they were begun."""
    connection = merge.connection
    sat = select(sittings.c.quiz_id).where(merge.source_rows(column))
    theirs = select(sittings).where(column.in_([merge.source_id, merge.target_id]), sittings.c.quiz_id.in_(sat))
    by_quiz = defaultdict(list)
    for sitting in connection.execute(theirs.order_by(sittings.c.started_at, sittings.c.id)).all():
        by_quiz[sitting.quiz_id].append(sitting)
        change(connection, sittings, id=sitting.id, number=-sitting.id)  # out of the way of the new numbers
    for in_order in by_quiz.values():
        for number, sitting in enumerate(in_order, 1):
            is_final = sitting.final or number < len(in_order)
            change(connection, sittings, id=sitting.id, user_id=merge.target_id, number=number, final=is_final)


def move_allowances(merge: Merge, column: Column[int]) -> None:
    """Keep the most generous of each of the two people's terms."""
    terms = allowances.c["extra_minutes", "extra_attempts", "closes_at"]
    theirs = column.in_([merge.source_id, merge.target_id]) & merge.in_scope(allowances)
    best = select(allowances.c.quiz_id, *(func.max(term).label(term.name) for term in terms))
    rows = merge.connection.execute(best.where(theirs).group_by(allowances.c.quiz_id)).all()
    merge.connection.execute(allowances.delete().where(theirs))
    for row in rows:
        add(merge.connection, allowances, user_id=merge.target_id, **row._asdict())


def _rivals(
    merge: Merge, column: Column[int], measure: ColumnElement[Any]
) -> dict[tuple[tuple[str, Any], ...], list[Record]]:
    """The pairs of rows that would have the same primary key after a move, by the rest of that key."""
    rest = [part for part in column.table.primary_key if part is not column]
    theirs = merge.source_rows(column) | (column == merge.target_id)
    rows = defaultdict(list)
    for row in merge.connection.execute(select(column.label("person"), measure.label("measure"), *rest).where(theirs)):
        rows[tuple((part.name, row._mapping[part]) for part in rest)].append(row)
    return {key: pair for key, pair in rows.items() if len(pair) > 1}


# A student's record in a class. An instructor's merge moves that class's rows of these, and no other rows.
CLASS_RECORD: dict[Column[int], Rule] = {
    marks.c.user_id: keep_greater(marks.c.suspended),  # first, because it reads the source's reviews
    attempts.c.user_id: move_attempts,
    reviews.c.user_id: move,
    sittings.c.user_id: move_sittings,
    allowances.c.user_id: move_allowances,
    overrides.c.user_id: keep_greater(overrides.c.share),
    reports.c.user_id: move,
}

# What belongs to the account, in no class or in all. Only a merge of whole accounts touches these.
ACCOUNT: dict[Column[int], Rule] = {
    tokens.c.user_id: discard,  # a login or a link must not come to open another account
    letters.c.user_id: discard,
    notices.c.user_id: move,
    exams.c.user_id: move,
    reminders.c.user_id: keep_greater(reminders.c.hour),
    anki_downloads.c.user_id: keep_greater(anki_downloads.c.latest_at),
    amendments.c.author_id: move,
    overrides.c.author_id: move,
    versions.c.author_id: move,
    drafts.c.author_id: move,
}

# Both kinds of merge see to these themselves: they join the entries, and replay the log.
HANDLED_BY_CALLER = {memberships.c.user_id, cards.c.user_id, tallies.c.user_id, summaries.c.user_id}
