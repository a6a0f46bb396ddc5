"""Dating corrected notes, so that a correction reaches Anki and replaces a student's own changes only once.

Anki takes a note only if it is newer than its own copy, and then replaces its fields and tags. That copy's time moves
on whenever the student edits or marks it, or it becomes a leech.
"""

from collections.abc import Mapping
from dataclasses import replace

from app.anki.deck import Deck, Note

SECONDS_TO_IMPORT = 30 * 24 * 3600  # how long a download may lie before it is imported

# By guid: the revision that was last downloaded, its date in its first download, and its date in later ones.
Delivered = Mapping[str, tuple[int, int, int]]


def date_corrections(deck: Deck, delivered: Delivered) -> tuple[Deck, Delivered]:
    """Returns the deck to write, and what the person will then have been given.

    The first download of a correction is dated after anything that the student can do before importing it. Later ones
    carry the time of that download, so they leave Anki's copy alone unless it has missed the correction.
    """
    now, new = int(deck.made_at.timestamp()), {}

    def dated(note: Note) -> Note:
        if not note.corrected_versions:
            return note
        revision_id, first_date, later_date = delivered.get(note.guid, (0, 0, 0))
        if revision_id == note.revision_id:
            return replace(note, changed_at=later_date)
        # Anki keeps the date of a note that it adds, so each version must also be later than the one before.
        ahead = now + SECONDS_TO_IMPORT + note.corrected_versions
        new[note.guid] = note.revision_id, ahead, max(now, first_date + 1)
        return replace(note, changed_at=ahead)

    return replace(deck, notes=list(map(dated, deck.notes))), {**delivered, **new}
