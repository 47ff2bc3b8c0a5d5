"""From what was typed into a platform's boxes back to the answers of a problem's parts."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from pencilml._lms.numerals import meant
from pencilml._quiz import Issued
from pencilml._quiz.exported import Layout, Source
from pencilml.generator.keys import Key
from pencilml.grader import BoxType, make_kind
from pencilml.grader.kinds.boxes import GAP, fill

UNANSWERED = "-"
_CHOSEN = re.compile(r"\W*([A-Z]+)\)")
_EACH_CHOSEN = re.compile(r"(?:^\W*|;\s*\(|(?<!\\),\()([A-Z]+)\)")
"""Moodle puts semicolons between the options. Canvas puts commas, and escapes any other."""


class Filled(NamedTuple):
    """One exported question, with what was typed in each of its boxes."""

    layout: Layout
    issued: Issued
    """The version that it came from."""
    texts: Sequence[str]


def answers_in(questions: Sequence[Filled]) -> dict[str, str]:
    """By part, from the questions of one problem."""
    answers = {}
    parts: defaultdict[tuple[str, str], dict[int, str]] = defaultdict(dict)
    for layout, issued, texts in questions:
        keys = {key.id: key for key in issued.keys}
        for source, text in zip(layout.sources, texts, strict=True):
            if source.is_essay:
                answers[source.part] = text or UNANSWERED
                continue
            gap = text and (_gap_text(source, keys[source.part], text) or f"? {text}")
            if layout.slots:
                answers[layout.slots[layout.slot][0]] = _answer_from(GAP, {0: gap})
            else:
                parts[source.part, source.template][source.entry] = gap
    for (part, template), gaps in parts.items():
        answers[part] = _answer_from(template, gaps)
    return answers


def _answer_from(template: str, gaps: Mapping[int, str]) -> str:
    """A box that is empty or unreadable shows as ?, so that the answer is listed for review."""
    if not any(gaps.values()):
        return UNANSWERED
    return fill(template, (gaps.get(at) or "?" for at in range(template.count(GAP))))


def _gap_text(source: Source, key: Key, response: str) -> str | None:
    """What goes in the gap. None if the response cannot be what this box took."""
    if key.grader.box is BoxType.TICKS:
        letters = _EACH_CHOSEN.findall(response)
        is_known = letters and set(letters) <= source.options.keys()
        return ", ".join(source.options[letter] for letter in letters) if is_known else None
    if source.options:
        chosen = _CHOSEN.match(response)
        answer = chosen and source.options.get(chosen[1])
        # It is stored in the family's symbols, but will be read in the course's.
        return key.as_typed(answer) if answer else None
    expected = [
        entry * 10.0**source.power
        for value in key.values
        for entry in key.grader.in_gaps(value, source.pivot)[source.entry : source.entry + 1]
    ]
    reader = make_kind("number", unit=key.options.get("unit", ()))
    if (number := meant(response, reader.read, expected)) is None:
        return None
    return f"{float(Decimal(repr(number)).scaleb(-source.power)):.15g}"
