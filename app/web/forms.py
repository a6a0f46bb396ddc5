"""Handling submitted forms."""

import re
from contextlib import AbstractContextManager
from datetime import date
from types import TracebackType

from flask import g, message_flashed, request, session

from app.errors import Refused


class submission(AbstractContextManager[bool]):
    """Yields whether the request is a POST, and catches a refusal.

    The view then goes on to render its page again, which shows the reason, keeps what was typed (see `field` in
    forms.html) and gets the refusal's status.
    """

    def __enter__(self) -> bool:
        return request.method == "POST"

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> bool:
        if isinstance(error, Refused):
            g.refusal = error
            withdraw_messages()
        return isinstance(error, Refused)


@message_flashed.connect
def _count_message(_app: object, **_details: object) -> None:
    g.messages_flashed = g.get("messages_flashed", 0) + 1


def withdraw_messages() -> None:
    """A view may say "Saved" inside a write that then fails. Messages from earlier requests stay."""
    if (count := g.pop("messages_flashed", 0)) and "_flashes" in session:
        session["_flashes"] = session["_flashes"][:-count]


def local_path(target: str | None) -> str:
    """`target` if it stays on this site, else the home page."""
    return target if target and re.fullmatch(r"/(?!/)[!-\[\]-~]*", target) else "/"


def date_field(name: str, label: str) -> date:
    try:
        day = date.fromisoformat(request.form.get(name, "").strip())
    except ValueError:
        raise Refused(f"{label} must be a date such as 2027-03-14.") from None
    if not 2000 <= day.year < 2200:
        raise Refused(f"{label} must be between the years 2000 and 2199.")
    return day


def number_field(name: str, label: str, least: int, most: int) -> int:
    value = request.form.get(name, type=int)
    if value is None or not least <= value <= most:
        raise Refused(f"{label} must be a whole number from {least} to {most:,}.")
    return value


def page_number() -> int:
    return min(max(request.args.get("page", 1, type=int), 1), 1_000_000)
