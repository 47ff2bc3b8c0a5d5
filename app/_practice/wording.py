"""Phrases that both front ends use."""

from pencilml._practice.views import PartView, Progress, Stakes
from pencilml.grader import kind_named

COSTS = (
    "The hint costs a quarter of a part's marks and each wrong try costs half, but a right answer "
    "always earns at least a quarter. A part ends when you skip it, see its solution or run out "
    "of tries, or when only one option is left. An answer that cannot be read, or that you have "
    "tried already, costs nothing."
)
TIMED_OUT = "The time ran out, so the exam was handed in as it stood."


def marks(score: float, most: float) -> str:
    if not most:
        return "not scored"
    return f"{round(score, 2):g}/{round(most, 2):g}"


def counted(number: float, noun: str, plural: str = "") -> str:
    return f"{round(number, 2):g} {noun if number == 1 else plural or noun + 's'}"


def worth(part: PartView) -> str:
    return "not scored" if part.is_written else counted(part.marks, "mark")


def at_stake(stakes: Stakes) -> str:
    def earns(marks: float) -> str:
        return f"{round(marks, 2):g}" if marks else "nothing"

    hint = "" if stakes.after_hint is None else f"{earns(stakes.after_hint)} after the hint, "
    later = f"{hint}and {earns(stakes.after_wrong_try)} after a wrong try"
    return f"A right answer earns {counted(stakes.now, 'mark')} now, {later}."


def unanswered(labels: list[str]) -> str:
    verb = "has" if len(labels) == 1 else "have"
    return f"{counted(len(labels), 'part')} {verb} no answer that can be read: {', '.join(labels)}."


def work_done(progress: Progress) -> str:
    parts, days = counted(progress.parts, "part"), counted(progress.days_worked, "day")
    finished = counted(progress.problems, "problem")
    return f"You have worked {parts} on {days}, and finished {finished}."


def form_of(part: PartView) -> str:
    return f"Type {kind_named(part.kind).how_to_type}."
