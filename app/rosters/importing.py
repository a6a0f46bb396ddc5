"""Bringing a class in step with a roster: first a plan to look at, then the change."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection, bindparam, select

from app import clock, pool
from app.accounts.tables import users
from app.accounts.users import IS_UNPROVEN, MAX_NAME_LENGTH
from app.classes import members
from app.classes.classrooms import Role
from app.classes.details import DETAILS
from app.classes.members import Member, Standing
from app.classes.tables import memberships
from app.database import Database
from app.errors import Refused
from app.rosters.reading import Roster, Student, read_roster
from question_bank.formats.source import UnusableFile
from question_bank.formats.tables import is_workbook

LIGHT_BYTES = 250_000


@dataclass
class Plan:
    """Each student of the roster is in one of the first six lists."""

    added: list[Student] = field(default_factory=list)
    held: list[Student] = field(default_factory=list)  # someone has signed up with the address, unconfirmed
    restored: list[Student] = field(default_factory=list)
    updated: list[Student] = field(default_factory=list)
    unchanged: list[Student] = field(default_factory=list)
    staff: list[Student] = field(default_factory=list)  # left as they are
    missing: list[Member] = field(default_factory=list)  # students of the class whom the roster leaves out
    members: dict[str, Member] = field(default_factory=dict)  # the class as it was, by address

    @property
    def unconfirmed(self) -> list[Student]:
        """Those on the roster whose accounts came by the join link, and so may be someone else's."""
        matched = self.updated + self.unchanged
        return [student for student in matched if self.members[student.email].standing is Standing.UNCONFIRMED]

    @property
    def doubled(self) -> list[Student]:
        """Newcomers with the student number of someone in the class, which is how a changed address looks."""
        taken = {member.student_number for member in self.members.values()} - {""}
        return [student for student in self.added + self.held if student.student_number in taken]

    def addresses(self) -> dict[str, list[str]]:
        kinds = ("added", "held", "restored", "updated", "missing")
        return {kind: [person.email for person in getattr(self, kind)] for kind in kinds}

    def details(self, student: Student) -> dict[str, str]:
        """A blank cell keeps what is known, so that a registrar's file and an LMS's can complete each other."""
        member = self.members.get(student.email)
        details = {name: getattr(student, name) or (getattr(member, name) if member else "") for name in DETAILS}
        # A spreadsheet drops leading zeros, and a grade file without them would match nobody.
        if member and details["student_number"] == member.student_number.lstrip("0"):
            details["student_number"] = member.student_number
        return details

    def changes(self, student: Student) -> dict[str, tuple[str, str]]:
        """The details of a member that change, as they were and as they will be."""
        member = self.members[student.email]
        pairs = {name: (getattr(member, name), text) for name, text in self.details(student).items()}
        return {name: (old, new) for name, (old, new) in pairs.items() if old != new}


def read_upload(data: bytes, domain: str) -> Roster:
    """A small text file takes less time to read than the pool takes to start."""
    is_light = len(data) <= LIGHT_BYTES and not is_workbook(data)
    try:
        return read_roster(data, domain) if is_light else pool.run(read_roster, data, domain)
    except UnusableFile as error:
        raise Refused(str(error)) from None


def import_roster(
    db: Database, class_id: int, students: Sequence[Student], *, dry_run: bool, drop_missing: bool
) -> tuple[Plan, int]:
    """With no preview in between. Also gives the number dropped, or that would be."""
    if drop_missing and not students:
        raise Refused("No student could be read from the roster, so nobody is dropped.")
    with db.reading() if dry_run else db.writing() as connection:
        plan = plan_roster(connection, class_id, students)
        drops = [member.id for member in plan.missing] if drop_missing else []
        return plan, len(drops) if dry_run else apply_plan(connection, class_id, plan, drops)


def summary(plan: Plan, dropped: int, invited: int) -> str:
    counts = {
        "added": len(plan.added),
        "held until the address is confirmed": len(plan.held),
        "restored": len(plan.restored),
        "updated": len(plan.updated),
        "dropped": dropped,
        "invited by mail": invited,
    }
    changes = ", ".join(f"{count:,} {change}" for change, count in counts.items() if count)
    return f"Students: {changes or 'no change'}."


def plan_roster(connection: Connection, class_id: int, students: Sequence[Student]) -> Plan:
    plan = Plan(members={member.email: member for member in members.members_of(connection, class_id) if member.email})
    listed = {student.email for student in students}
    unproven = set(connection.scalars(select(users.c.email).where(users.c.email.in_(listed), IS_UNPROVEN)))
    for student in students:
        if not (member := plan.members.get(student.email)):
            (plan.held if student.email in unproven else plan.added).append(student)
        elif member.role is not Role.STUDENT:
            plan.staff.append(student)
        elif member.standing is Standing.DROPPED:
            plan.restored.append(student)
        elif plan.changes(student):
            plan.updated.append(student)
        else:
            plan.unchanged.append(student)
    plan.missing = [
        member
        for member in plan.members.values()
        if member.role is Role.STUDENT and member.standing is not Standing.DROPPED and member.email not in listed
    ]
    return plan


def apply_plan(connection: Connection, class_id: int, plan: Plan, drops: Collection[int]) -> int:
    """`plan` comes from this transaction. Only missing students among `drops` are dropped; gives their number."""
    _add(connection, class_id, plan)
    theirs = memberships.update().where(memberships.c.class_id == class_id, memberships.c.user_id == bindparam("who"))
    for students, more in ((plan.updated, {}), (plan.restored, {"dropped": False})):
        if students:
            rows = [{"who": plan.members[student.email].id, **plan.details(student), **more} for student in students]
            connection.execute(theirs, rows)
    dropped = {member.id for member in plan.missing}.intersection(drops)
    members.drop(connection, class_id, dropped)
    return len(dropped)


def _add(connection: Connection, class_id: int, plan: Plan) -> None:
    if not (students := plan.added + plan.held):
        return
    now, held = clock.now(), {student.email for student in plan.held}
    accounts = select(users.c.email, users.c.id).where(users.c.email.in_([student.email for student in students]))
    known = set(connection.scalars(accounts))
    if strangers := [student for student in students if student.email not in known]:
        rows = [{"email": each.email, "name": each.name[:MAX_NAME_LENGTH], "created_at": now} for each in strangers]
        connection.execute(users.insert(), rows)
    user_ids = {row.email: row.id for row in connection.execute(accounts)}
    places = [
        {"class_id": class_id, "user_id": user_ids[student.email], "role": Role.STUDENT, "joined_at": now}
        | dict.fromkeys(("held", "dropped"), student.email in held)
        | plan.details(student)
        for student in students
    ]
    connection.execute(memberships.insert(), places)
