"""Connections and transactions, with the same meaning on SQLite and PostgreSQL."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from pathlib import Path

from sqlalchemy import Connection, make_url

from app.database.postgresql import PostgreSQL
from app.database.sqlite import SQLite

# Runs first in each synced transaction of this thread. A request uses it to store its receipt along with its change.
before_synced_write: ContextVar[Callable[[Connection], None] | None] = ContextVar("before_synced_write", default=None)


class Database:
    """Writes take turns, so a check made inside `writing()` still holds at its commit."""

    def __init__(self, url: str, *, foreign_keys: bool = True) -> None:
        self.url = url
        address = make_url(url)
        self.file = Path(address.database or "") if address.get_backend_name() == "sqlite" else None
        self._store = SQLite(address, foreign_keys) if self.file else PostgreSQL(address)

    def close(self) -> None:
        self._store.close()

    def reading(self) -> AbstractContextManager[Connection]:
        """Each statement sees what is committed when it starts."""
        return self._store.reading()

    @contextmanager
    def writing(self, *, student: int | None = None, synced: bool = True) -> Iterator[Connection]:
        """One transaction, which is on the disk when it ends. Do slow work before it, and never nest it.

        `student` promises that only that person's rows change, which lets PostgreSQL run others alongside.
        With `synced=False` a power cut may undo a SQLite commit: use it only for what nobody would miss.
        """
        with self._store.writing(student, synced) as connection:
            if synced and (first_step := before_synced_write.get()):
                first_step(connection)
            yield connection
