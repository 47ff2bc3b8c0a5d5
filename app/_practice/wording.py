"""Phrases that both front ends use."""

from pencilml._practice.views import PartView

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
