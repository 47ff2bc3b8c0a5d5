"""One stored problem: where the student stands on each part, and what an action does to that."""

from dataclasses import dataclass, field

from pencilml._catalogue import Catalogue
from pencilml._practice import skills
from pencilml._practice.sessions import Plan
from pencilml._practice.views import Attempt, PartView, ProblemView, State, Working
from pencilml._quiz.issued import thaw
from pencilml._quiz.points import Worth
from pencilml._storage.database import Frozen
from pencilml._storage.practice import NotFoundError, Records, Row
from pencilml.generator.keys import Key
from pencilml.generator.marking import PartMark
from pencilml.grader import BoxType
from pencilml.grader.kinds.closeness import TOO_FEW_DIGITS
from pencilml.render.view import Question

TRIES = 3
_WRONG_TRIES_BEFORE_HINT = 2
_COST_OF_HELP = 0.25
"""The share of a part's marks that the hint costs. A wrong try costs twice that."""


def is_free(status: str, mistake: str | None) -> bool:
    return status == "invalid" or mistake == TOO_FEW_DIGITS.id


@dataclass
class PartState:
    """The student's place on one part."""

    question: Question
    marks: float
    tries: int
    attempts: list[Attempt] = field(default_factory=list)
    asked_for_hint: bool = False
    closed: State | None = None
    awarded: float = 0
    """In a mock exam."""
    partial_share: float = 0
    """The most that a partly right try earned, after the help that came before it."""

    def apply(self, event: Row) -> None:
        match event["action"]:
            case "answer":
                said = [event[name] for name in ("typed", "status", "read_as", "mistake")]
                typed, status, read_as, mistake = said
                free = is_free(status, mistake)
                self.awarded = event["score"] or 0
                attempt = Attempt(
                    typed, status, read_as, mistake, event["feedback"], free, self.awarded
                )
                if attempt.is_partly_right:
                    share = self._after_help * attempt.score / self.marks
                    self.partial_share = max(self.partial_share, share)
                self.attempts.append(attempt)
                if status == "correct":
                    self.closed = "solved"
                elif self.wrong_tries >= self.tries:
                    self.closed = "revealed"
            case "hint":
                self.asked_for_hint = True
            case "reveal":
                self.closed = "revealed"
            case "skip":
                self.closed = "skipped"

    @property
    def wrong_tries(self) -> int:
        return sum(a.status != "correct" and not a.free for a in self.attempts)

    @property
    def has_hint(self) -> bool:
        return self.asked_for_hint or self.wrong_tries >= _WRONG_TRIES_BEFORE_HINT

    @property
    def share(self) -> float:
        choices = len(self.question.options) if self.question.boxes.type is BoxType.TICK else 0
        by_elimination = 0 < choices - 1 <= self.wrong_tries
        if self.closed != "solved" or by_elimination:
            return self.partial_share
        return max(self._after_help, self.partial_share)

    @property
    def _after_help(self) -> float:
        return max(1 - _COST_OF_HELP * (self.has_hint + 2 * self.wrong_tries), _COST_OF_HELP)


