"""Edit a written part's rubric."""

from collections import Counter

from flask import Response, abort, request

from pencilml._desk.display import done
from pencilml._desk.questions import address, asked_part, way_back
from pencilml._desk.routing import Desk, change, screen
from pencilml._grading.rubrics import TypedItem, as_toml, rubric_version, set_rubric
from pencilml._quiz.own import OwnQuestion


@screen("/rubric")
def rubric(desk: Desk) -> str:
    part = asked_part(desk)
    own = _written(desk, part[0])
    answers = desk.store.worklists.written_answers(*part)
    return desk.page(
        "rubric",
        title=desk.title_of(part[0]),
        items=own.rubric,
        worth=desk.book.quiz.problem(part[0]).written_points,
        uses=Counter(item for answer in answers for item in answer.items),
        version=rubric_version(own.rubric),
        toml="" if own.filed is None else as_toml(own.rubric),
        back=way_back() or address("next_unmarked", part),
    )


@change("/rubric")
def save_rubric(desk: Desk) -> Response:
    part, form = asked_part(desk), request.form
    old = _written(desk, part[0]).rubric
    typed = list(map(TypedItem, *map(form.getlist, TypedItem._fields)))
    set_rubric(desk.book, part[0], typed, form["version"], desk.who)
    new, back = _written(desk, part[0]).rubric, way_back() or address("next_unmarked", part)
    if new == old:
        return done(back, "Nothing was changed.")
    undo = [("version", rubric_version(new))]
    for item in old:
        undo += [("id", item.id), ("points", f"{item.points:g}"), ("text", item.text)]
    return done(back, "Changed the rubric, and so every score that rests on it.", undo)


def _written(desk: Desk, problem: str) -> OwnQuestion:
    return desk.book.quiz.problem(problem).written or abort(404)
