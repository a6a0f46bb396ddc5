"""Which question of the class each question of a file is."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from app.authoring.history import Source
from app.authoring.publishing import Entry
from app.catalog.questions import Status
from app.database.rows import Record
from question_bank.formats.collector import DERIVED_ID

MAX_LOOKALIKES = 20


@dataclass(frozen=True)
class Known:
    """A question that the class has."""

    row: Record
    earlier: Sequence[Source]

    @property
    def sources(self) -> list[Source]:
        return [self.row.source, *self.earlier]


@dataclass(frozen=True)
class Matches:
    """Both are by the entry's place in the file."""

    same: dict[int, Known]
    lookalikes: dict[int, Known]  # it asks the same as the entry, but cannot be taken for it


def match_entries(entries: Sequence[Entry], known: Mapping[str, Known], default_topic: str) -> Matches:
    """By id. An id that comes from a question's content changes with its key, so those are also matched by prompt."""
    same = {place: known[entry.slug] for place, entry in enumerate(entries) if entry.slug in known}
    unmatched = {place: entry for place, entry in enumerate(entries) if place not in same}
    taken = {each.row.id for each in same.values()}
    alike = _asking_the_same(unmatched, [each for each in known.values() if each.row.id not in taken])

    def is_identical(entry: Entry, other: Known) -> bool:
        return content_of(entry.revision.source) in map(content_of, other.sources)

    def is_corrected(entry: Entry, other: Known) -> bool:
        topics = {default_topic, other.row.topic, *(source["topic"] for source in other.sources)}
        is_in_use = other.row.status != Status.RETIRED
        return is_in_use and entry.topic in topics and bool(DERIVED_ID.fullmatch(other.row.slug))

    for fits in (is_identical, is_corrected):
        for place, others in alike.items():
            found = [each for each in others if each.row.id not in taken and fits(entries[place], each)]
            is_clear = len(found) == 1 or (found and fits is is_identical)
            if is_clear and place not in same and DERIVED_ID.fullmatch(entries[place].slug):
                same[place] = found[0]
                taken.add(found[0].row.id)
    lookalikes = {
        place: other
        for place, others in alike.items()
        for other in others
        if place not in same and other.row.id not in taken and other.row.status != Status.RETIRED
    }
    return Matches(same, lookalikes)


def content_of(source: Source) -> Source:
    return {name: value for name, value in source.items() if name not in ("id", "topic")}


def _asking_the_same(entries: Mapping[int, Entry], known: Sequence[Known]) -> dict[int, list[Known]]:
    """Two questions that were each given an id by their author are never taken to be alike."""
    by_signature = defaultdict(list)
    for each in known if entries else ():
        for signature in {signature for source in each.sources for signature in _signatures(source)}:
            by_signature[signature].append(each)
    alike = {}
    for place, entry in entries.items() if by_signature else ():
        found = {
            other.row.id: other
            for signature in _signatures(entry.revision.source)
            for other in by_signature.get(signature, [])[:MAX_LOOKALIKES]
            if DERIVED_ID.fullmatch(entry.slug) or DERIVED_ID.fullmatch(other.row.slug)
        }
        if found:
            alike[place] = list(found.values())
    return alike


def _signatures(source: Source) -> Iterator[tuple[str, frozenset[str]]]:
    """Two questions share one of these if they have the same prompt, and differ in no more than one option."""
    if prompt := _folded(source.get("prompt", "")):
        options = frozenset(_folded(option["text"]) for option in source.get("options", ()))
        yield prompt, options
        yield from ((prompt, options - {option}) for option in options if len(options) > 1)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))
