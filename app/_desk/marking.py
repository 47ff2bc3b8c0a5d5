"""Mark one student's part: a written answer in its turn, or any part that is looked at again."""

from collections import Counter
from collections.abc import Iterator, Sequence

from flask import Response, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from pencilml._desk import requests, reviewing
from pencilml._desk.claims import claim, claimed_by_others
from pencilml._desk.display import Next, done, here, piece
from pencilml._desk.questions import address, asked_part, key_in_decimals, way_back
from pencilml._desk.routing import Desk, change, screen
from pencilml._grading.hand_marking import Mark, mark_of, mark_part, rubric_of, version_of
from pencilml._grading.marks import mark_students, score_by_hand
from pencilml._grading.model import out_of
from pencilml._grading.pictures import load_picture, pictures_of
from pencilml._grading.requests import answer_request
from pencilml._grading.work import Part, Work, load_work
from pencilml._quiz.own import WORKING
from pencilml._storage.quiz import Scan
from pencilml._storage.quiz.worklists import WrittenAnswer
from pencilml.generator.errors import PencilMLError

_MOST_COMMENTS = 40
_NOTHING_APPLIES = "none"


@screen("/marks/next")
def next_unmarked(desk: Desk) -> ResponseReturnValue:
    part, after = asked_part(desk), request.args.get("after", 0, type=int)
    answers = _in_turn(desk, part)
    if following := _unmarked_after(desk, part, answers, after):
        return redirect(following)
    # Whoever asks for this part gets an answer, even one that is marked or that another looks at.
    first = None if after else min(answers, key=lambda answer: answer.is_marked, default=None)
    return redirect(address("mark", part, paper=first.sitting) if first else url_for(".home"))


@screen("/marks/<int:paper>")
def mark(desk: Desk, paper: int) -> str:
    book, part, sitting = desk.book, asked_part(desk), desk.sitting(paper)
    work = load_work(book, sitting, problem=part[0])
    label = work.label_of(part) or abort(404)
    key, issued = work.key(part), work.issued[part[0]]
    graded = None if key.is_written else mark_students(book, [sitting])[0].grade
    answers = _in_turn(desk, part) if key.is_written else []
    order = [answer.sitting for answer in answers]
    at = order.index(paper) if paper in order else None
    other = claimed_by_others(desk.visit, part).get(paper)
    claim(desk.visit, part, [paper])
    return desk.page(
        "mark",
        part=part,
        label=label,
        title=desk.title_of(part[0]),
        work=work,
        key=key,
        shown_key="" if key.is_written else key_in_decimals(key),
        view=issued.view,
        solution=issued.solution,
        at_part=issued.keys.index(key),
        pictures=[load_picture(book.folder / path) for path in pictures_of(work, part)],
        pages=_pages_of(work, part),
        is_working=part[1] == WORKING,
        siblings=[p for p in graded.parts if p.problem == part[0]] if graded else [],
        worth=work.worth(book.quiz, part),
        is_voided=part in desk.store.judgements.voided(),
        rubric=rubric_of(book.quiz, work, part),
        mark=mark_of(book.quiz, work, part),
        score=score_by_hand(book.quiz, work, part),
        judgement=work.overrides.get(part),
        version=version_of(book.quiz, work, part),
        comments=_comments(answers),
        total=len(answers),
        waiting=sum(not answer.is_marked for answer in answers),
        previous=order[at - 1] if at else None,
        following=order[at + 1] if at is not None and at + 1 < len(order) else None,
        other=other,
        requests=[r for r in desk.store.requests.of(paper) if (r.problem, r.part) == part],
        item=reviewing.asked_item(desk),
        back=way_back(),
    )


