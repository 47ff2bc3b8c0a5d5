"""One student's paper: its marks, its scanned pages, and its feedback as they will see it."""

from flask import Response, abort, jsonify, request, send_from_directory

from pencilml._desk.routing import Desk, screen
from pencilml._grading.feedback import feedback_paper
from pencilml._grading.marks import mark_students
from pencilml._grading.pictures import load_picture, pictures_of
from pencilml._grading.scanned import scanned_paper
from pencilml._quiz import student_of
from pencilml._quiz.folder import SCANS
from pencilml._quiz.naming import described, search_students
from pencilml._serving.guards import DOCUMENT_HEADERS
from pencilml.render import render

_MOST_SUGGESTED = 6
_PAPER = "/papers/<int:paper>"


@screen(_PAPER, needs="names")
def paper(desk: Desk, paper: int) -> str:
    work, grade, _ = mark_students(desk.book, [desk.sitting(paper)])[0]
    crops = {
        part.ids: [load_picture(desk.book.folder / path) for path in pictures_of(work, part.ids)]
        for part in grade.parts
    }
    name = described(student_of(work.sitting))
    return desk.page("paper", name=name, work=work, grade=grade, crops=crops)


@screen(f"{_PAPER}/feedback", needs="names")
def feedback(desk: Desk, paper: int) -> Response:
    (student,) = mark_students(desk.book, [desk.sitting(paper)])
    sheet = render(feedback_paper(desk.book, student.work.sitting, student.grade), "html")
    return Response(sheet.content, mimetype="text/html", headers=DOCUMENT_HEADERS)


@screen(f"{_PAPER}/pages")
def whole_pages(desk: Desk, paper: int) -> str:
    """A part of a screen."""
    scanned = scanned_paper(desk.book, desk.sitting(paper).number)
    hides_cover = desk.hides_names and desk.book.quiz.cover
    scans = [scan for scan in scanned.pages if not (hides_cover and scan.page == 1)]
    return desk.page("whole_pages", scans=scans, missing=scanned.missing)


@screen("/scans/<picture>.jpg")
def picture(desk: Desk, picture: str) -> Response:
    if not picture.replace("-", "").isalnum():
        abort(404)
    folder = (desk.book.folder / SCANS / picture[:2]).absolute()
    response = send_from_directory(folder, f"{picture}.jpg", mimetype="image/jpeg")
    response.headers["Cache-Control"] = "private, max-age=3600"  # It is named after its pixels.
    return response


@screen("/students", needs="names")
def students(desk: Desk) -> Response:
    found = search_students(desk.book.sittings, request.args["text"])
    return jsonify([described(student_of(sitting)) for sitting in found[:_MOST_SUGGESTED]])
