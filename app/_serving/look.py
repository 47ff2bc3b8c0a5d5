"""The style sheets, font and icon of every page, and the filters that typeset a problem's text."""

from collections.abc import Mapping
from typing import Any

from flask import Blueprint, Flask
from jinja2 import StrictUndefined
from markupsafe import Markup

from pencilml.render import to_html
from pencilml.render.figure import Figure

JINJA_OPTIONS: dict[str, Any] = {
    "autoescape": True,
    "undefined": StrictUndefined,
    "trim_blocks": True,
    "lstrip_blocks": True,
}

_files = Blueprint("look", __name__, static_folder="static", static_url_path="/look")


def add_look(site: Flask) -> None:
    """Pages then link to url_for("look.static", filename=...)."""
    if _files.name not in site.blueprints:
        site.register_blueprint(_files)


def prose(markdown: str, figures: Mapping[str, Figure] | None = None) -> Markup:
    """Only for a problem's own text. What a student typed is never Markdown."""
    return Markup(to_html(markdown, figures or {}))


def phrase(markdown: str) -> Markup:
    return Markup(to_html(markdown, {}).removeprefix("<p>").removesuffix("</p>"))


def sentence(text: str) -> str:
    """An error's message, which was worded to follow "Error:"."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].isalpha() else text
