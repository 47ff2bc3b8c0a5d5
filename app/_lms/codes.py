"""The code at the top of an exported question, by which a report tells its version."""

import hmac
import re

from pencilml._quiz.exported import Layout
from pencilml._storage.database import to_json

_LETTERS = "BCDFGHJKMNPQRSTVWXZ23456789"
"""No vowels, so that no code spells a word."""
_CODE_LENGTH = 10
CODE = re.compile(rf"PML-[{_LETTERS}]{{{_CODE_LENGTH}}}")


def code_for(layout: Layout, secret: str, givens: object) -> str:
    """It changes with whatever changes the boxes' meaning, and tells nothing."""
    number = int.from_bytes(
        hmac.digest(secret.encode(), to_json([layout, givens]).encode(), "sha256")
    )
    base = len(_LETTERS)
    return "PML-" + "".join(_LETTERS[number // base**at % base] for at in range(_CODE_LENGTH))
