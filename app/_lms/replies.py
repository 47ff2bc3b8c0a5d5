"""From what was typed into a platform's boxes back to the answers of a problem's parts."""

import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from pencilml._quiz import Issued
from pencilml._quiz.exported import Layout, Source
from pencilml.grader import UnreadableError, make_kind
from pencilml.grader.kinds.boxes import GAP, fill

UNANSWERED = "-"
_CHOSEN = re.compile(r"\W*([A-Z]+)\)")
_LONE_COMMA = re.compile(r"^([-+]?\d+),(\d+)$")


class Filled(NamedTuple):
    """One exported question, with what was typed in each of its boxes."""

    layout: Layout
    issued: Issued
    """The version that it came from."""
    texts: Sequence[str]


def answers_in(questions: Sequence[Filled]) -> dict[str, str]:
    """By part, from the questions of one problem."""
    answers = {}
    parts: defaultdict[str, list[tuple[Source, str]]] = defaultdict(list)
    for layout, _, texts in questions:
        boxes = list(zip(layout.sources, texts, strict=True))
        if layout.slots:
            answers[layout.slots[layout.slot][0]] = _answer_from(GAP, boxes)
        else:
            # Moodle takes a lone comma for a decimal point, even in 1,342.
            for source, text in boxes:
                parts[source.part].append((source, _LONE_COMMA.sub(r"\1.\2", text)))
    for part, boxes in parts.items():
        template, by_entry = boxes[0][0].template, {box[0].entry: box for box in boxes}
        answers[part] = _answer_from(template, [*map(by_entry.get, range(template.count(GAP)))])
    return answers


def _answer_from(template: str, boxes: Sequence[tuple[Source, str] | None]) -> str:
    """A box that is empty or unreadable shows as ?, so that the answer is listed for review."""
    if not any(box and box[1] for box in boxes):
        return UNANSWERED
    texts = ((_gap_text(*box) or f"? {box[1]}".strip()) if box else "?" for box in boxes)
    return fill(template, texts)


def _gap_text(source: Source, response: str) -> str | None:
    """What goes in the gap. None if the response cannot be what this box took."""
    if source.options:
        chosen = _CHOSEN.match(response)
        return source.options.get(chosen[1]) if chosen else None
    try:
        number = make_kind("number").read(response)
    except UnreadableError:
        return None
    return f"{float(Decimal(repr(number)).scaleb(-source.power)):.15g}"
