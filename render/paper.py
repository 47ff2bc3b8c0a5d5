"""The document to print: a problem, an exam sheet, its solutions or a student's feedback."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from pencilml.render.layout import Layout, Stamp
from pencilml.render.phrases import ENGLISH, Phrases
from pencilml.render.view import Solution, StudentView

ROUNDING_RULE = ENGLISH["rounding"]


@dataclass(frozen=True)
class Remark:
    """How one answer was marked. Only `feedback` is Markdown; the rest is plain text."""

    typed: str
    read_as: str
    verdict: str
    """A sentence."""
    score: float
    feedback: str = ""


@dataclass(frozen=True)
class PaperProblem:
    view: StudentView
    solution: Solution | None = None
    number: int | None = None
    """With a number, the problem is headed "Problem 1" and its parts are 1a, 1b and so on."""
    remarks: Mapping[str, Remark] = field(default_factory=dict)
    """By part id."""
    efforts: Mapping[str, float] = field(default_factory=dict)
    """By part id, the family's own marks, which size the room for working whatever the points."""
    rooms: Mapping[str, float] = field(default_factory=dict)
    """By part id, millimetres of room that are neither stretched nor squeezed."""


@dataclass(frozen=True)
class Homework:
    """What an HTML sheet writes into the answer file that it saves."""

    FORMAT: ClassVar = "pencilml-answers"
    SCHEMA: ClassVar = 1

    quiz: str
    title: str
    id: str
    name: str
    is_named: bool
    """If not, the id is the paper's, and the student types their own."""
    tokens: Mapping[str, str]
    """By label."""


@dataclass(frozen=True)
class Paper:
    """The instructions and the formula sheet are Markdown. Other strings are plain text."""

    title: str
    subtitle: str = ""
    problems: tuple[PaperProblem, ...] = ()
    instructions: str = ""
    show_ids: bool = False
    student_name: str = ""
    student_id: str = ""
    date: str = ""
    duration: str = ""
    size: Literal["a4", "letter"] = "a4"
    answer_boxes: bool = False
    """Leave room for working, and a box for each answer, wherever no solution is printed."""
    score: float | None = None
    pending: tuple[str, ...] = ()
    """The labels of the parts that the score does not include yet."""
    version: str = ""
    """Which paper of its quiz this is, where the student's id does not tell."""
    has_cover: bool = False
    formula_sheet: str = ""
    room: float = 1
    """A factor on the room for working."""
    stamp: Stamp | None = None
    """With one, a PDF has corner codes."""
    homework: Homework | None = None
    """With this, an HTML sheet takes typed answers."""
    phrases: Phrases = field(default_factory=Phrases)


@dataclass(frozen=True)
class Rendered:
    content: bytes
    attachments: Mapping[str, bytes] = field(default_factory=dict)
    """Files to save beside the content, by name."""
    layout: Layout | None = None
    """Of a PDF with corner codes."""