class ProblemState:
    """A snapshot, read in one transaction."""

    def __init__(self, db: Records, problem: int, catalogue: Catalogue) -> None:
        self.row = db.problem(problem)
        self.session = db.session(self.row["session"])
        self.mode, self.plan = self.session["mode"], Plan.of(self.session)
        self.finished = self.row["score"] is not None
        frozen = Frozen(*(self.row[name] for name in Frozen._fields))
        self.issued = thaw(frozen, self.plan.resumed_in(catalogue))
        by_part = self.plan.points[self.row["number"] - 1] if self.plan.points else None
        self.points = Worth(self.row["points"], by_part) if self.mode == "mock" else None
        tries = 1 if self.mode in ("diagnostic", "mock") else TRIES
        worth = zip(self.issued.view.questions, self.issued.points(self.points), strict=True)
        self.parts = {question.id: PartState(question, marks, tries) for question, marks in worth}
        self.worked = {part.id: part for part in self.issued.solution.parts}
        self.events = db.events(problem)
        for event in self.events:
            self.parts[event["part"]].apply(event)
        self.drafts = db.drafts(problem)

    @property
    def current(self) -> str | None:
        """The part that takes an answer, a hint and so on. A mock exam has none."""
        unclosed = (name for name, part in self.parts.items() if not part.closed)
        return None if self.mode == "mock" else next(unclosed, None)

    def key(self, part: str) -> Key:
        for key in self.issued.keys:
            if key.id == part:
                return key
        raise NotFoundError(f"problem {self.row['id']} has no part '{part}'")

    def mark(self, part: str, typed: str) -> PartMark:
        """Beside the student's accepted answers, on which this one may rest."""
        solved = {n: p.attempts[-1].typed for n, p in self.parts.items() if p.closed == "solved"}
        marking = self.issued.mark(solved | {self.key(part).id: typed}, partial_credit=True)
        return next(mark for mark in marking.parts if mark.id == part)

    def answer(self, db: Records, mark: PartMark, typed: str, step: int, now: float) -> None:
        if any(typed == attempt.typed for attempt in self.parts[mark.id].attempts[step:]):
            return
        if mark.id == self.current:
            self.record_answer(db, mark, typed, now)
            self._settle(db, mark.id, now)
        elif not any((e["part"], e["typed"]) == (mark.id, typed) for e in self.events):
            self._record(db, mark.id, "late", now, typed=typed)

    def record_answer(self, db: Records, mark: PartMark, typed: str, now: float) -> None:
        made = {attempt.mistake for attempt in self.parts[mark.id].attempts}
        if mark.mistake and mark.mistake not in made and not is_free(mark.status, mark.mistake):
            db.count_mistake(self.row, mark.id, mark.mistake, mark.diagnosis, now)
        names = ("status", "read_as", "mistake", "feedback", "score")
        verdict = {name: getattr(mark, name) for name in names}
        self._record(db, mark.id, "answer", now, typed=typed, **verdict)

    def act(self, db: Records, part: str, action: str, now: float) -> None:
        """A "hint", "reveal" or "skip". Nothing happens unless the part is open."""
        if self.key(part).id == self.current and not (
            action == "hint" and self.parts[part].has_hint
        ):
            self._record(db, part, action, now)
            self._settle(db, part, now)

    def finish(self, db: Records, score: float) -> None:
        db.finish_problem(self.row["id"], score)
        self.finished = True

    def _record(self, db: Records, part: str, action: str, now: float, **said: object) -> None:
        event = db.add_event(problem=self.row["id"], part=part, at=now, action=action, **said)
        self.parts[part].apply(event)

    def _settle(self, db: Records, part: str, now: float) -> None:
        """Bring the running totals up to date."""
        if self.parts[part].closed and self._counts(self.parts[part]):
            skills.note_part(db, self.row, part, self.parts[part].share, now)
        if self.current is not None:
            return
        score = sum(part.marks * part.share for part in self.parts.values())
        self.finish(db, score)
        if tried := sum(part.marks for part in self.parts.values() if self._counts(part)):
            is_whole = all(map(self._counts, self.parts.values()))
            skills.note_problem(db, self.row, score / tried, now, is_whole=is_whole)
        if self.plan.queue is not None and self.row["number"] >= len(self.plan.queue):
            db.end_session(self.session["id"], now)

    def _counts(self, part: PartState) -> bool:
        """A part skipped untried says nothing, except where the point is to find the gaps."""
        return part.closed != "skipped" or part.wrong_tries > 0 or self.mode == "diagnostic"

    def view(self) -> ProblemView:
        row, text = self.row, self.issued.view
        return ProblemView(
            **{name: row[name] for name in ("id", "session", "number", "family", "topic", "level")},
            mode=self.mode,
            title=text.title,
            reason=row["reason"],
            statement=text.statement,
            figures=text.figures,
            parts=tuple(self._part_view(*placed) for placed in enumerate(self.parts.values())),
            finished=self.finished,
        )

    def _part_view(self, index: int, part: PartState) -> PartView:
        question, score = part.question, None
        state: State = "open" if question.id == self.current else "waiting"
        if self.mode == "mock":
            state, score = ("marked", part.awarded) if self.finished else ("open", None)
        elif part.closed:
            state, score = part.closed, part.marks * part.share
        is_shown = self.finished or state in ("solved", "revealed")
        return PartView(
            id=question.id,
            letter=self.issued.view.letters[index],
            prompt=question.prompt,
            kind=question.kind,
            shape=question.shape,
            options=question.options,
            marks=part.marks,
            score=score,
            state=state,
            attempts=tuple(part.attempts),
            tries_left=part.tries - part.wrong_tries if score is None else 0,
            hint=question.hint if part.has_hint else None,
            solution=self._working(question.id) if is_shown else None,
            draft=self.drafts.get(question.id, ""),
        )

    def _working(self, part: str) -> Working:
        worked, figures = self.worked[part], self.issued.solution.figures
        own = {name: f for name, f in figures.items() if f"(figure:{name})" in worked.working}
        return Working(f"{worked.working}\n\n{worked.rubric}".strip(), worked.answer, own)
