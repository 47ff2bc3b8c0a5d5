"""Who may sign in, and their private links. A link is signed, so none is stored."""

import hmac
import re
from base64 import b32encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from pencilml._course import Course
from pencilml._host.renames import follow_renames, roll_of
from pencilml._quiz import open_built, student_of
from pencilml._storage.database import to_json
from pencilml._storage.host import Account, HostStore, open_host_store
from pencilml._tables import Student
from pencilml.generator.errors import PencilMLError

PORT = 8643
MOST_URL_CHARACTERS = 500
STORE_NAME = "host.sqlite"
_TOKEN = re.compile(r"([0-9]{1,9})-[a-z2-7]{32}")


class Accounts:
    def __init__(self, store: HostStore) -> None:
        self.store = store

    def signed(self, *facts: object) -> str:
        """160 bits that only this course can make, in letters that survive an e-mail."""
        digest = hmac.digest(self.store.secret.encode(), to_json(facts).encode(), "sha256")
        return b32encode(digest[:20]).decode().lower()

    def student(self, student: Student) -> Account:
        """Added if they are new. For their papers, see `Host.admit`."""
        return self.store.put("student", {student.id: student.name})[0]

    def staff(self, id: str, name: str = "") -> Account:
        """Added if they are new."""
        return self.store.put("staff", {id: name or id})[0]

    def link(self, account: Account, url: str | None = None) -> str:
        """The same every time, until it is revoked. By default, where it was last hosted."""
        url = url or self.store.url() or f"http://127.0.0.1:{PORT}"
        return f"{url}/link/{self._token(account)}"

    def links(self, students: list[Student], url: str | None = None) -> list[str]:
        accounts = self.store.put("student", {student.id: student.name for student in students})
        return [self.link(account, url) for account in accounts]

    def with_token(self, token: str) -> Account | None:
        found = _TOKEN.fullmatch(token)
        account = self.store.account(int(found[1])) if found else None
        return account if account and hmac.compare_digest(token, self._token(account)) else None

    def _token(self, account: Account) -> str:
        signature = self.signed("link", account.role, account.id, account.revocations)
        return f"{account.number}-{signature}"


@contextmanager
def open_accounts(course: Course, note: Callable[[str], None]) -> Iterator[Accounts]:
    rolls = []
    for folder in course.folders.values():
        with open_built(folder, note, checks=False) as quiz:
            rolls.append(roll_of(quiz))
    with open_host_store(course.own_file(STORE_NAME)) as store:
        follow_renames(store, rolls)
        yield Accounts(store)


def students_of(course: Course, note: Callable[[str], None]) -> list[Student]:
    """Everyone who has a paper in some quiz. A version stands for a student where none is named."""
    students: dict[str, Student] = {}
    for folder in course.folders.values():
        with open_built(folder, note) as store:
            sittings = store.sittings.all()
        has_names = any(sitting.person for sitting in sittings)
        for sitting in sittings:
            if sitting.person or not (has_names or sitting.is_unused_spare):
                new = student_of(sitting)
                old = students.get(new.id, new)
                students[new.id] = Student(new.id, new.name or old.name, new.email or old.email)
    return list(students.values())


def read_url(text: str) -> str:
    """The address that students use, without a final slash."""
    if len(text) > MOST_URL_CHARACTERS:
        raise PencilMLError(f"that is past the limit of {MOST_URL_CHARACTERS} characters.")
    try:
        url = urlsplit(text.strip())
        is_plain = re.fullmatch(r"[\w.~/-]*", url.path, re.ASCII) and not url.username
        is_whole = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        is_plain = is_whole = None
    if not (is_plain and is_whole) or url.query or url.fragment or " " in url.netloc:
        raise PencilMLError(
            f"'{text}' is not the address of a site. Write one such as https://example.edu/ml."
        )
    return url.geturl().rstrip("/")
