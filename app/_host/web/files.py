"""Scripts, style sheets and the font. They are most of a class's requests, so they skip Flask."""

from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Response, request

_KEPT_SECONDS = 600
"""By a browser."""
_MOST_FILES = 64


class Files:
    """Gives the reply that Flask gave the first time."""

    def __init__(self, site: Flask) -> None:
        self._site = site.wsgi_app
        self._replies: dict[str, tuple[list[tuple[str, str]], bytes]] = {}
        site.after_request(self._remember)

    def __call__(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        reply = self._replies.get(environ["PATH_INFO"])
        if not reply or environ["REQUEST_METHOD"] != "GET" or "HTTP_IF_NONE_MATCH" in environ:
            response: Iterable[bytes] = self._site(environ, start)
            return response
        start("200 OK", list(reply[0]))
        return [reply[1]]

    def _remember(self, response: Response) -> Response:
        if is_static() and response.status_code in (200, 304):
            response.headers["Cache-Control"] = f"public, max-age={_KEPT_SECONDS}"
            if response.status_code == 200 and len(self._replies) < _MOST_FILES:
                response.direct_passthrough = False
                headers = [header for header in response.headers if header[0] != "Date"]
                self._replies[request.path] = headers, response.get_data()
        return response


def is_static() -> bool:
    return (request.endpoint or "").rpartition(".")[2] == "static"
