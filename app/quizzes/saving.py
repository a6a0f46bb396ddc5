"""Saving a student's answers. They are judged by when they arrived, however long the server then took."""

from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from app.database import Database
from app.database.rows import Record
from app.errors import Conflict, NotFound, Refused
from app.quizzes import timing
from app.quizzes.marking import answers_of, change_answer, marks_for
from app.quizzes.paper_log import log_paper, withdraw_papers
from app.quizzes.sittings import Sitting, reread
from question_bank.parts import Answer

MAX_ANSWER_LENGTH = 50_000
MAX_SEQUENCE = 10**15


class Given(NamedTuple):
    answer: Answer
    sequence: int | None = None  # of two changes to one answer, the higher stands; None follows the one saved


class TooLong(Refused):
    def __init__(self, position: int) -> None:
        super().__init__(
            f"The answer to question {position} was not saved. Shorten it to {MAX_ANSWER_LENGTH:,} characters at most."
        )


def save_answers(db: Database, sitting: Sitting, given: Mapping[int, Given], arrived: datetime) -> dict[int, Refused]:
    """Save each answer that can be saved, and return the reasons for the others. Both are keyed by position.

    An answer that cannot be read is saved too, with the reason.
    """
    with db.reading() as connection:
        dealt = {row.position: row.variant_id for row in answers_of(connection, sitting.id)}
    if strays := given.keys() - dealt.keys():
        raise NotFound(f"This quiz has no question {min(strays)}.")
    refusals: dict[int, Refused] = {
        position: TooLong(position) for position, each in given.items() if len("".join(each.answer)) > MAX_ANSWER_LENGTH
    }
    marked = {position: marks_for(db, dealt[position], given[position].answer) for position in given.keys() - refusals}
    with db.writing(student=sitting.user_id) as connection:
        sitting = reread(connection, sitting)
        if not sitting.was_open_at(arrived):
            raise Conflict("This attempt is over, so this answer was not saved. What was saved before counts.")
        rows = answers_of(connection, sitting.id)
        was_logged = any(row.review_id for row in rows)
        if was_logged:  # the attempt ended, and its keys came out, while this request waited
            withdraw_papers(db, connection, [sitting.id])
            rows = answers_of(connection, sitting.id)
        for row in rows:
            if row.position not in marked:
                continue
            answer, sequence = given[row.position]
            if _is_overtaken(row, sequence, arrived):
                if answer != row.given:
                    refusals[row.position] = Conflict(f"A later answer to question {row.position} is already saved.")
                continue
            values: dict[str, object] = {"sequence": sequence or _next_sequence(row, arrived), "given_at": arrived}
            if answer != row.given:
                is_same_key = row.variant_id == dealt[row.position]  # a regrade may have come in between
                marks = marked[row.position] if is_same_key else marks_for(db, row.variant_id, answer)
                values |= {"given": answer, **marks}
            change_answer(connection, row, **values)
        if was_logged and not sitting.is_open:
            log_paper(connection, sitting)
    return refusals


def _is_overtaken(row: Record, sequence: int | None, arrived: datetime) -> bool:
    if sequence is None:
        return row.given_at is not None and timing.passed_while_waiting(row.given_at, arrived)
    return bool(sequence <= row.sequence)


def _next_sequence(row: Record, arrived: datetime) -> int:
    """One above the last, or the time in milliseconds if that is higher. The page counts in the same way.

    The count keeps changes in order whatever the clock does. The time only decides between two devices that have not
    heard of each other's changes.
    """
    return max(int(row.sequence) + 1, int(arrived.timestamp() * 1000))
