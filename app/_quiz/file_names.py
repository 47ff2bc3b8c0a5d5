"""Name each student's files, so that every system takes them and tells them apart."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable

_PLAIN = re.compile(r"\w(?:[\w.@+-]*\w)?")
_MOST_NAME_BYTES = 80
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?")


class FileNames:
    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(map(_folded, taken))

    def take(self, identity: str) -> str:
        """The id itself where every system allows that, or else its letters and a short hash."""
        is_plain = _PLAIN.fullmatch(identity) and len(identity.encode()) <= _MOST_NAME_BYTES
        name = identity if is_plain and not _WINDOWS_DEVICE.fullmatch(_folded(identity)) else ""
        letters = "-".join(re.findall(r"\w+", identity))[:30] or "id"
        while not name or _folded(name) in self._taken:
            name = f"{letters}-{hashlib.sha256((identity + name).encode()).hexdigest()[:6]}"
        self._taken.add(_folded(name))
        return name


def _folded(name: str) -> str:
    """Windows and macOS take names that are equal in this form for one file."""
    return unicodedata.normalize("NFKC", name).upper().casefold()
