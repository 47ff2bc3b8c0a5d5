"""What a part asks for, from its settings and the shape of its value."""

from collections.abc import Callable
from typing import Any

from pencilml._one_file.operations import described
from pencilml._one_file.steps import Step
from pencilml.generator import ask
from pencilml.generator.errors import suggest
from pencilml.generator.values import shape_of
from pencilml.grader import make_kind
from pencilml.render import escape_markdown

MOST_MARKS = 100
_KINDS: dict[str, tuple[Callable[..., ask.Ask] | None, ...]] = {
    "number": (ask.number, ask.vector, ask.matrix),
    "integer": (ask.integer, ask.integers, None),
    "probability": (ask.probability, ask.distribution, None),
    "direction": (None, ask.direction, None),
    "set": (None, ask.set_of, None),
}
"""For a number, a list and a matrix."""
_SAME = {
    "vector": "number",
    "matrix": "number",
    "integers": "integer",
    "distribution": "probability",
}


def marks_of(step: Step) -> int:
    marks = step.table.data.get("marks", 1 if step.formula.labels else 2)
    if not (type(marks) is int and 0 < marks <= MOST_MARKS):
        raise step.table.fault("marks", f"'marks' must be a whole number from 1 to {MOST_MARKS}")
    return marks


def ask_of(step: Step, sample: Any) -> ask.Ask:
    table = step.table
    if labels := step.formula.labels:
        table.allow(("id", step.formula.way, "mistakes", "require", "marks"))
        asked = ask.choice([ask.Option(label, escape_markdown(label)) for label in labels])
    else:
        kind = table.text("kind", '"integer"') if "kind" in table.data else "number"
        if (makers := _KINDS.get(_SAME.get(kind, kind))) is None:
            raise table.fault("kind", f"there is no kind '{kind}'. {suggest(kind, _KINDS)}")
        if (make := makers[len(shape_of(sample))]) is None:
            raise table.fault("kind", f"{described(sample)} is no {kind}. Remove 'kind'.")
        asked = make(**_settings(step))
    try:
        is_exact = make_kind(asked.kind, **asked.grader_options(None)).is_exact
    except (ValueError, TypeError) as error:
        raise table.fault("id", f"the settings of '{step.id}' do not fit. {error}") from None
    if is_exact and asked.absolute:
        raise table.fault("tolerance", "a whole number is marked exactly. Remove 'tolerance'.")
    return asked


def _settings(step: Step) -> dict[str, Any]:
    table = step.table
    settings: dict[str, Any] = {
        key: float(table.number(key)) for key in ("low", "high") if key in table.data
    }
    settings["computed"] = table.flag("computed", default=True)
    settings["unit"] = tuple(table.texts("unit", '"cm"'))
    if "tolerance" in table.data:
        if "%" in str(table.data["tolerance"]) or table.number("tolerance") <= 0:
            raise table.fault(
                "tolerance",
                "'tolerance' must be a distance above 0, such as 0.05. "
                "A percentage is set in the quiz file.",
            )
        settings["absolute"] = float(table.number("tolerance"))
    return settings