@change("/marks/<int:paper>")
def save_mark(desk: Desk, paper: int) -> Response:
    book, part, sitting, form = desk.book, asked_part(desk), desk.sitting(paper), request.form
    chosen = form.getlist("item")
    items = [item for item in chosen if item != _NOTHING_APPLIES] if chosen else None
    new = Mark(items, form.get("score", ""), form.get("comment", ""))
    replies = {n: form[f"reply-{n}"] for n in form.getlist("request", type=int)}
    with book.writing():
        old, work = mark_part(book, sitting, part, new, form["version"], desk.who)
        for number, reply in replies.items():
            answer_request(book, number, reply, form[f"replied-{number}"], desk.who)
        if "next" in form:
            _check_something_is_said(work, part, old, replies)
    now = mark_of(book.quiz, work, part)
    undo = [("version", version_of(book.quiz, work, part)), *_fields(old)]
    changed = [n for n, reply in replies.items() if reply != form[f"replied-{n}"]]
    for number in changed:
        stored = desk.store.requests.numbered(number)
        undo += [("request", str(number)), (f"reply-{number}", form[f"replied-{number}"])]
        undo.append((f"replied-{number}", (stored and stored.reply) or ""))
    following = _following(desk, part, paper) if "next" in form else here()
    if now == old and not changed:
        return done(following, "Nothing was changed.")
    score = score_by_hand(book.quiz, work, part)
    said = f"{work.label_of(part)} of {desk.name_of(sitting)}"
    if score is not None:
        said += f": {out_of(score, work.worth(book.quiz, part))}"
    elif work.key(part).is_written:
        said += " without a score"
    return done(following, f"Saved {said}{', with the reply' * bool(changed)}.", undo)


def _check_something_is_said(work: Work, part: Part, old: Mark, replies: dict[int, str]) -> None:
    if "requests" in request.args and not all(map(str.strip, replies.values())):
        raise PencilMLError("write a reply to the request.")
    if work.key(part).is_written and old == Mark() and not (part in work.overrides or replies):
        raise PencilMLError("choose what applies, or type a score. 0 gives no marks.")


def _fields(mark: Mark) -> Iterator[tuple[str, str]]:
    yield from [("score", mark.score), ("comment", mark.comment)]
    if mark.items is not None:
        yield from (("item", item) for item in mark.items or [_NOTHING_APPLIES])


def _following(desk: Desk, part: Part, paper: int) -> str | Next:
    if "requests" in request.args:
        return requests.next_open(desk)
    if "review" in request.args:
        return reviewing.after_asked_item(desk)
    if back := way_back():
        return back
    answers = _in_turn(desk, part)
    if not (following := _unmarked_after(desk, part, answers, paper)):
        return url_for(".home")
    count = piece("count", sum(not answer.is_marked for answer in answers), len(answers))
    return Next(following, count + piece("comments", _comments(answers)))


def _in_turn(desk: Desk, part: Part) -> list[WrittenAnswer]:
    """Shuffled for each part, so that no student always meets a tired marker."""
    answers = desk.store.worklists.written_answers(*part)
    return sorted(answers, key=lambda answer: desk.shuffled(part, answer.sitting))


def _unmarked_after(desk: Desk, part: Part, answers: Sequence[WrittenAnswer], paper: int) -> str:
    at = next((at for at, answer in enumerate(answers) if answer.sitting == paper), -1)
    taken = {paper, *claimed_by_others(desk.visit, part)}
    for answer in [*answers[at + 1 :], *answers[: at + 1]]:
        if not answer.is_marked and answer.sitting not in taken:
            claim(desk.visit, part, [answer.sitting])
            return address("mark", part, paper=answer.sitting)
    return ""


def _comments(answers: Sequence[WrittenAnswer]) -> list[str]:
    """Whoever wrote them, the most used first."""
    uses = Counter(answer.comment for answer in answers if answer.comment)
    return [comment for comment, _ in uses.most_common(_MOST_COMMENTS)]


def _pages_of(work: Work, part: Part) -> list[Scan]:
    """Working is spread over all of its problem."""
    parts = [p for p in work.labels.values() if p[0] == part[0]] if part[1] == WORKING else [part]
    found = filter(None, map(work.scanned_part, parts))
    return sorted({scan for scanned in found for scan in scanned.scans}, key=lambda s: s.page)
