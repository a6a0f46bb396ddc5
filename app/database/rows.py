"""Writing rows by their primary key, or many at once, in SQL that both databases share."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from sqlalchemy import (
    JSON,
    Column,
    Connection,
    Integer,
    Row,
    Select,
    Subquery,
    Table,
    bindparam,
    column,
    func,
    literal,
    select,
)
from sqlalchemy.dialects.postgresql import JSONB

from app.database.prepared import Prepared

Record = Row[*tuple[Any, ...]]
Query = Select[*tuple[Any, ...]]


def add(connection: Connection, table: Table, /, **values: Any) -> int:
    """Insert a row. Gives its id, if its table has a `serial`."""
    return _insert(table).insert(connection, values)


def change(connection: Connection, table: Table, /, **values: Any) -> bool:
    """Update the row whose primary key is among `values`. False if there is none."""
    for key in table.primary_key:
        values[f"key_{key.name}"] = values.pop(key.name)
    return _update(table).update(connection, values)


def put(connection: Connection, table: Table, /, **values: Any) -> None:
    """Update the row, or insert it. Writes take turns, so nobody can insert it in between."""
    if not change(connection, table, **values):
        add(connection, table, **values)


def as_table(connection: Connection, columns: Sequence[Column[Any]], rows: Sequence[Sequence[int | str]]) -> Subquery:
    """Rows for one statement to insert or update from. They travel as one JSON value, so there can be any number."""
    if connection.dialect.name == "sqlite":
        elements = func.json_each(literal(rows, JSON))
    else:
        elements = func.jsonb_array_elements(literal(rows, JSONB))
    row = elements.table_valued(column("value", JSON)).c.value
    cells = (
        (row[index].as_integer() if isinstance(each.type, Integer) else row[index].as_string()).label(each.name)
        for index, each in enumerate(columns)
    )
    return select(*cells).subquery()


@cache
def _insert(table: Table) -> Prepared:
    return Prepared(table.insert())


@cache
def _update(table: Table) -> Prepared:
    return Prepared(table.update().where(*(key == bindparam(f"key_{key.name}") for key in table.primary_key)))
