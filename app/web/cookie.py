"""The signed cookie, and the token that shows a form to come from one of our own pages."""

import hashlib
import secrets

from flask import Flask, Request, request, session
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from itsdangerous import BadSignature

from app.errors import Refused

REMEMBERED, LONGEST_HEADER = 4096, 1024


class SignedCookie(SecureCookieSessionInterface):
    digest_method = staticmethod(hashlib.sha256)  # Flask's default is SHA-1

    def __init__(self) -> None:
        self._verified: dict[str, dict[str, object]] = {}

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession:
        """A cookie comes again with every page, and checking its signature costs more than finding its login."""
        if "HTTP_COOKIE" not in request.environ:
            return SecureCookieSession()
        header = request.environ["HTTP_COOKIE"]
        if (content := self._verified.get(header)) is None:
            content = self._verify(app, request)
            # Flashed messages are a list, which a request changes in place.
            if "login" not in content or "_flashes" in content or len(header) > LONGEST_HEADER:
                return SecureCookieSession(content)
            if len(self._verified) >= REMEMBERED:
                self._verified.clear()
            self._verified[header] = content
        return SecureCookieSession(content)

    def _verify(self, app: Flask, request: Request) -> dict[str, object]:
        """The database judges expiry. Flask would check the cookie's age, and drop it when the clock steps back."""
        serializer, value = self.get_signing_serializer(app), request.cookies.get(self.get_cookie_name(app))
        try:
            return dict(serializer.loads(value)) if serializer and value else {}
        except BadSignature:
            return {}


def csrf_token() -> str:
    """It lasts as long as the login, because a study tab stays open for days."""
    if "csrf" not in session:
        session["csrf"] = secrets.token_hex(16)
    return str(session["csrf"])


def require_csrf_token() -> None:
    if request.method in ("GET", "HEAD", "OPTIONS"):
        return
    sent = request.form.get("csrf_token") or request.headers.get("X-CSRFToken", "")
    if "csrf" not in session or not secrets.compare_digest(sent.encode(), csrf_token().encode()):
        raise Refused("This form is from an earlier login. Go back, reload the page and send it again.")
