"""Print the pieces of a problem, for practice and for mock exams alike."""

from pencilml._practice.terminal.console import INDENT, Console
from pencilml._practice.views import Attempt, PartView, ProblemView, Working
from pencilml._practice.wording import counted

_VERDICTS = {
    "correct": ("✓ Correct", "green"),
    "follow-through": ("✓ Follow-through", "yellow"),
    "incorrect": ("✗ Incorrect", "red"),
    "invalid": ("? Cannot be read", "yellow"),
}


def statement(console: Console, problem: ProblemView, length: int | None) -> None:
    place = f"{problem.number} of {length}" if length else problem.number
    console.heading(f"Problem {place}: {problem.title}")
    facts = f"{problem.family}, {problem.level}, {counted(len(problem.parts), 'part')}."
    if problem.topic:
        console.say(f"{facts} {problem.reason}", dim=True)
    console.line()
    console.markdown(problem.statement)


def question(console: Console, part: PartView) -> None:
    console.line()
    label = part.letter and f"({part.letter})"
    console.markdown(part.prompt, " " * (len(label) + 1) if label else INDENT, label, bold=True)
    if not all(f"**{name}.**" in part.prompt for name in part.options):
        options = (f"**{name}**{_caption(name, part)}" for name in part.options)
        console.markdown(f"Labels: {'; '.join(options)}", INDENT)


def _caption(name: str, part: PartView) -> str:
    caption = part.options[name]
    return f" for {caption}" if caption and caption != name else ""


def verdict(console: Console, attempt: Attempt) -> None:
    words, colour = _VERDICTS[attempt.status]
    if attempt.is_repeat:
        words, colour = "? Tried already", "yellow"
    elif attempt.free and attempt.read_as is not None:
        words, colour = "? Nearly", "yellow"
    elif attempt.is_partly_right:
        words, colour = "✗ Partly right", "yellow"
    reading = "" if attempt.read_as is None else f" (read as {attempt.read_as})"
    console.say(f"{words}{reading}.", INDENT, fg=colour, bold=True)
    if attempt.status == "invalid":
        console.say(attempt.feedback, INDENT)
    elif attempt.feedback:
        console.markdown(attempt.feedback, INDENT)


def why_score(console: Console, part: PartView) -> None:
    if part.why_score:
        console.say(part.why_score, INDENT, dim=True)


def solution(console: Console, working: Working) -> None:
    console.line()
    console.say("Solution", INDENT, fg="blue", bold=True)
    console.markdown(working.working, INDENT)
    console.line()
    answer(console, working)


def answer(console: Console, working: Working) -> None:
    if working.answer:
        console.markdown(f"Answer: {working.answer}", INDENT)
