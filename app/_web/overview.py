"""The pages about the history as a whole."""

from datetime import date
from io import BytesIO
from typing import Literal

from flask import Blueprint, render_template, request, send_file
from werkzeug import Response

from pencilml._web import charts
from pencilml._web.context import context, see

routes = Blueprint("overview", __name__)


@routes.get("/")
def home() -> str:
    tutor, exams = context()
    left = {"unfinished": tutor.unfinished(), "open_problems": tutor.open_problems()}
    return render_template("home.html.j2", progress=tutor.progress(), exams=exams, **left)


@routes.get("/progress")
def progress() -> str:
    tutor = context().tutor
    progress = tutor.progress()
    plots = charts.plots(progress, date.today())
    return render_template("progress.html.j2", progress=progress, plots=plots, path=tutor.path)


@routes.get("/answers.<any(csv, json):format>")
def export(format: Literal["json", "csv"]) -> Response:
    content = BytesIO(context().tutor.export(format))
    return send_file(content, as_attachment=True, download_name=f"pencilml-answers.{format}")


@routes.get("/reset")
def confirm_reset() -> str:
    tutor, done = context().tutor, "done" in request.args
    return render_template(
        "reset.html.j2", path=tutor.path, backup=tutor.latest_backup(), done=done
    )


@routes.post("/reset")
def reset() -> Response:
    context().tutor.reset()
    return see(".confirm_reset", done=1)
