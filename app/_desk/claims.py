"""Who is looking at what, so that "next" gives several markers different work.

A claim is only a courtesy, and is forgotten when the server stops. The store refuses stale saves.
"""

import time
from collections.abc import Iterable
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from flask import request

from pencilml._desk.routing import Visit

_SECONDS = 300


class _Claim(NamedTuple):
    task: object
    numbers: frozenset[int]
    until: float


_claims: dict[Path, dict[str, _Claim]] = {}
_lock = Lock()


def claim(visit: Visit, task: object, numbers: Iterable[int]) -> None:
    """It replaces this person's last. A screen that is only fetched ahead claims nothing."""
    if request.headers.get("Purpose") == "prefetch":
        return
    new = _Claim(task, frozenset(numbers), time.monotonic() + _SECONDS)
    with _lock:
        _claims.setdefault(visit.folder, {})[visit.who] = new


def claimed_by_others(visit: Visit, task: object) -> dict[int, str]:
    with _lock:
        claims = dict(_claims.get(visit.folder, {}))
    return {
        number: who
        for who, own in claims.items()
        if who != visit.who and own.task == task and own.until > time.monotonic()
        for number in own.numbers
    }
