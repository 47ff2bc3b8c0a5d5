"""What a student's pages are given to show. It holds no key or verdict before its time."""

from collections.abc import Mapping, Sequence
from datetime import tzinfo
from pathlib import Path
from typing import NamedTuple

from pencilml._grading.gradebook import Gradebook
from pencilml._grading.marks import Marked
from pencilml._grading.model import Grade, PartGrade
from pencilml._grading.work import Work, load_work
from pencilml._host.boxes import Box, Held, boxes_of, problem_at
from pencilml._host.standing import NoPaperError, ReleasedGrade, Standing, Visit, standing_of
from pencilml._quiz import paper_for
from pencilml._quiz.online import MOST_TRIES
from pencilml._storage.quiz import RegradeRequest
from pencilml.render import Paper


class PartView(NamedTuple):
    slot: str
    label: str
    is_written: bool
    is_open: bool
    why_closed: str
    tries_left: int | None
    """None if there is no limit to speak of."""
    pictures: Sequence[str]
    grade: PartGrade | None

    @property
    def score(self) -> float:
        return self.grade.score if self.grade else 0


class Line(NamedTuple):
    """One quiz on a student's own page."""

    title: str
    standing: Standing
    zone: tzinfo | None
    grade: ReleasedGrade | None


class PaperView(NamedTuple):
    title: str
    standing: Standing
    zone: tzinfo | None
    identity: str
    """Tells this build of the quiz from any other. It is secret."""
    paper: Paper | None = None
    """None until they may see the problems. It has the solutions once the results are out."""
    parts: Sequence[Mapping[str, tuple[PartView, Held]]] = ()
    """For each problem, by a part's id."""
    grade: Grade | None = None
    requests: Mapping[str, Sequence[RegradeRequest]] = {}
    """By label."""
    to_practise: Sequence[int] = ()
    """The numbers of the generated problems in which marks were missed."""
    reissued: Sequence[int] = ()
    """The numbers of the problems that took the place of one that they had answered."""


def line_of(book: Gradebook, visit: Visit) -> Line | None:
    try:
        standing = standing_of(book, visit)
    except NoPaperError:
        return None
    return Line(book.quiz.title, standing, book.zone, standing.released(book))


def paper_view(book: Gradebook, visit: Visit) -> PaperView:
    standing = standing_of(book, visit)
    view = PaperView(book.quiz.title, standing, book.zone, book.secret)
    if not (standing.shows_results or standing.phase in ("working", "over")):
        return view
    if not (standing.shows_results or standing.schedule.started):
        return view
    work, marked = _work_of(book, standing)
    boxes = list(boxes_of(work))
    parts = [
        {b.id: (_part(b, standing, work, marked), b.held()) for b in boxes if b.part[0] == spec.id}
        for spec in book.quiz.problems
    ]
    paper = paper_for(book.quiz, standing.sitting, work.issued, solutions=standing.shows_results)
    grade, reissued = marked and marked.grade, _reissued(book, work)
    view = view._replace(paper=paper, parts=parts, grade=grade, reissued=reissued)
    if not (standing.shows_results and marked):
        return view
    filed = book.store.requests.of(standing.sitting.number)
    requests = {b.label: [r for r in filed if (r.problem, r.part) == b.part] for b in boxes}
    missed = {
        part.problem
        for part in marked.grade.parts
        if part.status not in ("correct", "pending", "marked") and not part.voided
    }
    numbered = enumerate(book.quiz.problems, 1)
    to_practise = [number for number, spec in numbered if spec.id in missed and not spec.question]
    return view._replace(requests=requests, to_practise=to_practise)


def _reissued(book: Gradebook, work: Work) -> list[int]:
    answered = book.store.responses.answered_online_but_withdrawn(work.sitting.number)
    return [number for number, spec in enumerate(book.quiz.problems, 1) if spec.id in answered]


def parts_beside(book: Gradebook, visit: Visit, slot: str) -> tuple[Standing, list[PartView]]:
    """Those of this part's problem, since one answer can change the verdicts on the others."""
    standing = standing_of(book, visit)
    work, marked = _work_of(book, standing, problem_at(book, standing.sitting, slot))
    return standing, [_part(box, standing, work, marked) for box in boxes_of(work)]


def own_picture(book: Gradebook, visit: Visit, name: str) -> Path | None:
    """Within the quiz's folder."""
    standing = standing_of(book, visit)
    work = load_work(book, standing.sitting)
    own = (path for box in boxes_of(work) for path in _pictures(box, standing, work))
    return next((path for path in own if path.name == name), None)


def _work_of(
    book: Gradebook, standing: Standing, problem: str | None = None
) -> tuple[Work, Marked | None]:
    marked = standing.marked(book, problem)
    return marked.work if marked else load_work(book, standing.sitting, None, problem), marked


def _pictures(box: Box, standing: Standing, work: Work) -> list[Path]:
    scanned = standing.shows_results and work.scanned_part(box.part)
    return [*work.photos(box.part), *(scanned.crops if scanned else ())]


def _part(box: Box, standing: Standing, work: Work, marked: Marked | None) -> PartView:
    grade = marked and next(part for part in marked.grade.parts if part.ids == box.part)
    is_working = standing.phase == "working"
    is_right = grade and grade.status == "correct" and not grade.last_try
    why_closed = box.why_closed(standing.now, standing.now) if is_working and not is_right else ""
    has_limit = standing.shows_verdicts and standing.schedule.tries < MOST_TRIES
    return PartView(
        box.slot,
        box.label,
        box.key.is_written,
        is_open=is_working and not (is_right or why_closed),
        why_closed=why_closed,
        tries_left=box.tries_left if has_limit else None,
        pictures=[path.name for path in _pictures(box, standing, work)],
        grade=grade,
    )
