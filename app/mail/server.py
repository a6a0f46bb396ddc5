"""The mail server that WARPDRILL_SMTP_URL names."""

import smtplib
import ssl
from base64 import b64encode
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from email import policy
from email.message import EmailMessage
from email.utils import formatdate, make_msgid, parseaddr
from urllib.parse import unquote, urlsplit

from werkzeug.urls import iri_to_uri

PORTS = {"smtp": 25, "smtps": 465}
TIMEOUT_SECONDS = 60  # for each step of connecting and logging in
# A server may scan a message before it answers, and one that we give up on may still deliver it (RFC 5321, 4.5.3.2).
MESSAGE_TIMEOUT_SECONDS = 600


class Undeliverable(ValueError):
    """The server will never take this message, though it may take others."""


class Deferred(smtplib.SMTPException):
    """The server may take this message later."""


@dataclass(frozen=True)
class MailServer:
    host: str
    port: int
    sender: str
    tls_at_once: bool = False
    starttls: bool = True  # where the server offers it
    user: str = ""
    password: str = field(default="", repr=False)

    @classmethod
    def from_url(cls, url: str, sender: str) -> "MailServer":
        try:
            parts = urlsplit(url)
            port = parts.port or PORTS[parts.scheme]
            if parts.scheme not in PORTS or not parts.hostname or parts.query not in ("", "starttls=no"):
                raise ValueError
        except (ValueError, KeyError):
            # The setting may hold a password, so the message does not quote it.
            raise ValueError(
                "WARPDRILL_SMTP_URL must look like smtp://USER:PASSWORD@HOST:PORT or smtps://HOST. "
                "Percent-encode any of : / ? # @ in the user or the password."
            ) from None
        if "@" not in parseaddr(sender)[1] or not sender.isprintable():
            raise ValueError(f"WARPDRILL_MAIL_FROM must be an email address, but it is {sender!r}.")
        user, password = unquote(parts.username or ""), unquote(parts.password or "")
        return cls(parts.hostname, port, sender, parts.scheme == "smtps", not parts.query, user, password)

    @contextmanager
    def connect(self) -> Iterator["Courier"]:
        """Every failure to reach the server, here or later, is an OSError."""
        tls = ssl.create_default_context()
        domain = parseaddr(self.sender)[1].rpartition("@")[2].encode("idna").decode()
        smtp = (
            smtplib.SMTP_SSL(self.host, self.port, domain, timeout=TIMEOUT_SECONDS, context=tls)
            if self.tls_at_once
            else smtplib.SMTP(self.host, self.port, domain, timeout=TIMEOUT_SECONDS)
        )
        with closing(smtp):
            smtp.ehlo_or_helo_if_needed()
            if self.starttls and not self.tls_at_once and smtp.has_extn("starttls"):
                smtp.starttls(context=tls)
            if self.user:
                if not isinstance(smtp.sock, ssl.SSLSocket):
                    raise smtplib.SMTPException("The connection is not encrypted, so the password was not sent.")
                _log_in(smtp, self.user, self.password)
            _set_timeout(smtp, MESSAGE_TIMEOUT_SECONDS)
            yield Courier(smtp, self.sender, domain)
            with suppress(OSError):
                _set_timeout(smtp, TIMEOUT_SECONDS)
                smtp.quit()


@dataclass(frozen=True)
class Courier:
    smtp: smtplib.SMTP
    sender: str
    domain: str

    def send(self, address: str, subject: str, text: str, stop_link: str = "") -> None:
        # A header would read something like `a(b)@x` or `a:b@x` as another address.
        if parseaddr(address) != ("", address) or "=?" in address:
            raise Undeliverable("Mail cannot be sent to an address with these characters.")
        message = EmailMessage(policy.default.clone(refold_source="none"))
        message["From"], message["To"], message["Subject"] = self.sender, address, subject.replace("=?", "= ?")
        message["Date"], message["Message-ID"] = formatdate(), make_msgid(domain=self.domain)
        message["Auto-Submitted"] = "auto-generated"
        if stop_link:
            # Set raw, because the library would fold a long link into encoded words, which mail programs cannot use.
            message.set_raw("List-Unsubscribe", f"<{iri_to_uri(stop_link)}>")
            message["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
        # Left to itself, the library would wrap a long link.
        message.set_content(text, cte="7bit" if text.isascii() else "quoted-printable")
        try:
            self.smtp.send_message(message, to_addrs=[address])
        except smtplib.SMTPNotSupportedError:
            raise Undeliverable("The mail server takes only ASCII addresses.") from None
        except smtplib.SMTPRecipientsRefused as refusal:
            raise _failure(*refusal.recipients[address]) from None
        except smtplib.SMTPDataError as refusal:
            raise _failure(refusal.smtp_code, refusal.smtp_error) from None


def unusable(error: OSError) -> str:
    if isinstance(error, smtplib.SMTPResponseException):
        return f"The mail server cannot be used. It answered: {_quoted(error.smtp_code, error.smtp_error)}"
    return f"The mail server cannot be used: {error}"


def _log_in(smtp: smtplib.SMTP, user: str, password: str) -> None:
    if (user + password).isascii():
        smtp.login(user, password)
        return
    # smtplib sends only ASCII, though the standard asks for UTF-8 (RFC 4616).
    smtp.ehlo_or_helo_if_needed()
    has_plain = "PLAIN" in smtp.esmtp_features.get("auth", "").upper().split()
    code, reply = smtp.docmd("AUTH", "PLAIN" if has_plain else "LOGIN")
    for answer in [f"\0{user}\0{password}"] if has_plain else [user, password]:
        if code == 334:
            code, reply = smtp.docmd(b64encode(answer.encode()).decode())
    if code != 235:
        raise smtplib.SMTPAuthenticationError(code, reply)


def _set_timeout(smtp: smtplib.SMTP, seconds: float) -> None:
    if smtp.sock:
        smtp.sock.settimeout(seconds)


def _failure(code: int, reply: bytes | str) -> Undeliverable | Deferred:
    return (Undeliverable if code >= 500 else Deferred)(f"The mail server answered: {_quoted(code, reply)}")


def _quoted(code: int, reply: bytes | str) -> str:
    return f"{code} {reply.decode(errors='replace') if isinstance(reply, bytes) else reply}"
