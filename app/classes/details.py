"""What a class records about a person. Reading a roster needs this, and no database."""

import unicodedata

DETAILS = ("student_number", "lms_id", "section")
MAX_CELL = 200
JOINERS = "\u200c\u200d"  # invisible, but part of the spelling of Persian and Indic names


def tidy(cell: str) -> str:
    """Without invisible characters, or the `="007"` with which exports protect leading zeros."""
    words = unicodedata.normalize("NFC", cell[:MAX_CELL]).split()
    cell = "".join(sign for sign in " ".join(words) if sign.isprintable() or sign in JOINERS)
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell
