"""The desk's templates, which take no settings from the site that it is mounted in."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from flask import Response, abort, g, jsonify, request, url_for
from flask_wtf.csrf import generate_csrf
from jinja2 import Environment, FileSystemLoader

from pencilml._grading.model import counted, marks_text, out_of
from pencilml._serving.look import JINJA_OPTIONS, phrase, prose

_NUMBERS = re.compile(r"[0-9]{1,9}(-[0-9]{1,9})*")

Fields = Iterable[tuple[str, object]]


class Next(NamedTuple):
    """The screen that a change leads to."""

    url: str
    fresh: str = ""
    """If a copy that was fetched before the change will do: the elements to replace in it."""


@cache
def templates() -> Environment:
    loader = FileSystemLoader(Path(__file__).with_name("pages"))
    jinja = Environment(loader=loader, auto_reload=False, **JINJA_OPTIONS)
    jinja.filters.update(prose=prose, phrase=phrase, counted=counted, marks=marks_text)
    jinja.filters["when"] = lambda time: f"{time[:10]} {time[11:16]} UTC"
    jinja.globals.update(url_for=url_for, csrf_token=generate_csrf, out_of=out_of, g=g)
    jinja.globals.update(request=request, here=here)
    return jinja


def page(name: str, /, **values: Any) -> str:
    return templates().get_template(f"{name}.html.j2").render(values)


def piece(name: str, *values: object) -> str:
    return str(getattr(templates().get_template("_pieces.html.j2").module, name)(*values))


def done(
    next_screen: str | Next, said: str, undo: Fields = (), undo_at: str = "", **more: str
) -> Response:
    """The reply to a change. `undo` is a form for the same address, unless another is given."""
    url, fresh = Next(next_screen) if isinstance(next_screen, str) else next_screen
    fields = [[name, str(value)] for name, value in undo]
    way_back = {"action": undo_at or here(), "fields": fields} if fields else None
    return jsonify(next=url, fresh=fresh, said=said, undo=way_back, **more)


def here() -> str:
    """Without the scheme and the host, which a proxy may hide."""
    return request.script_root + request.full_path


def numbers_in(text: str) -> list[int]:
    """As addresses and forms list them: 3-14-15."""
    return list(map(int, text.split("-"))) if _NUMBERS.fullmatch(text) else abort(404)
