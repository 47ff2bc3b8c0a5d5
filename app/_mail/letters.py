"""What each student is sent."""

from collections.abc import Callable, Iterator, Sequence
from email.errors import HeaderParseError
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from pencilml._quiz import BuiltQuiz, student_of
from pencilml._quiz.folder import FEEDBACK, SHEETS
from pencilml._quiz.identities import EMAIL, faults
from pencilml._quiz.naming import described
from pencilml._tables import Student
from pencilml.generator.errors import PencilMLError
from pencilml.render.source import one_line

MOST_FILE_BYTES = 25_000_000
"""Few mail servers take more."""
TYPES = {"pdf": "application/pdf", "html": "text/html", "md": "text/markdown", "tex": "text/x-tex"}
"""The best for a mailbox first."""
_TEXTS = {
    "link": ("your link", "This link opens your quizzes. It is yours alone, so do not pass it on."),
    "sheet": ("your sheet", "Your own sheet is attached."),
    "feedback": ("your feedback", "Your marks and feedback are attached."),
}


class Letter(NamedTuple):
    student: Student
    what: str
    title: str
    link: str = ""
    file: Path | None = None

    def digest(self) -> str:
        """A new address, link or file makes a new letter. New covering words do not."""
        facts = "\0".join([self.what, self.student.email.casefold(), self.link]).encode()
        return sha256(facts + (self.file.read_bytes() if self.file else b"")).hexdigest()

    def message(self, sender: Address, subject: str | None, words: str | None) -> EmailMessage:
        name, (noun, usual) = one_line(self.student.name), _TEXTS[self.what]
        message = EmailMessage()
        message["From"], message["To"] = sender, Address(name, addr_spec=self.student.email)
        message["Subject"] = one_line(subject or f"{self.title}: {noun}")
        message["Date"], message["Message-ID"] = (
            formatdate(localtime=True),
            make_msgid(domain=sender.domain),
        )
        paragraphs = (
            [f"Hello {name},".replace(" ,", ","), usual] if words is None else [words.strip()]
        )
        message.set_content("\n\n".join(filter(None, [*paragraphs, self.link])) + "\n")
        if self.file:
            main, sub = TYPES[self.file.suffix[1:]].split("/")
            params = {"charset": "utf-8"} if main == "text" else None
            message.add_attachment(
                self.file.read_bytes(), main, sub, filename=self.file.name, params=params
            )
        return message


def with_files(
    built: BuiltQuiz, what: str, format: str | None, note: Callable[[str], None]
) -> Iterator[Letter]:
    """Of the sheets or the feedback, as they were last written."""
    printouts = built.store.printouts
    if what == "sheet":
        folder, known = SHEETS, {key: each.is_current for key, each in printouts.papers().items()}
    else:
        folder, known = (
            FEEDBACK,
            {key: bool(digest) for key, digest in printouts.feedback().items()},
        )
    made, remedy = {own for _, own in known}, "build" if what == "sheet" else "grade"
    format = format or next((each for each in TYPES if each in made), "pdf")
    sittings = [sitting for sitting in built.sittings if sitting.person]
    if format not in made or not all(
        known.get((s.number, format), what != "sheet") for s in sittings
    ):
        raise PencilMLError(
            f"{built.folder / folder} has no {format} files that are up to date. "
            f"Run 'pencilml {remedy}' with --format {format} first."
        )
    for sitting in sittings:
        student, file = student_of(sitting), built.folder / folder / f"{sitting.file}.{format}"
        if not file.is_file():
            note(f"There is no {what} for {described(student)}.")
        elif what == "feedback" and built.can_still_answer(sitting):
            note(
                f"{described(student)} can still answer online, so their feedback, which has the "
                "solutions, waits until they hand in or it closes."
            )
        elif file.stat().st_size > MOST_FILE_BYTES:
            raise PencilMLError(
                f"{file} is past the limit of {MOST_FILE_BYTES:,} bytes for mail. Nothing was "
                "sent. Use smaller images, or another --format."
            )
        elif format in ("md", "tex") and b"figures/" in file.read_bytes():
            raise PencilMLError(f"{file} needs its figures beside it. Send --format pdf or html.")
        else:
            yield Letter(student, what, built.quiz.title, file=file)


def unreachable(students: Sequence[Student]) -> dict[str, str]:
    """By id, why nothing may be mailed. A shared address would give one student another's."""
    found = zip(students, faults(EMAIL, [student.email for student in students]), strict=True)
    reasons = {student.id: fault or _unmailable(student.email) for student, fault in found}
    return {id: reason for id, reason in reasons.items() if reason}


def _unmailable(address: str) -> str:
    try:
        Address(addr_spec=address)
    except (ValueError, IndexError, HeaderParseError):
        return f"'{address}' cannot be mailed to"
    return ""
