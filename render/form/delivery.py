"""The server's side of the messages of `static/outbox.js`, which states the contract."""

from collections.abc import Sequence
from typing import Any, NamedTuple

_LATEST = 1e11
"""In seconds since 1970. Past it, a float no longer tells one edit from the next."""


class Sent(NamedTuple):
    """What one part's boxes held, and when."""

    slot: str
    texts: Sequence[str]
    at: float

    def refused(self, why: str) -> dict[str, Any]:
        return {"slot": self.slot, "at": self.at, "state": "refused", "note": why}


def held(slot: str, texts: Sequence[str], at: float, note: str, is_fault: bool) -> dict[str, Any]:
    """The reply for an answer that the server has stored: the one sent, or a newer one."""
    said = {"note": note, "isFault": is_fault}
    return {"slot": slot, "at": at, "state": "saved", "texts": list(texts), **said}


def read_sent(message: object) -> list[Sent]:
    """From a request's JSON. Raises ValueError unless it is what an outbox sends."""
    match message:
        case {"answers": list(answers)}:
            return list(map(_read_one, answers))
    raise ValueError("the request has no list of answers")


def _read_one(answer: object) -> Sent:
    match answer:
        case {"slot": str(slot), "texts": list(texts), "at": int(at) | float(at)}:
            if 0 <= at < _LATEST and all(isinstance(text, str) for text in texts):
                return Sent(slot, texts, at)
    raise ValueError("each answer needs a slot, its texts and their time")
