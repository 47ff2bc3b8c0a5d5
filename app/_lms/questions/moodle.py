"""Moodle XML: a category for each group, and a cloze question or an essay for each item."""

import math
import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from fractions import Fraction
from html import escape
from xml.etree.ElementTree import Element

from pencilml._lms.questions.model import Asked, Box, Group, Item, Window
from pencilml._lms.questions.pages import Prose, add, decimals, question_html, written, xml_bytes
from pencilml.render import to_text
from pencilml.render.figure import Figure
from pencilml.render.source import one_line

_FILES = "@@PLUGINFILE@@"
_MOST_WEIGHT = 99_999
"""Moodle stores a question's mark with five digits before the point."""
_SPACER = "%0%-9.8765432109876e300:0"
"""A box is as wide as its longest answer, and Moodle stores none longer than this wrong one.

Zeros after a key would not do, since Moodle stores each answer as a number.
"""
_EMOTICONS = (
    ":-) :) :-D ;-) :-/ V-. :-P :-p B-) ^-) 8-) :o) :-( :( 8-. :-I :-X 8-o P-| 8-[ xx-P |-. }-] "
    "(grr) (h) (heart) (y) (n) (martin)"
)
"""With "( )", the texts that Moodle's emoticon filter replaces unless a site changes them."""
_EMOTICON = re.compile("|".join(map(re.escape, [*_EMOTICONS.split(), "( )"])))
_LIKE_A_GAP = re.compile(r"\{(?=\d*:[A-Z_]+:|#\d)")
_UNWRAPPED = 10_000


class _MoodleProse(Prose):
    def block(self, markdown: str, figures: Mapping[str, Figure] | None = None) -> str:
        return _without_emoticons(_LIKE_A_GAP.sub("&#123;", super().block(markdown, figures)))


def moodle_xml(title: str, groups: Sequence[Group]) -> bytes:
    quiz = Element("quiz")
    for group in groups:
        # Moodle takes a doubled slash for a plain one, and strips whatever looks like a tag.
        names = (escape(one_line(name), quote=False)[:200] for name in (title, group.name))
        path = "/".join(name.strip("/ ").replace("/", "//") for name in names)
        # With no context such as $course$ in front, it goes to the bank that the teacher chose.
        add(add(quiz, "question", type="category"), "category/text", f"top/{path}")
        for item in group.items:
            question = add(quiz, "question", type="essay" if item.is_essay else "cloze")
            _question(question, item, group.points)
    return xml_bytes(quiz)


def weights(parts: Sequence[Asked]) -> list[int]:
    """For each part, the weight of each of its gaps: the least whole numbers in proportion."""
    if not any(part.points for part in parts):
        return [1] * len(parts)
    shares = [Fraction(str(part.points)) / len(part.form.boxes) for part in parts]
    unit = Fraction(
        math.gcd(*(share.numerator for share in shares)),
        math.lcm(*(share.denominator for share in shares)),
    )
    total = sum((Fraction(str(part.points)) for part in parts), Fraction())
    if total / unit > _MOST_WEIGHT:
        unit = 2 * total / _MOST_WEIGHT
    return [round(share / unit) for share in shares]


def _question(question: Element, item: Item, points: float) -> None:
    weight = dict(zip((part.label for part in item.parts), weights(item.parts), strict=True))
    add(question, "name/text", one_line(item.name))
    prose = _MoodleProse(_FILES)

    def gap(part: Asked, box: Box) -> str:
        return _gap(weight[part.label], box, prose)

    text = question_html(item, prose, None if item.is_essay else gap)
    _field(question, "questiontext", text, prose)
    prose = _MoodleProse(_FILES)
    _field(question, "generalfeedback", prose.block(item.solution, item.solution_figures), prose)
    add(question, "penalty", "0.3333333")
    add(question, "hidden", "0")
    add(question, "idnumber", item.code)
    if item.is_essay:
        add(question, "defaultgrade", f"{points:g}")
        add(question, "responseformat", "plain")  # A report would lose an editor's formatting.
        add(question, "attachments", "0")
        prose = _MoodleProse(_FILES)
        _field(question, "graderinfo", prose.block(f"{item.solution}\n\n{item.rubric}"), prose)


def _field(question: Element, name: str, html: str, prose: Prose) -> None:
    field = add(question, name, format="html")
    add(field, "text", html)
    for file, content in prose.files.items():
        add(field, "file", b64encode(content).decode(), name=file, path="/", encoding="base64")


def _gap(weight: int, box: Box, prose: Prose) -> str:
    # Moodle shares the marks among the right options. All the wrong ones together cancel them.
    wrong = sum(not option.is_right for option in box.options) * box.takes_several
    cost = f"%{-math.ceil(1e7 / wrong) / 1e5:.8g}%" if wrong else "%0%"

    def alternative(is_right: bool, answer: str, feedback: str) -> str:
        remark = feedback and "#" + _escaped(feedback, tilde="&#126;")
        return ("=" if is_right else cost) + answer + remark

    if box.options:
        # Radio buttons, since a drop-down list cannot show mathematics. No escape for a tilde in
        # an answer works in every release of Moodle, so it gets the operator that looks alike.
        kind = "MULTIRESPONSE" if box.takes_several else "MULTICHOICE_V"
        alternatives = [
            alternative(
                o.is_right,
                _escaped(prose.line(o.text), "\N{TILDE OPERATOR}"),
                prose.line(o.feedback),
            )
            for o in box.options
        ]
    else:
        kind = "NUMERICAL"
        alternatives = [alternative(True, _number(window), "") for window in box.right]
        alternatives += [alternative(False, _number(w), _pop_up(w.feedback)) for w in box.wrong]
        alternatives.append(_SPACER)
    return f"{{{weight}:{kind}:{'~'.join(alternatives)}}}"


def _pop_up(markdown: str) -> str:
    """A number's feedback opens in a pop-up, where Moodle typesets no mathematics."""
    lines = filter(None, to_text(markdown, _UNWRAPPED).splitlines())
    return _without_emoticons("<br>".join(escape(line, quote=False) for line in lines))


def _without_emoticons(html: str) -> str:
    """The filter looks at the HTML, so it misses a text that ends in a character reference."""
    # A reference's own semicolon can start another, as in :)-).
    while _EMOTICON.search(html):
        html = _EMOTICON.sub(lambda found: f"{found[0][:-1]}&#{ord(found[0][-1])};", html)
    return html


def _number(window: Window) -> str:
    return ":".join(map(written, decimals(window)))


def _escaped(html: str, tilde: str) -> str:
    # Moodle decodes entities once here, so an escaped < would otherwise open a tag.
    text = html.replace("&", "&amp;").replace("}", r"\}").replace("#", r"\#").replace("~", tilde)
    return text + " " * text.endswith("\\")
