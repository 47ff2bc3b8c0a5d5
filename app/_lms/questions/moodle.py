"""Moodle XML: a category for each group, and a cloze question for each item."""

import math
from base64 import b64encode
from collections.abc import Sequence
from fractions import Fraction
from html import escape
from xml.etree.ElementTree import Element

from pencilml._lms.questions.model import Asked, Box, Group, Item, Window
from pencilml._lms.questions.pages import Prose, add, decimals, question_html, written, xml_bytes
from pencilml.render.source import one_line

_FILES = "@@PLUGINFILE@@"
_MOST_WEIGHT = 99_999
"""Moodle stores a question's mark with five digits before the point."""


def moodle_xml(title: str, groups: Sequence[Group]) -> bytes:
    quiz = Element("quiz")
    for group in groups:
        # Moodle takes a doubled slash for a plain one, and strips whatever looks like a tag.
        names = (escape(one_line(name), quote=False)[:200] for name in (title, group.name))
        path = "/".join(name.strip("/ ").replace("/", "//") for name in names)
        add(add(quiz, "question", type="category"), "category/text", f"$course$/top/{path}")
        for item in group.items:
            _question(add(quiz, "question", type="cloze"), item)
    return xml_bytes(quiz)


def weights(parts: Sequence[Asked]) -> list[int]:
    """For each part, the weight of each of its gaps: the least whole numbers in proportion."""
    shares = [Fraction(str(part.points)) / len(part.form.boxes) for part in parts]
    unit = Fraction(
        math.gcd(*(share.numerator for share in shares)),
        math.lcm(*(share.denominator for share in shares)),
    )
    total = sum((Fraction(str(part.points)) for part in parts), Fraction())
    if total / unit > _MOST_WEIGHT:
        unit = 2 * total / _MOST_WEIGHT
    return [round(share / unit) for share in shares]


def _question(question: Element, item: Item) -> None:
    weight = dict(zip((part.label for part in item.parts), weights(item.parts), strict=True))
    add(question, "name/text", one_line(item.name))
    prose = Prose(_FILES)
    text = question_html(item, prose, lambda part, box: _gap(weight[part.label], box, prose))
    _field(question, "questiontext", text, prose)
    prose = Prose(_FILES)
    _field(question, "generalfeedback", prose.block(item.solution, item.solution_figures), prose)
    add(question, "penalty", "0.3333333")
    add(question, "hidden", "0")
    add(question, "idnumber", item.code)


def _field(question: Element, name: str, html: str, prose: Prose) -> None:
    field = add(question, name, format="html")
    add(field, "text", html)
    for file, content in prose.files.items():
        add(field, "file", b64encode(content).decode(), name=file, path="/", encoding="base64")


def _gap(weight: int, box: Box, prose: Prose) -> str:
    def alternative(is_right: bool, answer: str, feedback: str) -> str:
        remark = feedback and "#" + _escaped(prose.line(feedback), tilde="&#126;")
        return ("=" if is_right else "%0%") + answer + remark

    if box.options:
        # Radio buttons, since a drop-down list cannot show mathematics. No escape for a tilde in
        # an answer works in every release of Moodle, so it gets the operator that looks alike.
        kind = "MULTICHOICE_V"
        alternatives = [
            alternative(o.is_right, _escaped(prose.line(o.text), "\N{TILDE OPERATOR}"), o.feedback)
            for o in box.options
        ]
    else:
        kind = "NUMERICAL"
        alternatives = [alternative(True, _number(window), "") for window in box.right]
        alternatives += [alternative(False, _number(w), w.feedback) for w in box.wrong]
    return f"{{{weight}:{kind}:{'~'.join(alternatives)}}}"


def _number(window: Window) -> str:
    return ":".join(map(written, decimals(window)))


def _escaped(html: str, tilde: str) -> str:
    # Moodle decodes entities once here, so an escaped < would otherwise open a tag.
    text = html.replace("&", "&amp;").replace("}", r"\}").replace("#", r"\#").replace("~", tilde)
    return text + " " * text.endswith("\\")
