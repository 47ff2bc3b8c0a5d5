"""The marking desk: screens over `_grading`, which makes every decision about marks.

`mount` puts it into any Flask site, whose `Host` says which quiz a request is for and who is
marking. `standalone` is the host of `pencilml desk`.

A screen is a GET, built from the store alone. A change is a POST that `static/desk.js` sends, and
whose reply names the next screen and the POST that would undo it.
"""

from flask import Blueprint, Flask

from pencilml._desk import (
    grades,
    marking,
    overview,
    papers,
    readings,
    requests,
    reviewing,
    rubric,
    sorting,
)
from pencilml._desk.routing import Host, Visit, add_routes
from pencilml._serving.look import add_look

__all__ = ["Host", "Visit", "mount"]

_SCREENS = (grades, marking, overview, papers, readings, requests, reviewing, rubric, sorting)
"""Importing them adds their routes."""


def mount(site: Flask, host: Host, prefix: str = "") -> None:
    """The prefix may have variables, as in "/quizzes/<quiz>/desk". The host is called with them.

    The site needs a `secret_key`, for the desk's check against forged forms, and should have
    `_serving.guards.protect`. Link to it with url_for("desk.home", quiz=...).
    """
    add_look(site)
    files = Blueprint("desk_files", __name__, static_folder="static", static_url_path="/desk-files")
    site.register_blueprint(files)
    add_routes(site, host, prefix)
