"""The connection to a mail server. Beyond this machine, nothing travels unencrypted."""

import smtplib
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from pencilml.generator.errors import PencilMLError

_SUBMISSION, _IMPLICIT_TLS = 587, 465
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_WAIT_SECONDS = 60


class Server(NamedTuple):
    host: str
    port: int

    @classmethod
    def named(cls, text: str) -> "Server":
        """Raises `ValueError` unless it is HOST or HOST:PORT."""
        parts = urlsplit(f"//{text.strip()}")
        if not parts.hostname or parts.username or parts.path:
            raise ValueError("write HOST or HOST:PORT, as in mail.example.org:587")
        return cls(parts.hostname, parts.port or _SUBMISSION)


@contextmanager
def connected(server: Server, login: tuple[str, str] | None) -> Iterator[smtplib.SMTP]:
    connection = None
    try:
        try:
            connection = _opened(server)
            _secure(connection, server)
            if login:
                connection.login(*login)
        except smtplib.SMTPAuthenticationError:
            raise PencilMLError(f"{server.host} did not accept that user and password") from None
        except (OSError, UnicodeError) as error:
            raise PencilMLError(
                f"cannot use the mail server {server.host}:{server.port}: {error}. Check --smtp."
            ) from None
        yield connection
    finally:
        if connection:
            with suppress(OSError):
                connection.quit()
            connection.close()


def _opened(server: Server) -> smtplib.SMTP:
    if server.port == _IMPLICIT_TLS:
        return smtplib.SMTP_SSL(
            *server, timeout=_WAIT_SECONDS, context=ssl.create_default_context()
        )
    return smtplib.SMTP(*server, timeout=_WAIT_SECONDS)


def _secure(connection: smtplib.SMTP, server: Server) -> None:
    connection.ehlo_or_helo_if_needed()
    if server.port == _IMPLICIT_TLS or server.host in _THIS_MACHINE:
        return
    if not connection.has_extn("starttls"):
        raise PencilMLError(f"{server.host} offers no encryption on port {server.port}. Try 465.")
    connection.starttls(context=ssl.create_default_context())
