"""What importing a roster would change in a class."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from sqlalchemy import Connection, select

from app import clock
from app.accounts.tables import users
from app.accounts.users import IS_UNPROVEN, MAX_NAME_LENGTH
from app.classes.classrooms import Role
from app.classes.duplicates import Duplicate, find_duplicates
from app.classes.members import ROSTER_DETAILS, Member, Standing, members_of
from app.errors import Refused
from app.rosters.matching import Entries, Match
from app.rosters.reading import Student
from question_bank.formats.source import LineProblem


@dataclass
class Plan:
    """Each student of the roster is in one of the first eight lists."""

    added: list[Student] = field(default_factory=list)
    held: list[Student] = field(default_factory=list)  # someone has signed up with the address, unconfirmed
    moved: list[Match] = field(default_factory=list)  # their place goes to the row's address
    restored: list[Match] = field(default_factory=list)
    updated: list[Match] = field(default_factory=list)
    unchanged: list[Match] = field(default_factory=list)
    staff: list[Match] = field(default_factory=list)  # left as they are
    problems: list[LineProblem] = field(default_factory=list)  # left out
    missing: list[Member] = field(default_factory=list)  # students of the class whom the roster leaves out
    people: list[Member] = field(default_factory=list)  # the class as it was
    unproven: set[str] = field(default_factory=set)  # the roster's addresses whose accounts are unconfirmed

    @property
    def staying(self) -> list[Match]:
        """The students who keep the entry that they have."""
        return self.restored + self.updated + self.unchanged

    @property
    def readdressed(self) -> list[Match]:
        """Those who keep their account, though the roster now gives them another address."""
        return [match for match in self.staying if match.has_new_address]

    @property
    def unconfirmed(self) -> list[Match]:
        """Those on the roster whose accounts came by the join link, and so may be someone else's."""
        return [match for match in self.staying if match.member.standing is Standing.UNCONFIRMED]

    @property
    def accounts(self) -> list[str]:
        """The addresses with which the roster's people log in, once it is imported."""
        arriving = self.added + self.held + [match.student for match in self.moved]
        return [each.email for each in arriving] + [match.member.email for match in self.staying + self.staff]

    @cached_property
    def new_entries(self) -> list[Member]:
        """The entries that the import makes. They have no account yet, so their ids are negative."""
        newcomers = [Match(student, self._blank_entry(student)).updated for student in self.added + self.held]
        arrivals = [self._arrival(match) for match in self.moved if not match.at_new_address]
        return [replace(member, id=-number) for number, member in enumerate(newcomers + arrivals, 1)]

    @cached_property
    def changed_entries(self) -> list[Member]:
        """The entries that stay and change, as they will be."""
        arrivals = [self._arrival(match) for match in self.moved if match.at_new_address]
        return [match.updated for match in self.staying if match.updated != match.member] + arrivals

    @cached_property
    def duplicates(self) -> list[Duplicate]:
        """Those that the class will have after the import."""
        after = {member.id: member for member in self.people + self.new_entries + self.changed_entries}
        for match in self.moved:
            del after[match.member.id]
        return find_duplicates(after.values())

    def _blank_entry(self, student: Student) -> Member:
        standing = Standing.HELD if student.email in self.unproven else Standing.INVITED
        return Member(0, student.email, student.name[:MAX_NAME_LENGTH], Role.STUDENT, standing, clock.now())

    def _arrival(self, match: Match) -> Member:
        """The entry that a moved place becomes."""
        named = replace(match.student, name=match.updated.roster_name or match.student.name)
        entry = match.at_new_address or self._blank_entry(named)
        details = {name: getattr(match.updated, name) or getattr(entry, name) for name in ROSTER_DETAILS}
        return replace(entry, **details)


def plan_roster(connection: Connection, class_id: int, students: Sequence[Student]) -> Plan:
    listed = users.c.email.in_([student.email for student in students])
    unproven = set(connection.scalars(select(users.c.email).where(listed, IS_UNPROVEN)))
    plan = Plan(people=members_of(connection, class_id), unproven=unproven)
    entries, matches = Entries(plan.people), []
    for student in students:
        try:
            if match := entries.match(student):
                matches.append(match)
            else:
                (plan.held if student.email in unproven else plan.added).append(student)
        except Refused as reason:
            plan.problems.append(LineProblem(student.line, str(reason)))
    # If two rows point at one entry, the row that has its account's address keeps it.
    rows = {match.member.id: match.student for match in reversed(matches)}
    rows |= {match.member.id: match.student for match in matches if match.student.email == match.member.email}
    for match in matches:
        pointed_at = (rows.get(entry.id, match.student) for entry in (match.member, match.at_new_address) if entry)
        if not (row := next((each for each in pointed_at if each is not match.student), None)):
            _list_for(plan, match).append(match)
        else:
            message = (
                f"{match.student.email} and {row.email}, on line {row.line}, point at the same entry of this class."
            )
            plan.problems.append(LineProblem(match.student.line, message))
    on_roster = {member.id for student in students for member in entries.related_to(student)}
    plan.missing = [
        member
        for member in plan.people
        if member.role is Role.STUDENT and not (member.has_left or member.id in on_roster)
    ]
    return plan


def _list_for(plan: Plan, match: Match) -> list[Match]:
    if match.member.role is not Role.STUDENT:
        return plan.staff
    if match.moves_place:
        return plan.moved
    if match.member.standing is Standing.DROPPED:
        return plan.restored
    return plan.updated if match.changes else plan.unchanged
