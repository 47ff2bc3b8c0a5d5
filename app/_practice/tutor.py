"""Everything that a front end can ask for. The package's docstring shows it in use."""

import random
import time
from collections.abc import Callable, Sequence
from dataclasses import astuple, replace
from pathlib import Path
from typing import Literal

from pencilml._catalogue import INSTALLED, Catalogue
from pencilml._practice import choosing, drafts, mock, progress, sessions
from pencilml._practice.problem_state import ProblemState
from pencilml._practice.sessions import Plan, session_view
from pencilml._practice.views import Mode, OpenProblem, ProblemView, Progress, SessionView
from pencilml._quiz import QuizFile, read_quiz
from pencilml._quiz.reading import Reading, reading_of, storable
from pencilml._storage.history import History, usual_path
from pencilml.generator.draws import LEVELS
from pencilml.generator.errors import PencilMLError, suggest
from pencilml.render.form.delivery import Sent


class Tutor:
    def __init__(
        self,
        path: Path | None = None,
        clock: Callable[[], float] = time.time,
        catalogue: Catalogue = INSTALLED,
    ) -> None:
        self._history = History(path or usual_path())
        self._clock = clock
        self._catalogue = catalogue
        self.path = self._history.path

    def start(
        self, names: Sequence[str] = (), *, level: str | None = None, seed: int | None = None
    ) -> SessionView:
        """Problems without end from these families and topics, or from all. `level` fixes it."""
        if level not in (None, *LEVELS):
            raise PencilMLError(f"there is no level '{level}'. {suggest(str(level), LEVELS)}")
        targets = choosing.targets_for(self._catalogue, names)
        if not targets:
            return self._start("adaptive", "Practice", Plan((), seed, level))
        titles = (
            choosing.topic_title(name.removeprefix(choosing.TOPIC))
            if name.startswith(choosing.TOPIC)
            else self._catalogue.find(name).title
            for name in targets
        )
        return self._start("chosen", ", ".join(titles), Plan(targets, seed, level))

    def start_diagnostic(
        self, names: Sequence[str] = (), *, seed: int | None = None
    ) -> SessionView:
        """One or two parts from each topic, with one try at each."""
        targets = choosing.targets_for(self._catalogue, names)
        plan = Plan(targets, seed, queue=choosing.diagnostic_queue(self._catalogue, targets))
        return self._start("diagnostic", "Diagnostic", plan)

    def start_retry(self, names: Sequence[str] = (), *, seed: int | None = None) -> SessionView:
        """A problem each for up to ten mistakes not yet mended, the most frequent first."""
        targets = choosing.targets_for(self._catalogue, names)
        with self._history.reading() as db:
            mistakes = progress.to_retry(db, self._catalogue)
        queue = choosing.retry_queue(self._catalogue, mistakes, targets)
        if not queue:
            raise PencilMLError("there are no mistakes to retry. Practise some more first.")
        return self._start("retry", "Past mistakes", Plan(targets, seed, queue=queue))

    def start_mock(
        self, quiz: str | Path | QuizFile, *, minutes: float | None = None, seed: int | None = None
    ) -> SessionView:
        """The clock starts now. If this quiz is already being sat, that exam is returned."""
        path = quiz.path if isinstance(quiz, QuizFile) else mock.quiz_path(quiz)
        targets = (path.stem if isinstance(quiz, str) else str(path),)
        for session in self.unfinished():
            if (session.mode, session.targets) == ("mock", targets):
                return session
        file = quiz if isinstance(quiz, QuizFile) else read_quiz(path, self._catalogue)
        paper, exam = (
            file.quiz,
            mock.draw_exam(file, random.getrandbits(48) if seed is None else seed),
        )
        minutes = mock.minutes_for(path, paper, exam) if minutes is None else minutes
        if not 0 < minutes <= mock.MOST_MINUTES:
            raise PencilMLError(
                f"a mock exam lasts more than 0 and at most {mock.MOST_MINUTES} minutes"
            )
        with self._history.reading() as db:
            past = progress.to_retry(db, file.catalogue)
        exam = [mock.with_traps(drawn, past, file.catalogue) for drawn in exam]
        queue = [[drawn.frozen.family] for drawn in exam]
        plan = Plan(targets, seed, None, queue, paper.instructions, astuple(paper.shares))
        points = [drawn.points for drawn in exam]
        plan = replace(plan, partial_credit=paper.credits_entries, points=points)
        plan = replace(plan, formula_sheet=paper.formula_sheet).made_from(file.catalogue)
        with self._history.writing() as db:
            now = self._clock()
            started = sessions.add_session(db, "mock", paper.title, plan, now, now + 60 * minutes)
            for number, drawn in enumerate(exam, 1):
                sessions.add_problem(db, started, number, drawn)
            return session_view(db, started, now)

    def unfinished(self) -> list[SessionView]:
        """The mock exams that are running, then the other sessions that were broken off."""
        self._enforce_deadlines()
        with self._history.reading() as db:
            found = [*db.running_mocks(), *db.lessons_broken_off()]
            return [session_view(db, session, self._clock()) for session in found]

    def open_problems(self) -> list[OpenProblem]:
        """Those that were begun first, and of them the latest."""
        with self._history.reading() as db:
            rows = sorted(db.open_problems(), key=lambda row: (-row["is_begun"], -row["id"]))
        return [OpenProblem(row["id"], row["title"], bool(row["is_begun"])) for row in rows]

    def session(self, session: int) -> SessionView:
        self._enforce_deadlines()
        with self._history.reading() as db:
            return session_view(db, session, self._clock())

    def next_problem(self, session: int, after: int = 0) -> ProblemView | None:
        """An unfinished problem later than `after`, or else a new one. None at the end."""
        with self._history.reading() as db:
            row = db.session(session)
            if row["ended"] is not None or row["mode"] == "mock":
                return None
            for left in db.open_problems(session):
                if left["id"] > after and (left["is_begun"] or left["is_last"]):
                    return ProblemState(db, left["id"], self._catalogue).view()
            chooser = choosing.Chooser(db, row, self._clock(), self._catalogue)
        chosen = chooser.draw()
        with self._history.writing() as db:
            db.session(session)
            for past in chooser.obsolete:
                db.mend(past["family"], past["mistake"])
            if chosen is None:
                db.end_session(session, self._clock())
                return None
            last = db.last_problem(session)
            if last and last["number"] >= chosen[0]:  # Another request got here first.
                return ProblemState(db, last["id"], self._catalogue).view()
            return ProblemState(
                db, sessions.add_problem(db, session, *chosen), self._catalogue
            ).view()

    def move_on(self, problem: int) -> ProblemView | None:
        """The problem after this one, which stays open unless its session has an end."""
        state = self._state(problem)
        if state.plan.queue is not None:
            self.leave(problem)
        return self.next_problem(state.session["id"], after=problem)

    def problem(self, problem: int) -> ProblemView:
        self._enforce_deadlines()
        return self._state(problem).view()

    def read_as(self, problem: int, part: str, typed: str) -> Reading:
        state = self._state(problem)
        return reading_of(state.key(part), state.parts[part].question, typed)

    def answer(self, problem: int, part: str, typed: str, step: int) -> ProblemView:
        """`step` is the part's when it was shown. The same text for the same step counts once.

        A blank does nothing. An answer to a part that is not open is kept, but not marked.
        """
        before, typed = self._state(problem), storable(typed)
        mark = before.mark(part, typed)
        if mark.status == "blank":
            return before.view()
        with self._history.writing() as db:
            state = ProblemState(db, problem, self._catalogue)
            if state.current != before.current:
                mark = state.mark(part, typed)
            state.answer(db, mark, typed, step, self._clock())
            return state.view()

    def hint(self, problem: int, part: str) -> ProblemView:
        return self._act(problem, part, "hint")

    def reveal(self, problem: int, part: str) -> ProblemView:
        """Give the part up, and see its solution."""
        return self._act(problem, part, "reveal")

    def skip(self, problem: int, part: str) -> ProblemView:
        """Go on to the next part. This one's solution waits until the problem is finished."""
        return self._act(problem, part, "skip")

    def leave(self, problem: int) -> ProblemView:
        with self._history.writing() as db:
            state = ProblemState(db, problem, self._catalogue)
            while part := state.current:
                state.act(db, part, "skip", self._clock())
            return state.view()

    def save(self, problem: int, part: str, typed: str) -> bool:
        """Keep a mock exam's answer in place of any earlier one. False if it came too late."""
        with self._history.writing() as db:
            state = ProblemState(db, problem, self._catalogue)
            return drafts.save(db, state, part, typed, self._clock())

    def receive(self, answers: Sequence[Sent]) -> list[tuple[int, str] | str]:
        """Save what a browser kept. For each, its problem and part, or why it is refused."""
        with self._history.writing() as db:
            return drafts.receive(db, answers, self._clock(), self._catalogue)

    def unanswered(self, session: int) -> list[str]:
        """The labels of a mock exam's parts that are blank or cannot be read."""
        problems = [self.problem(line.id) for line in self.session(session).problems]
        return [
            f"{problem.number}{part.letter}"
            for problem in problems
            for part in problem.parts
            if not part.draft or self.read_as(problem.id, part.id, part.draft).read_as is None
        ]

    def hand_in(self, session: int) -> SessionView:
        """End a mock exam and mark it."""
        with self._history.writing() as db:
            mock.mark_exam(db, session, self._clock(), self._catalogue)
            return session_view(db, session, self._clock())

    def progress(self) -> Progress:
        self._enforce_deadlines()
        with self._history.reading() as db:
            return progress.progress(db, self._clock(), self._catalogue)

    def export(self, format: Literal["json", "csv"]) -> bytes:
        self._enforce_deadlines()
        with self._history.reading() as db:
            return progress.export(db, format)

    def reset(self) -> Path | None:
        """Forget everything, and return the latest backup. The front end asks the student first."""
        return self._history.reset()

    def latest_backup(self) -> Path | None:
        return self._history.latest_backup()

    def history_file(self) -> bytes:
        return self._history.as_file()

    def load_history(self, content: bytes, name: str) -> None:
        """In place of this one, which is backed up. `name` is the file's, for messages."""
        self._history.load(content, name)

    def _start(self, mode: Mode, title: str, plan: Plan) -> SessionView:
        plan = plan.made_from(self._catalogue)
        with self._history.writing() as db:
            now = self._clock()
            return session_view(db, sessions.add_session(db, mode, title, plan, now), now)

    def _state(self, problem: int) -> ProblemState:
        with self._history.reading() as db:
            return ProblemState(db, problem, self._catalogue)

    def _act(self, problem: int, part: str, action: str) -> ProblemView:
        with self._history.writing() as db:
            state = ProblemState(db, problem, self._catalogue)
            state.act(db, part, action, self._clock())
            return state.view()

    def _enforce_deadlines(self) -> None:
        with self._history.reading() as db:
            overdue = db.running_mocks(due_by=self._clock())[::-1]
        for session in overdue:
            self.hand_in(session)
