"""A session that goes part by part."""

from pencilml._practice import Tutor
from pencilml._practice.terminal import display
from pencilml._practice.terminal.console import INDENT, Console, command_in
from pencilml._practice.views import PartView, ProblemView, SessionView
from pencilml._practice.wording import COSTS, at_stake, counted, form_of, marks
from pencilml.render import ROUNDING_RULE

_COMMANDS = {
    "hint": "a nudge for this part",
    "solution": "give this part up, and see it worked",
    "skip": "go on to the next part",
    "next": "go on to the next problem",
    "show": "print the problem again",
    "quit": "stop, with everything saved (or Ctrl-C)",
}
_REMINDER = "Type an answer, or hint, solution, skip, next, quit or help."


class Lesson:
    """Its methods raise EOFError when the student stops."""

    def __init__(self, tutor: Tutor, console: Console) -> None:
        self.tutor, self.console = tutor, console
        self.seen: list[int] = []

    def run(self, session: SessionView, *, one_problem: bool = False) -> None:
        if not self.seen:
            self.console.say(f"{ROUNDING_RULE} {COSTS} {_REMINDER}", dim=True)
        while problem := self.tutor.next_problem(session.id):
            self.seen.append(problem.id)
            problem = self._work(problem, session.length)
            self.console.line()
            score = f"Score: {marks(problem.score, problem.max)}"
            is_skipped = all(p.state == "skipped" and not p.score for p in problem.parts)
            self.console.say("Skipped." if is_skipped else score, bold=True)
            if problem.number != session.length:
                self._pause(problem)
            if one_problem:
                return

    def sum_up(self) -> None:
        problems = [self.tutor.problem(problem) for problem in self.seen]
        parts = [p for problem in problems for p in problem.parts if p.score is not None]
        solved = [part for part in parts if part.state == "solved"]
        unaided = sum(part.score == part.marks for part in solved)
        self.console.line()
        if parts:
            done = f"You solved {len(solved)} of {counted(len(parts), 'part')}"
            self.console.say(f"{done}, {unaided} unaided." if solved else f"{done}.", bold=True)
        resume = not all(problem.finished for problem in problems)
        self.console.say(
            "Everything is saved. "
            + "'pencilml practice' picks up here, and " * resume
            + "'pencilml progress' shows how you stand."
        )

    def _work(self, problem: ProblemView, length: int | None) -> ProblemView:
        self._show(problem, length)
        while part := problem.current:
            typed = self.console.read_answer(f"({part.letter})> ", part)
            command = command_in(typed, part)
            if command == "show":
                self._show(problem, length)
                continue
            problem = self._obey(problem, part, command, typed)
            if problem.current and problem.current.id != part.id:
                self._ask(problem.current)
        return problem

    def _obey(self, problem: ProblemView, part: PartView, command: str, typed: str) -> ProblemView:
        match command:
            case "quit":
                raise EOFError
            case "help":
                self.console.say(form_of(part) + " Or type:", INDENT)
                self.console.commands(_COMMANDS)
            case "hint":
                problem = self.tutor.hint(problem.id, part.id)
                self._hint(problem.part(part.id))
            case "solution":
                problem = self.tutor.reveal(problem.id, part.id)
                self._solution(problem.part(part.id))
            case "skip":
                problem = self.tutor.skip(problem.id, part.id)
            case "next":
                problem = self.tutor.leave(problem.id)
            case _:
                problem = self.tutor.answer(problem.id, part.id, typed, part.step)
                self._respond(part, problem.part(part.id), typed)
        return problem

    def _respond(self, before: PartView, part: PartView, typed: str) -> None:
        console = self.console
        if part.state != "open" and (not part.attempts or part.attempts[-1].typed != typed):
            console.say("This part has been finished in another window.", INDENT, fg="yellow")
            return
        if part.step == before.step:
            console.say(_REMINDER, INDENT, dim=True)
            return
        attempt = part.attempts[-1]
        display.verdict(console, attempt)
        display.why_score(console, part)
        if part.state == "revealed":
            self._solution(part)
        elif attempt.free:
            form = form_of(part) if attempt.status == "invalid" else ""
            console.say(f"That cost no try. {form}", INDENT, dim=True)
        elif part.state == "open":
            if before.hint is None:
                self._hint(part)
            left = counted(part.tries_left, "try", "tries")
            offer = "hint or solution" if part.hint is None else "solution"
            console.say(f"Try again ({left} left), or type {offer}.", INDENT, dim=True)
            self._stakes(part)

    def _show(self, problem: ProblemView, length: int | None) -> None:
        display.statement(self.console, problem, length)
        for part in problem.parts:
            if part.state == "open":
                self._ask(part)
            elif part.solution:
                display.question(self.console, part)
                if part.state == "solved":
                    display.verdict(self.console, part.attempts[-1])
                else:
                    display.answer(self.console, part.solution)

    def _ask(self, part: PartView) -> None:
        display.question(self.console, part)
        for attempt in part.attempts:
            if not attempt.free:
                display.verdict(self.console, attempt)
        self._hint(part)
        self._stakes(part)

    def _stakes(self, part: PartView) -> None:
        if part.stakes:
            self.console.say(at_stake(part.stakes), INDENT, dim=True)

    def _hint(self, part: PartView) -> None:
        if part.hint is not None:
            label = f"{INDENT}Hint:"
            self.console.markdown(part.hint, " " * (len(label) + 1), label, fg="blue", bold=True)

    def _solution(self, part: PartView) -> None:
        if part.solution:
            display.solution(self.console, part.solution)

    def _pause(self, problem: ProblemView) -> None:
        """So that the last verdict is not scrolled away. Piped input holds only answers."""
        while self.console.is_interactive:
            prompt = "Enter for the next problem, solution to see this one worked, or quit> "
            command = command_in(self.console.read(prompt))
            if command == "quit":
                raise EOFError
            if command != "solution":
                return
            for part in problem.parts:
                display.question(self.console, part)
                self._solution(part)
            self.console.line()
