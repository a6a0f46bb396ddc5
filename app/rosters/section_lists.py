"""Telling a list of sections from one section whose name holds a comma or an "and"."""

import re
from collections.abc import Collection


def split_sections(cell: str, list_cell: str, known: Collection[str]) -> tuple[str, ...]:
    """`cell` is under a heading such as Section, `list_cell` under a plural one. `known` is every row's `cell`."""
    names = _split_sentence(cell, known) if cell else re.split(", and |[,;]", list_cell)
    return tuple(dict.fromkeys(filter(None, map(str.strip, names))))


def _split_sentence(cell: str, known: Collection[str]) -> list[str]:
    """Canvas writes "A and B" or "A, B, and C". A plain "and" parts two sections if either is someone's only one."""
    for joint in re.finditer(",? and ", cell):
        first, last = cell[: joint.start()], cell[joint.end() :]
        if joint[0].startswith(","):
            return [*_split_at_commas(first, known), last]
        if first in known or last in known:
            return [first, last]
    pieces = cell.split(", ")
    return pieces if all(piece in known for piece in pieces) else [cell]


def _split_at_commas(text: str, known: Collection[str]) -> list[str]:
    """At every comma that is not inside a known name."""
    pieces, names = text.split(", "), []
    while pieces:
        length = next((size for size in range(len(pieces), 1, -1) if ", ".join(pieces[:size]) in known), 1)
        names.append(", ".join(pieces[:length]))
        del pieces[:length]
    return names
