"""Sections. A membership names none, one or several, each on a line of its own."""

from collections.abc import Iterable

from sqlalchemy import ColumnElement, Connection, func, select

from app.classes.tables import memberships

SEPARATOR = "\n"
SECTIONS_IN_WORDS = func.replace(memberships.c.section, SEPARATOR, ", ")


def pack_sections(names: Iterable[str]) -> str:
    return SEPARATOR.join(dict.fromkeys(filter(None, names)))


def unpack_sections(stored: str) -> tuple[str, ...]:
    return tuple(stored.split(SEPARATOR)) if stored else ()


def sections_of(connection: Connection, class_id: int) -> list[str]:
    held = select(memberships.c.section).where(memberships.c.class_id == class_id, ~memberships.c.dropped).distinct()
    return sorted({name for stored in connection.scalars(held) for name in unpack_sections(stored)})


def in_section(name: str) -> ColumnElement[bool]:
    """A condition on `memberships`."""
    # Not LIKE, which ignores case on SQLite alone.
    padded = SEPARATOR + memberships.c.section + SEPARATOR
    return func.replace(padded, SEPARATOR + name + SEPARATOR, "") != padded
