"""Scripts, style sheets and the font. A class asks at once, so they are few and skip Flask."""

import re
from base64 import b64encode
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import request

from pencilml._serving import look
from pencilml.render import form

_PREFIX = "/files/"
_OWN = Path(__file__).with_name("static")
_LOOK = Path(look.__file__).with_name("static")


class _File(NamedTuple):
    type: str
    content: bytes


@cache
def _files() -> dict[str, _File]:
    sheets = _LOOK / "site.css", _LOOK / "problem.css", form.STATIC / "boxes.css", _OWN / "host.css"
    boxes, outbox = form.STATIC / "boxes.js", form.STATIC / "outbox.js"
    return {
        "host.css": _File("text/css; charset=utf-8", b"\n".join(map(Path.read_bytes, sheets))),
        "paper.js": _script(boxes, outbox, _OWN / "clock.js", _OWN / "paper.js"),
        "practice.js": _script(boxes, _OWN / "practice.js"),
        "math.woff2": _File("font/woff2", (_LOOK / "math.woff2").read_bytes()),
    }


def _script(*modules: Path) -> _File:
    """Each module keeps a scope of its own, and sees what those before it export."""
    scopes = []
    for text in (module.read_text("utf-8") for module in modules):
        names = ", ".join(re.findall(r"(?m)^export (?:class|const|function) (\w+)", text))
        body = re.sub(r"(?m)^import .*\n|^export ", "", text)
        scopes.append(f"const {{{names}}} = (() => {{\n{body}\nreturn {{{names}}};\n}})();\n")
    return _File("text/javascript; charset=utf-8", "".join(scopes).encode())


@cache
def _edition() -> str:
    """In every address, so that browsers can keep the files until an upgrade changes one."""
    return sha256(b"".join(file.content for file in _files().values())).hexdigest()[:12]


def icon_url() -> str:
    """It is shorter than a request for it."""
    return f"data:image/svg+xml;base64,{b64encode((_LOOK / 'pencil.svg').read_bytes()).decode()}"


def file_url(name: str) -> str:
    return f"{request.script_root}{_PREFIX}{_edition()}/{name}"


def with_files(site: WSGIApplication) -> WSGIApplication:
    def answer(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        path = environ["PATH_INFO"]
        file = _files().get(path.rpartition("/")[2]) if path.startswith(_PREFIX) else None
        if not file or environ["REQUEST_METHOD"] != "GET":
            return site(environ, start)
        headers = {
            "Content-Type": file.type,
            "Content-Length": str(len(file.content)),
            "Cache-Control": "public, max-age=31536000, immutable",
            "X-Content-Type-Options": "nosniff",
        }
        start("200 OK", list(headers.items()))
        return [file.content]

    return answer
