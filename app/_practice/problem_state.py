"""One stored problem: where the student stands on each part, and what an action does to that."""

from pencilml._catalogue import Catalogue
from pencilml._practice import mistakes, skills
from pencilml._practice.part_state import TRIES, PartState
from pencilml._practice.sessions import Plan
from pencilml._practice.views import Draft, PartView, ProblemView, State, Working
from pencilml._quiz.issued import thaw
from pencilml._quiz.points import Worth
from pencilml._storage.database import Frozen
from pencilml._storage.practice import NotFoundError, Records
from pencilml.generator.keys import Key
from pencilml.generator.marking import PartMark, Shares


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
        self.drafts = {row["part"]: Draft(row["typed"], row["at"]) for row in db.drafts(problem)}

    def draft(self, part: str) -> Draft:
        return self.drafts.get(part, Draft())

    def slot(self, part: str) -> str:
        return f"{self.row['id']} {part} {self.session['started']:.3f}"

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
        part = self.parts[mark.id]
        if mark.id != self.current:
            if not any((e["part"], e["typed"]) == (mark.id, typed) for e in self.events):
                self._record(db, mark.id, "late", now, typed=typed)
        elif mark.status == "incorrect" and part.has_paid_for(mark.read_as):
            self._record_verdict(db, "repeat", mark, typed, now)
        else:
            self.record_answer(db, mark, typed, now)
            if not part.closed and part.tries_left <= 0:
                self._record(db, mark.id, "reveal", now)
            self._settle(db, mark.id, now)

    def record_answer(self, db: Records, mark: PartMark, typed: str, now: float) -> None:
        earlier = self.parts[mark.id].attempts
        made = {mistakes.listed_as(mark.id, a.status, a.mistake, a.feedback) for a in earlier}
        name = mistakes.listed_as(mark.id, mark.status, mark.mistake, mark.feedback)
        # A question from a quiz file has no topic, and cannot be drawn again.
        if name and name not in made and self.row["topic"]:
            told = mark.diagnosis if mark.mistake else mistakes.unnamed_feedback(mark.id)
            db.count_mistake(self.row, mark.id, name, told, now)
        self._record_verdict(db, "answer", mark, typed, now)

    def withdraw_verdicts(self, db: Records) -> None:
        """Of a mock exam's problem that is to be marked again."""
        for name, part in self.parts.items():
            for attempt in part.attempts:
                verdict = attempt.status, attempt.mistake, attempt.feedback
                if listed := mistakes.listed_as(name, *verdict):
                    db.uncount_mistake(self.row["family"], listed)
            self.parts[name] = PartState(part.question, part.marks, part.tries)
        db.delete_verdicts(self.row["id"])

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

    def _record_verdict(
        self, db: Records, action: str, mark: PartMark, typed: str, now: float
    ) -> None:
        names = ("status", "read_as", "mistake", "feedback", "score")
        verdict = {name: getattr(mark, name) for name in names}
        self._record(db, mark.id, action, now, typed=typed, **verdict)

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
        question, score, why_score = part.question, None, ""
        state: State = "open" if question.id == self.current else "waiting"
        if self.mode == "mock":
            state, score = ("marked", part.awarded) if self.finished else ("open", None)
            why_score = part.why_part_marks(Shares(*self.plan.shares).diagnosed)
        elif part.closed:
            state, score = part.closed, part.marks * part.share
            why_score = part.why_not_full_marks()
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
            tries_left=max(part.tries_left, 1) if score is None else 0,
            hint=question.hint if part.has_hint else None,
            solution=self._working(question.id) if is_shown else None,
            draft=self.draft(question.id).typed,
            draft_at=self.draft(question.id).at,
            slot=self.slot(question.id),
            stakes=part.stakes if question.id == self.current else None,
            why_score=why_score,
        )

    def _working(self, part: str) -> Working:
        worked, figures = self.worked[part], self.issued.solution.figures
        own = {name: f for name, f in figures.items() if f"(figure:{name})" in worked.working}
        return Working(f"{worked.working}\n\n{worked.rubric}".strip(), worked.answer, own)
