"""A mock exam, and its results."""

import math

from pencilml._practice import Tutor
from pencilml._practice.terminal import display
from pencilml._practice.terminal.console import INDENT, Console, command_in
from pencilml._practice.views import PartView, ProblemView, SessionView
from pencilml._practice.wording import TIMED_OUT, counted, form_of, marks, unanswered, worth
from pencilml._tables.headings import own_spelling
from pencilml.render import ROUNDING_RULE
from pencilml.render.form.fields import shown

_COMMANDS = {
    "Enter": "go on to the next part (or skip)",
    "back": "go to the part before",
    "next": "go to the next problem",
    "go 2b": "go to that problem or part",
    "clear": "rub this part's answer out",
    "show": "print the problem again",
    "review": "list your answers",
    "submit": "hand in, and see your marks",
    "quit": "leave for now, while the clock runs on",
}


class Exam:
    def __init__(self, tutor: Tutor, console: Console, session: SessionView) -> None:
        self.tutor, self.console, self.session = tutor, console, session
        parts = self._parts()
        self.places = [(problem.id, part.id) for problem, part in parts]
        self.labels = [f"{problem.number}{part.letter}" for problem, part in parts]
        self.at = next((i for i, (_, part) in enumerate(parts) if not part.draft), len(parts))
        """The index of the part being answered. After the last comes the review."""
        self.shown: int | None = None
        """The problem whose statement was printed last."""

    def run(self) -> None:
        """Until it is marked. Raises EOFError if the student leaves before that."""
        self._introduce()
        asked = None
        while not self.session.finished:
            if asked != self.at or self.shown is None:
                self._ask()
            asked = self.at
            self._obey()
            self.session = self.tutor.session(self.session.id)
        results(self.tutor, self.console, self.session, worked=False)

    def sum_up(self) -> None:
        self.session = self.tutor.session(self.session.id)
        self.console.line()
        if self.session.finished:
            self.console.say("The exam is over. 'pencilml progress --last-mock' shows your marks.")
            return
        answered = sum(bool(part.draft) for _, part in self._parts())
        self.console.say(
            f"You have answered {answered} of {len(self.places)} parts, and they are saved. The "
            f"clock runs on, with {self._time_left()} left: 'pencilml practice' takes you back. "
            "When time is up, 'pencilml progress --last-mock' shows your marks."
        )

    def _introduce(self) -> None:
        session = self.session
        self.console.heading(f"Mock exam: {session.title}")
        size = f"{counted(len(session.problems), 'problem')}, {session.max:g} marks"
        self.console.say(f"{size}, {self._time_left()} left.")
        if session.instructions:
            self.console.markdown(session.instructions)
        if session.formula_sheet:
            self.console.say("Type formulas for the formula sheet.")
        self.console.say(f"{ROUNDING_RULE} Nothing is marked until you hand in. Commands:")
        self.console.commands(_COMMANDS)

    def _ask(self) -> None:
        if self.at == len(self.places):
            self.shown = 0
            self._review()
            self.console.say("Type submit to hand in, or go and a part, as in: go 1a")
            return
        problem, part = self._current()
        if self.shown != problem.id:
            display.statement(self.console, problem, len(self.session.problems))
            self.shown = problem.id
        display.question(self.console, part)
        saved = f" Your answer so far: {shown(part, part.draft)}" if part.draft else ""
        self.console.say(f"[{worth(part)}]{saved}", INDENT, dim=True)

    def _obey(self) -> None:
        clock = f"[{self._time_left()}]"
        if self.at == len(self.places):
            if not self._command(command_in(self.console.read(f"{clock} end> "))):
                self.console.say("Type submit, go 1a, review, quit or help.", INDENT)
            return
        problem, part = self._current()
        typed = self.console.read_answer(f"{clock} {self.labels[self.at]}> ", part)
        command = command_in(typed, part)
        if not typed.strip() or command == "skip":
            self.at += 1
        elif command == "next":
            self.at = max(i for i, place in enumerate(self.places) if place[0] == problem.id) + 1
        elif not self._command(command):
            self._save(problem, part, "" if command == "clear" else typed)

    def _command(self, command: str) -> bool:
        match command.split():
            case ["quit"]:
                raise EOFError
            case ["submit"]:
                self._submit()
            case ["help"]:
                self.console.commands(_COMMANDS)
            case ["hint" | "solution"]:
                self.console.say("Not in an exam. Solutions come once you submit.", INDENT)
            case ["review"]:
                self._review()
            case ["formulas"]:
                self.console.markdown(self.session.formula_sheet or "There is no formula sheet.")
            case ["show"]:
                self.shown = None
            case ["back"]:
                self.at = max(self.at - 1, 0)
            case ["go" | "goto", *place]:
                self._go("".join(place))
            case _:
                return False
        return True

    def _submit(self) -> None:
        """Piped input holds only answers, so it is not asked."""
        if self.console.is_interactive and (labels := self.tutor.unanswered(self.session.id)):
            self.console.say(unanswered(labels), INDENT, fg="yellow")
            if command_in(self.console.read("Hand in anyway? [y/N] ")) not in ("y", "yes"):
                return
        self.tutor.hand_in(self.session.id)

    def _go(self, place: str) -> None:
        label = own_spelling(f"{place}a" if place.isdigit() else place, self.labels)
        if label in self.labels:
            self.at = self.labels.index(label)
        else:
            self.console.say(
                f"Name a part from {self.labels[0]} to {self.labels[-1]}, as in: go 1a", INDENT
            )

    def _save(self, problem: ProblemView, part: PartView, typed: str) -> None:
        if not self.tutor.save(problem.id, part.id, typed):
            self.console.say("The exam is over, so that answer came too late.", INDENT, fg="yellow")
            return
        reading = self.tutor.read_as(problem.id, part.id, typed)
        if reading.error:
            self.console.say("Saved, but it cannot be read.", INDENT, fg="yellow")
            self.console.say(f"{reading.error} {form_of(part)}", INDENT)
        elif reading.read_as is None:
            self.console.say("Left blank.", INDENT, dim=True)
        else:
            self.console.say(f"Saved (read as {reading.read_as}).", INDENT, dim=True)
            self.at += 1

    def _review(self) -> None:
        self.console.heading("Your answers")
        for label, (_, part) in zip(self.labels, self._parts(), strict=True):
            self.console.say(f"{label}: {shown(part, part.draft) or '(blank)'}", INDENT)

    def _parts(self) -> list[tuple[ProblemView, PartView]]:
        problems = (self.tutor.problem(line.id) for line in self.session.problems)
        return [(problem, part) for problem in problems for part in problem.parts]

    def _current(self) -> tuple[ProblemView, PartView]:
        problem = self.tutor.problem(self.places[self.at][0])
        return problem, problem.part(self.places[self.at][1])

    def _time_left(self) -> str:
        seconds = math.ceil(self.session.seconds_left or 0)
        return f"{seconds} s" if seconds < 120 else f"{round(seconds / 60)} min"


