"""An instructor's merge. It moves one class's record between two accounts, and changes neither account itself."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from sqlalchemy import Connection, func, select, union

from app.accounts.addresses import clean_email
from app.accounts.tables import users
from app.catalog.tables import questions
from app.classes import members
from app.classes.classrooms import Classroom, Role
from app.classes.members import Member, Standing
from app.classes.tables import classes, memberships
from app.errors import Conflict, Refused
from app.grades.tables import spacing_rules
from app.mail import outbox
from app.merging.records import delete_unused_accounts, join_details, move_record
from app.merging.rules import CLASS_RECORD, Merge, belongs_to_class
from app.notices.inbox import Notice, notify
from app.quizzes.scores import class_scores
from app.study.tables import marks, reviews


@dataclass(frozen=True)
class ClassRecord:
    """What an entry holds, for the instructor to see before a merge."""

    member: Member
    answers: int
    grades: dict[int, tuple[str, float]]  # the title and the points, by quiz id


def class_record(connection: Connection, class_id: int, member: Member) -> ClassRecord:
    answers = select(func.count()).select_from(reviews).filter_by(user_id=member.id, class_id=class_id)
    sat = [scores for scores in class_scores(connection, class_id, member.id) if scores.by_student]
    grades = {scores.quiz.id: (scores.quiz.title, scores.by_student[member.id].points) for scores in sat}
    return ClassRecord(member, connection.execute(answers).scalar_one(), grades)


def find_entry(connection: Connection, class_id: int, email: str) -> Member | None:
    return next(iter(members.members_of(connection, class_id, users.c.email == clean_email(email))), None)


def merge_entry(connection: Connection, classroom: Classroom, user_id: int, email: str) -> Member:
    """Move a student's place and record to the account that has this address. It is added to the class if need be."""
    source = members.member_by_id(connection, classroom.id, user_id)
    target = find_entry(connection, classroom.id, email)
    is_in = not source.has_left or (target is not None and not target.has_left)
    target = target or members.add_member(connection, classroom.id, email, source.graded_name, Role.STUDENT)
    merge = Merge(connection, source.id, target.id, classroom.id)
    _require_allowed(merge, source, target)
    join_details(connection, classroom.id, source, target)
    move_record(merge)
    if target.standing is not Standing.HELD:
        (members.admit if is_in else members.drop_member)(connection, classroom.id, target.id)
    _tell_both(connection, classroom, source, target)
    _remove_entries(connection, classroom.id, [source.id])
    return members.member_by_id(connection, classroom.id, target.id)


def move_unused_places(connection: Connection, class_id: int, moves: Mapping[int, int]) -> None:
    """For a roster: from entries whose students have never been in, to entries that already have their details."""
    if not moves:
        return
    # Few of them hold anything, such as extra time, so the rest cost no more than deleting their rows.
    holders = [
        select(column).where(column.in_(moves), belongs_to_class(column.table, class_id))
        for column in CLASS_RECORD
        if column.table is not marks
    ]
    for source_id in connection.scalars(union(*holders)).all():
        merge = Merge(connection, source_id, moves[source_id], class_id)
        for column, rule in CLASS_RECORD.items():
            rule(merge, column)
    _remove_entries(connection, class_id, moves)


def _require_allowed(merge: Merge, source: Member, target: Member) -> None:
    if source.id == target.id:
        raise Refused("That is this entry's own address. Give the student's other one.")
    if {source.role, target.role} != {Role.STUDENT}:
        raise Refused("Only students can be merged, and one of these two is on the staff.")
    if target.standing is Standing.HELD and not source.has_never_been_in:
        raise Conflict(
            f"Someone signed up with {target.email} elsewhere on this site, and has not shown that it is theirs. "
            "Add it to the class, and merge once its invitation has been accepted."
        )
    if _would_change_another_class(merge):
        raise Conflict(
            "Some of these answers are to questions that another class of one of the two accounts also has, so moving "
            "them would change that class's reviews or credit. Ask whoever runs the server to merge both accounts: "
            f"warpdrill user merge {source.email or 'OLD'} --into {target.email}"
        )


def _would_change_another_class(merge: Merge) -> bool:
    """A student has one card for a question that two classes share, and an answer to it earns credit in both.

    So a merge must not take cards from a class that only the other account is in, or move credit in any class.
    """
    places = select(memberships.c.class_id).where(memberships.c.class_id != merge.class_id, ~memberships.c.held)
    of_source, of_target = (places.where(memberships.c.user_id == each) for each in (merge.source_id, merge.target_id))
    loses_cards = classes.c.id.not_in(of_target.where(~memberships.c.dropped)) & ~classes.c.archived
    moves_credit = reviews.c.day.between(spacing_rules.c.first_day, spacing_rules.c.last_day)
    shared = (
        select(reviews.c.id)
        .join(questions, questions.c.lineage == reviews.c.lineage)
        .join(classes, classes.c.id == questions.c.class_id)
        .outerjoin(spacing_rules, spacing_rules.c.class_id == classes.c.id)
        .where(merge.source_rows(reviews.c.user_id), classes.c.id.in_(union(of_source, of_target)))
        .where(moves_credit | (loses_cards & classes.c.id.in_(of_source)))
    )
    return merge.connection.execute(shared.limit(1)).first() is not None


def _tell_both(connection: Connection, classroom: Classroom, source: Member, target: Member) -> None:
    text = (
        f"An instructor of {classroom.name} moved your place and your work in that class from "
        f"{source.email or 'a deleted account'} to {target.email}. If those are not both yours, tell them."
    )
    if not source.has_never_been_in:
        notify(connection, [Notice(member.id, text, "/classes") for member in (source, target) if member.email])


def _remove_entries(connection: Connection, class_id: int, user_ids: Collection[int]) -> None:
    connection.execute(memberships.delete().filter_by(class_id=class_id).where(memberships.c.user_id.in_(user_ids)))
    outbox.withdraw(connection, user_ids, class_id)
    delete_unused_accounts(connection, user_ids)
