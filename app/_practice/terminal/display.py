"""Print the pieces of a problem, for practice and for mock exams alike."""

from pencilml._practice.terminal.console import INDENT, Console
from pencilml._practice.views import Attempt, PartView, ProblemView, Working

_VERDICTS = {
    "correct": ("✓ Correct", "green"),
    "follow-through": ("✓ Follow-through", "yellow"),
    "incorrect": ("✗ Incorrect", "red"),
    "invalid": ("? Cannot be read", "yellow"),
}
_FORMS = {
    "number": "a number or some arithmetic, such as 0.429, 3/7 or ln(2)/3",
    "integer": "a whole number",
    "vector": "the entries in order, such as 1, -2, 0.5",
    "direction": "the entries in order, such as 1, -2",
    "matrix": "the rows with ; between them, such as 1 2; 3 4",
    "set": "the members in any order, such as {2, 5}",
    "choice": "one label",
    "sequence": "the labels in order, with spaces between them",
    "interval": "inequalities or intervals, such as x < -1 or x > 2",
    "formula": "a formula, such as 1/(1 + exp(-x))",
    "boundary": "an equation, such as x1 + 2*x2 - 3 = 0",
}


def marks(score: float, most: float) -> str:
    return f"{round(score, 2):g}/{round(most, 2):g}"


def counted(number: float, noun: str, plural: str = "") -> str:
    return f"{number:g} {noun if number == 1 else plural or noun + 's'}"


def form_of(part: PartView) -> str:
    return f"Type {_FORMS.get(part.kind, 'your answer')}."


def statement(console: Console, problem: ProblemView, length: int | None) -> None:
    place = f"{problem.number} of {length}" if length else problem.number
    console.heading(f"Problem {place}: {problem.title}")
    facts = f"{problem.family}, {problem.level}, {counted(len(problem.parts), 'part')}."
    console.say(f"{facts} {problem.reason}", dim=True)
    console.line()
    console.markdown(problem.statement)


def question(console: Console, part: PartView) -> None:
    console.line()
    label = f"({part.letter})"
    console.markdown(part.prompt, " " * (len(label) + 1), label, bold=True)
    if not all(f"**{name}.**" in part.prompt for name in part.options):
        options = (f"**{name}**{_caption(name, part)}" for name in part.options)
        console.markdown(f"Labels: {'; '.join(options)}", INDENT)


def _caption(name: str, part: PartView) -> str:
    caption = part.options[name]
    return f" for {caption}" if caption and caption != name else ""


def verdict(console: Console, attempt: Attempt) -> None:
    words, colour = _VERDICTS[attempt.status]
    if attempt.free and attempt.read_as is not None:
        words, colour = "? Nearly", "yellow"
    reading = "" if attempt.read_as is None else f" (read as {attempt.read_as})"
    console.say(f"{words}{reading}.", INDENT, fg=colour, bold=True)
    if attempt.status == "invalid":
        console.say(attempt.feedback, INDENT)
    elif attempt.feedback:
        console.markdown(attempt.feedback, INDENT)


def solution(console: Console, working: Working) -> None:
    console.line()
    console.say("Solution", INDENT, fg="blue", bold=True)
    console.markdown(working.working, INDENT)
    console.line()
    answer(console, working)


def answer(console: Console, working: Working) -> None:
    console.markdown(f"Answer: {working.answer}", INDENT)