def results(tutor: Tutor, console: Console, session: SessionView, *, worked: bool) -> None:
    """With `worked`, the problems are printed again with their solutions."""
    for line in session.problems:
        problem = tutor.problem(line.id)
        if worked:
            display.statement(console, problem, len(session.problems))
        else:
            console.heading(f"Problem {line.number}: {line.title}")
        for part in problem.parts:
            if worked:
                display.question(console, part)
            _result(console, f"{line.number}{part.letter}", part, worked)
    console.heading(f"{session.title}: {marks(session.score, session.max)}")
    if session.timed_out:
        console.say(TIMED_OUT, INDENT, fg="yellow")
    for line in session.problems:
        console.say(f"{line.number}. {line.title}: {marks(line.score, line.max)}", INDENT)
    if not worked:
        console.line()
        console.say("'pencilml progress --last-mock' shows it again, with worked solutions.")


def _result(console: Console, label: str, part: PartView, worked: bool) -> None:
    score = f"{label}: {marks(part.score or 0, part.marks)}"
    is_blank = not (part.attempts or (part.is_written and part.draft))
    console.say(score + ", left blank" * is_blank, INDENT * worked, bold=True)
    if part.is_written and part.draft:
        console.say(f"You wrote: {part.draft}", INDENT)
    for attempt in part.attempts:
        display.verdict(console, attempt)
    display.why_score(console, part)
    if part.solution and (worked or (part.is_written and part.solution.working)):
        display.solution(console, part.solution)
    elif part.solution and not any(attempt.status == "correct" for attempt in part.attempts):
        display.answer(console, part.solution)
