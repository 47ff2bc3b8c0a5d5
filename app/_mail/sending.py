"""Send letters one by one. Each is noted before it goes, so a second run repeats none."""

import smtplib
from collections.abc import Callable, Iterable
from email.message import EmailMessage

from pencilml._mail.letters import Letter
from pencilml._quiz.naming import described
from pencilml._storage.mail import MailLog
from pencilml.generator.errors import PencilMLError
from pencilml.render.source import one_line


def send(
    letters: Iterable[Letter],
    write: Callable[[Letter], EmailMessage],
    connection: smtplib.SMTP,
    log: MailLog,
    warn: Callable[[str], None],
) -> tuple[int, int]:
    """Returns how many were sent, and how many the server refused."""
    sent = refused = 0
    for letter in letters:
        message, digest, who = write(letter), letter.digest(), described(letter.student)
        try:
            connection.noop()  # A connection that has lapsed must not leave a letter in doubt.
            if not log.claim(digest, letter.student.id, letter.what):
                continue
            connection.send_message(message)
        except smtplib.SMTPRecipientsRefused as error:
            log.forget(digest)
            code, reason = next(iter(error.recipients.values()))
            warn(f"the server refused the address of {who}: {_said(code, reason)}")
            refused += 1
        except smtplib.SMTPResponseException as error:
            log.forget(digest)
            raise _stopped(sent, f"at {who}: {_said(error.smtp_code, error.smtp_error)}") from None
        except OSError as error:
            raise _stopped(sent, f"at {who}: {error}") from None
        else:
            log.confirm(digest)
            sent += 1
    return sent, refused


def _said(code: int, reason: str | bytes) -> str:
    text = reason.decode(errors="replace") if isinstance(reason, bytes) else reason
    return f"{code} {one_line(text)[:200]}"


def _stopped(sent: int, reason: str) -> PencilMLError:
    return PencilMLError(
        f"sent {sent:,}, then the server stopped {reason}. Run the command again for the rest."
    )
