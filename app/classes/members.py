"""The people of a class, and changes to one of them."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlalchemy import ColumnElement, Connection, case, select

from app import clock
from app.accounts.addresses import clean_email
from app.accounts.tables import users
from app.accounts.users import IS_UNPROVEN, create_user, find_user, is_unproven
from app.classes.classrooms import Role
from app.classes.details import MAX_CELL, tidy
from app.classes.sections import in_section
from app.classes.tables import memberships
from app.database.rows import add, change
from app.errors import Conflict, NotFound, Refused
from app.mail import outbox
from app.mail.tables import letters


class Standing(StrEnum):
    ACTIVE = "active"
    UNCONFIRMED = "unconfirmed"  # has access, under an address that they typed in themselves
    INVITED = "invited"  # has not yet chosen a password
    HELD = "held"  # has no access until the address is confirmed
    DROPPED = "dropped"
    DELETED = "deleted"


@dataclass(frozen=True)
class Member:
    id: int
    email: str
    name: str
    role: Role
    standing: Standing
    student_number: str
    lms_id: str
    section: str
    invited_at: datetime | None
    mail_failure: str | None  # empty while an invitation waits to be sent, and None when none does

    @property
    def has_access(self) -> bool:
        return self.standing in (Standing.ACTIVE, Standing.UNCONFIRMED)

    @property
    def can_be_invited(self) -> bool:
        return self.standing in (Standing.INVITED, Standing.HELD, Standing.UNCONFIRMED)


_STANDING = case(
    (users.c.deleted, Standing.DELETED.value),
    (memberships.c.held, Standing.HELD.value),
    (memberships.c.dropped, Standing.DROPPED.value),
    (users.c.password_hash.is_(None), Standing.INVITED.value),
    (IS_UNPROVEN, Standing.UNCONFIRMED.value),
    else_=Standing.ACTIVE.value,
)
_MEMBERS = select(
    users.c.id,
    case((users.c.deleted, ""), else_=users.c.email),
    users.c.name,
    memberships.c.role,
    _STANDING,
    *memberships.c["student_number", "lms_id", "section", "invited_at"],
    letters.c.failure,
).select_from(
    memberships.join(users).outerjoin(
        letters, (letters.c.user_id == users.c.id) & (letters.c.class_id == memberships.c.class_id)
    )
)


def members_of(connection: Connection, class_id: int, *conditions: ColumnElement[bool]) -> list[Member]:
    """By name."""
    rows = connection.execute(_MEMBERS.where(memberships.c.class_id == class_id, *conditions))
    found = [
        Member(user_id, email, name, Role(role), Standing(standing), *rest)
        for user_id, email, name, role, standing, *rest in rows
    ]
    return sorted(found, key=lambda member: (member.name.casefold(), member.id))


def search(
    connection: Connection, class_id: int, words: str = "", section: str = "", standing: str = ""
) -> list[Member]:
    conditions = [in_section(section)] if section else []
    wanted = words.casefold().split()
    return [
        member
        for member in members_of(connection, class_id, *conditions)
        if standing in ("", member.standing)
        and all(word in f"{member.name} {member.email} {member.student_number}".casefold() for word in wanted)
    ]


def member_by_id(connection: Connection, class_id: int, user_id: int) -> Member:
    for member in members_of(connection, class_id, users.c.id == user_id):
        return member
    raise NotFound("There is no such person in this class.")


def student_standings(people: Sequence[Member]) -> Counter[Standing]:
    return Counter(member.standing for member in people if member.role is Role.STUDENT)


def add_member(connection: Connection, class_id: int, email: str, name: str, role: Role) -> Member:
    """An account is made where there is none. Its invitation is the only way in."""
    email = clean_email(email)
    user = find_user(connection, email) or create_user(connection, email, name.strip() or email.split("@")[0], None)
    if members_of(connection, class_id, users.c.id == user.id):
        raise Conflict(f"{email} is in this class's list already. Open their entry to change their role or access.")
    held = is_unproven(connection, user)
    place = {"role": role, "held": held, "dropped": held, "joined_at": clock.now()}
    add(connection, memberships, class_id=class_id, user_id=user.id, **place)
    return member_by_id(connection, class_id, user.id)


def update_member(connection: Connection, class_id: int, user_id: int, role: Role, **details: str) -> None:
    """`details` are any of student_number, lms_id and section."""
    member = member_by_id(connection, class_id, user_id)
    if any(len(text) > MAX_CELL for text in details.values()):
        raise Refused(f"A student number, an LMS id or a section has at most {MAX_CELL} characters.")
    if role is not Role.INSTRUCTOR:
        _keep_an_instructor(connection, class_id, member)
    tidied = {name: tidy(text) for name, text in details.items()}
    change(connection, memberships, class_id=class_id, user_id=user_id, role=role, **tidied)


def drop_member(connection: Connection, class_id: int, user_id: int) -> None:
    _keep_an_instructor(connection, class_id, member_by_id(connection, class_id, user_id))
    drop(connection, class_id, [user_id])


def drop(connection: Connection, class_id: int, user_ids: Collection[int]) -> None:
    theirs = (memberships.c.class_id == class_id) & memberships.c.user_id.in_(user_ids)
    # A held place has no record to keep, and as a dropped one it could be restored without being held again.
    connection.execute(memberships.delete().where(theirs, memberships.c.held))
    connection.execute(memberships.update().where(theirs).values(dropped=True, invited_at=None))
    outbox.withdraw(connection, user_ids, class_id)


def admit(connection: Connection, class_id: int, user_id: int) -> None:
    """Restore someone who was dropped, or open a held place on the instructor's word."""
    member_by_id(connection, class_id, user_id)
    change(connection, memberships, class_id=class_id, user_id=user_id, dropped=False, held=False)


def is_last_instructor(connection: Connection, class_id: int, user_id: int) -> bool:
    instructors = members_of(connection, class_id, memberships.c.role == Role.INSTRUCTOR)
    return [member.id for member in instructors if member.has_access] == [user_id]


def _keep_an_instructor(connection: Connection, class_id: int, member: Member) -> None:
    if is_last_instructor(connection, class_id, member.id):
        raise Conflict(f"{member.name} is the class's only instructor. Make someone else an instructor first.")
