"""The history as a file, to take to another browser or computer."""

from io import BytesIO

from flask import Blueprint, abort, render_template, request, send_file
from werkzeug import Response

from pencilml._storage.history import MOST_BYTES
from pencilml._web.context import context, see

routes = Blueprint("moving", __name__)


@routes.get("/history")
def page() -> str:
    backup, loaded = context().tutor.latest_backup(), "loaded" in request.args
    return render_template("history.html.j2", backup=backup, loaded=loaded)


@routes.get("/history.sqlite")
def download() -> Response:
    return _as_file(context().tutor.history_file(), "pencilml-history.sqlite")


@routes.get("/backup.sqlite")
def backup() -> Response:
    latest = context().tutor.latest_backup() or abort(404)
    return _as_file(latest.read_bytes(), "pencilml-backup.sqlite")


@routes.post("/history")
def load() -> Response:
    request.max_content_length = MOST_BYTES
    if (request.content_length or 0) > MOST_BYTES:
        abort(400, f"That file is larger than the limit of {MOST_BYTES:,} bytes.")
    if not (file := request.files.get("history")):
        abort(400, "Choose a file first.")
    context().tutor.load_history(file.read(), str(file.filename))
    return see(".page", loaded=1)


def _as_file(content: bytes, name: str) -> Response:
    return send_file(BytesIO(content), "application/vnd.sqlite3", True, name)
