"""Inviting the people of a class: by mail, or by links that whoever runs the server hands out."""

from collections.abc import Collection, Iterator, Sequence
from datetime import timedelta
from itertools import islice

from sqlalchemy import Connection

from app import clock
from app.accounts.throttle import Limit
from app.classes.claiming import invitation_link
from app.classes.classrooms import Classroom
from app.classes.members import Member, Standing, members_of
from app.classes.tables import memberships
from app.config import Config
from app.database import Database
from app.errors import Refused
from app.mail import outbox

LINKS_PER_WRITE = 100
REPEATS = Limit("invitations to the same people", 3, timedelta(hours=1))


def waiting(people: Sequence[Member]) -> list[Member]:
    """Those who cannot get in without an invitation."""
    return [member for member in people if member.standing in (Standing.INVITED, Standing.HELD)]


def send(db: Database, config: Config, class_id: int, people: Sequence[Member]) -> int:
    """Mail those who can use an invitation, in the background. Gives their number, which is 0 without mail."""
    user_ids = [member.id for member in people if member.can_be_invited]
    if not config.mail or not user_ids:
        return 0
    with db.writing() as connection:
        outbox.post(connection, user_ids, class_id)
        _note_invited(connection, class_id, user_ids)
    outbox.send_soon(db, config)
    return len(user_ids)


def send_to_newcomers(db: Database, config: Config, class_id: int, addresses: Collection[str]) -> int:
    """Also to those who joined by link, so that the owner of an address learns of an account made in their name."""
    listed = set(addresses)
    with db.reading() as connection:
        uninvited = members_of(connection, class_id, memberships.c.invited_at.is_(None))
    return send(db, config, class_id, [member for member in uninvited if member.email in listed])


def send_again(db: Database, config: Config, class_id: int, people: Sequence[Member]) -> int:
    if not config.mail:
        raise Refused("This site sends no mail. Whoever runs the server hands invitations out.")
    REPEATS.spend(db, class_id, [member.id for member in people])
    return send(db, config, class_id, people)


def links_to_hand_out(db: Database, classroom: Classroom, site_url: str) -> Iterator[tuple[Member, str]]:
    """For the command line alone: a link gives its holder the account, in every class."""
    with db.reading() as connection:
        people = iter(waiting(members_of(connection, classroom.id)))
    while batch := list(islice(people, LINKS_PER_WRITE)):
        with db.writing() as connection:
            links = [invitation_link(connection, member.id, classroom.name, site_url) for member in batch]
            _note_invited(connection, classroom.id, [member.id for member in batch])
        yield from zip(batch, links, strict=True)


def _note_invited(connection: Connection, class_id: int, user_ids: Collection[int]) -> None:
    theirs = memberships.update().where(memberships.c.class_id == class_id, memberships.c.user_id.in_(user_ids))
    connection.execute(theirs.values(invited_at=clock.now()))
