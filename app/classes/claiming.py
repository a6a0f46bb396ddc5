"""How an account comes to belong to the person whose address it has.

A join link takes any address on trust. Only a link that went to the address, or came from whoever runs the server,
confirms it. Such a link is never shown on a page or returned by the API, so no instructor can use one.
"""

from sqlalchemy import Connection, select

from app.accounts import tokens
from app.accounts.addresses import clean_email
from app.accounts.passwords import replace_password
from app.accounts.tables import users
from app.accounts.tokens import Purpose
from app.accounts.users import User, clean_name, create_user, user_by_id
from app.classes.tables import classes, memberships
from app.database.rows import change
from app.errors import Conflict, Forbidden
from app.mail.tables import letters


def invitation_link(connection: Connection, user_id: int, class_name: str, site_url: str) -> str:
    return f"{site_url}/invitation/{tokens.issue(connection, Purpose.INVITATION, user_id, class_name=class_name)}"


def invited_class_name(connection: Connection, user_id: int, named: str) -> str:
    """The class that an invitation leads to now. Refuses someone who was dropped since it was sent."""
    has_place = ~memberships.c.dropped | memberships.c.held
    theirs = select(classes.c.name, has_place).join_from(classes, memberships).where(memberships.c.user_id == user_id)
    places = connection.execute(theirs.order_by(memberships.c.joined_at)).all()
    if (named, True) in places:
        return named
    others: list[str] = [name for name, is_open in places if is_open]
    if (named, False) in places or not others:
        raise Forbidden(f"You no longer have a place in {named}. If that is a mistake, ask its instructor.")
    return others[-1]  # the class was renamed


def claim(connection: Connection, user_id: int, password_hash: str) -> None:
    """Give the account to someone who has shown that its address is theirs, and open the places held for it."""
    replace_password(connection, user_id, password_hash)
    change(connection, users, id=user_id, confirmed=True)
    held = memberships.update().where(memberships.c.user_id == user_id, memberships.c.held)
    connection.execute(held.values(held=False, dropped=False))
    connection.execute(letters.delete().where(letters.c.user_id == user_id))


def unclaimed_account(connection: Connection, email: str) -> User | None:
    """An account that a roster made, and that nobody has logged in to."""
    unclaimed = select(users.c.id).where(users.c.email == clean_email(email), users.c.password_hash.is_(None))
    user_id = connection.scalar(unclaimed)
    return user_by_id(connection, user_id) if user_id else None


def sign_up(connection: Connection, email: str, name: str, password_hash: str) -> User:
    """By a join link."""
    if unclaimed_account(connection, email):
        raise Conflict(
            "That address is on a class roster, so only its invitation can claim it. "
            "If you have none, see “Forgot your password?” on the login page."
        )
    return create_user(connection, email, name, password_hash)


def vouch(connection: Connection, email: str, name: str, password_hash: str, *, can_teach: bool) -> User:
    """Make an account for whoever runs the server, who may also claim one that a roster made."""
    if not (user := unclaimed_account(connection, email)):
        return create_user(connection, email, name, password_hash, can_teach=can_teach, confirmed=True)
    claim(connection, user.id, password_hash)
    change(connection, users, id=user.id, name=clean_name(name), can_teach=can_teach)
    return user_by_id(connection, user.id)
