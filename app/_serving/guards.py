"""Keep other web sites away from our pages."""

from pathlib import PurePosixPath
from urllib.parse import urlsplit

from flask import Flask, Response, abort, request

MOST_BYTES = 256 * 1024
_HOSTS = ("127.0.0.1", "localhost")
_HEADERS = {
    # Typeset text carries its layout in style attributes.
    "Content-Security-Policy": "default-src 'self'; style-src-attr 'unsafe-inline'; "
    "img-src 'self' data:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
DOCUMENT_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "font-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
}
"""For a file that holds its own styles and pictures, such as a feedback sheet."""
_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}
"""Python takes a file's type from Windows's registry, where other programs may have changed it."""


def protect(site: Flask) -> None:
    site.config["MAX_CONTENT_LENGTH"] = MOST_BYTES
    site.after_request(_add_headers)


def keep_local(site: Flask) -> None:
    """For a site on loopback, which may have no password."""
    site.before_request(_check_sender)


def is_local(url: str) -> bool:
    return urlsplit(url).hostname in _HOSTS


def _check_sender() -> None:
    # Any other name is a site that has pointed its own name at this machine.
    if request.host.partition(":")[0].lower() not in _HOSTS:
        abort(400, "PencilML answers only at 127.0.0.1 and localhost.")
    own = f"http://{request.host}"
    if request.method == "POST" and request.headers.get("Origin", own) != own:
        abort(403, "That request came from another site, so it was not carried out.")


def _add_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    if (request.endpoint or "").rpartition(".")[2] == "static" and response.status_code < 300:
        response.mimetype = _TYPES.get(PurePosixPath(request.path).suffix, "text/plain")
    # So that the back button shows a page as it stands now.
    response.headers.setdefault("Cache-Control", "no-store")
    return response
