"""A problem's finished text: what a student sees, and apart from it, the solution.

Every text is Markdown with TeX between dollars. A figure is a paragraph `![alt](figure:NAME)`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from string import ascii_lowercase
from typing import TYPE_CHECKING

from pencilml.grader import Boxes, kind_named

if TYPE_CHECKING:
    from pencilml.render.figure import Figure


@dataclass(frozen=True)
class Question:
    """One asked part, without its key."""

    id: str
    prompt: str
    hint: str
    kind: str
    marks: float
    shape: tuple[int, ...]
    """Of its boxes."""
    options: Mapping[str, str]
    """For an answer made of labels, each one's caption."""
    room: float | None = None
    """Millimetres to write or work in. None leaves that to the paper."""
    letter: str | None = None
    """What follows the problem's number in its label. None is the letter of its position, and ""
    is for a question that is a whole problem, whose text is then the statement."""

    @property
    def boxes(self) -> Boxes:
        return Boxes(kind_named(self.kind).box, self.shape)

    def is_picked(self, typed: str) -> bool:
        """Whether this is what ticks or pickers send: the options' ids, which no paper shows."""
        return any(set(typed.split(mark)) <= set(self.options) for mark in (", ", " "))


@dataclass(frozen=True)
class StudentView:
    """All that a student's sheet may be built from. It holds no keys."""

    title: str
    statement: str
    questions: tuple[Question, ...]
    figures: Mapping[str, "Figure"]

    @property
    def letters(self) -> list[str]:
        """Of its questions."""
        placed = enumerate(self.questions)
        return [part_letter(at) if q.letter is None else q.letter for at, q in placed]


@dataclass(frozen=True)
class WorkedPart:
    """The model answer to one part, with the working steps that lead up to it."""

    id: str
    working: str
    answer: str
    """Empty for a written part, whose model answer is its working."""
    rubric: str = ""
    """For whoever marks a written part. Feedback sheets leave it out."""


@dataclass(frozen=True)
class Solution:
    parts: tuple[WorkedPart, ...]
    figures: Mapping[str, "Figure"]

    def working_up_to(self, at: int) -> str:
        """A part's working leans on that of the parts before it."""
        return "\n\n".join(part.working for part in self.parts[: at + 1])


@cache
def part_letter(index: int) -> str:
    """The letter of a problem's part, counting from 0: a, b, ..., z, aa, ab and so on."""
    rounds, letter = divmod(index, len(ascii_lowercase))
    return (part_letter(rounds - 1) if rounds else "") + ascii_lowercase[letter]
