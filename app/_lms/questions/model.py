"""Questions as a learning platform holds them. Every text is Markdown."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from pencilml.grader.kinds.boxes import GAP

if TYPE_CHECKING:
    from pencilml.render.figure import Figure


class Window(NamedTuple):
    """The numbers within an absolute tolerance of a value, both ends included."""

    value: float
    tolerance: float
    feedback: str = ""

    def meets(self, other: "Window") -> bool:
        return abs(self.value - other.value) <= self.tolerance + other.tolerance


class Option(NamedTuple):
    letter: str
    caption: str
    answer: str
    """What a student would have typed to give this answer."""
    is_right: bool
    feedback: str = ""

    @property
    def text(self) -> str:
        """A platform's report strips the markup, so the letter in front tells what was chosen."""
        return f"({self.letter})" + f" {self.caption}" * (self.caption != self.letter)


class Box(NamedTuple):
    """One number, a choice among options, or an essay."""

    name: str = ""
    right: tuple[Window, ...] = ()
    wrong: tuple[Window, ...] = ()
    options: tuple[Option, ...] = ()
    power: int = 0
    """The student gives the number times ten to this power."""
    takes_several: bool = False
    """Of its options."""
    is_essay: bool = False


@dataclass(frozen=True)
class Form:
    """How one part is asked."""

    instruction: str
    """Follows the prompt, and overrides what that says about typing."""
    boxes: tuple[Box, ...]
    template: str = GAP
    """The part's answer as it would be typed, with a gap for each box."""
    pivot: int | None = None
    """The entry of a direction that is fixed at 1."""
    columns: int = 0
    """Of a matrix whose boxes are laid out as one."""
    cautions: tuple[str, ...] = ()
    """For the instructor: what this form gives away, or lets pass."""

    def with_texts(self, change: Callable[[str], str]) -> "Form":
        boxes = (
            box._replace(
                wrong=tuple(w._replace(feedback=change(w.feedback)) for w in box.wrong),
                options=tuple(
                    o._replace(caption=change(o.caption), feedback=change(o.feedback))
                    for o in box.options
                ),
            )
            for box in self.boxes
        )
        return replace(self, instruction=change(self.instruction), boxes=tuple(boxes))


class Asked(NamedTuple):
    label: str
    prompt: str
    form: Form
    points: float


@dataclass(frozen=True)
class Item:
    """One question of the platform's."""

    code: str
    name: str
    statement: str
    parts: tuple[Asked, ...]
    figures: Mapping[str, "Figure"]
    solution: str
    solution_figures: Mapping[str, "Figure"]
    rubric: str = ""

    @property
    def is_essay(self) -> bool:
        return self.parts[0].form.boxes[0].is_essay


class Group(NamedTuple):
    """Items of which each student gets one."""

    name: str
    points: float
    items: tuple[Item, ...]
