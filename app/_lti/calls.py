"""Every request that this server makes. It goes to the registered platform or nowhere."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from pencilml import __version__
from pencilml._lti.claims import line
from pencilml._lti.platforms import is_at
from pencilml._storage.lti import Platform
from pencilml.generator.errors import PencilMLError

TIMEOUT_SECONDS = 15.0
MOST_BYTES = 10_000_000


class PlatformError(PencilMLError):
    """Trying again will not help."""


class UnavailableError(PlatformError):
    """It may pass, but any other request would meet it too."""

    def __init__(self, message: str, wait: float = 0) -> None:
        super().__init__(message)
        self.wait = wait


class Reply(NamedTuple):
    status: int
    reason: str
    headers: Mapping[str, str]
    """By their names in lower case."""
    body: bytes

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300

    @property
    def complaint(self) -> str:
        text = re.sub(r"<[^<>]*>", " ", self.body[:1000].decode(errors="replace"))
        return line(f"the platform answered {self.status} {self.reason[:60]} {text}")

    def json(self) -> dict[str, Any]:
        if not self.is_success:
            raise UnavailableError(self.complaint)
        try:
            found = json.loads(self.body)
        except (ValueError, RecursionError):
            found = None
        if not isinstance(found, dict):
            raise UnavailableError("the platform's answer is not a JSON object")
        return found


def call(
    platform: Platform, url: str, headers: Mapping[str, str], body: bytes | None = None
) -> Reply:
    """A POST if there is a body. No redirect is followed."""
    if not is_at(platform, url):
        raise PlatformError(
            f"{line(url)} is not at the registered platform, so nothing was sent there. "
            "If it is the platform's, register it again with another --site."
        )
    parts = urlsplit(url)
    kind = HTTPSConnection if parts.scheme == "https" else HTTPConnection
    target = parts._replace(scheme="", netloc="", fragment="", path=parts.path or "/").geturl()
    headers = {"User-Agent": f"PencilML/{__version__}", **headers}  # Canvas insists on it.
    try:
        with closing(kind(parts.netloc, timeout=TIMEOUT_SECONDS)) as connection:
            connection.request("GET" if body is None else "POST", target, body, headers)
            with connection.getresponse() as response:
                named = {n.lower(): ", ".join(response.msg.get_all(n, [])) for n in response.msg}
                return Reply(response.status, response.reason, named, _read(response))
    except (OSError, HTTPException, UnicodeError) as error:
        raise UnavailableError(line(f"{parts.netloc} did not answer: {error}")) from None


def _read(response: HTTPResponse) -> bytes:
    body, deadline = bytearray(), time.monotonic() + TIMEOUT_SECONDS
    while chunk := response.read1(65536):
        body += chunk
        if len(body) > MOST_BYTES:
            raise PlatformError(f"the platform's answer is past the limit of {MOST_BYTES:,} bytes")
        if time.monotonic() > deadline:
            raise TimeoutError("timed out")
    return bytes(body)
