"""Arrange a problem's versions into the groups that a platform draws questions from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from pencilml._lms.codes import code_for
from pencilml._lms.questions.entries import magnified
from pencilml._lms.questions.forms import ESSAY
from pencilml._lms.questions.model import Asked, Box, Form, Group, Item
from pencilml._quiz import Issued, ProblemSpec, Quiz
from pencilml._quiz.exported import Layout, Source
from pencilml._quiz.own_issued import with_working
from pencilml._quiz.points import spread
from pencilml.render import escape_markdown, part_letter
from pencilml.render.view import WorkedPart


class Version(NamedTuple):
    id: str
    issued: Issued
    forms: Sequence[Form]


class Arranger:
    """Collects the groups of a quiz, and the layout of each item by its code."""

    def __init__(self, secret: str, quiz: Quiz) -> None:
        self.secret, self._worth = secret, quiz.worth
        self.groups: list[Group] = []
        self.layouts: dict[str, Layout] = {}

    def moodle(self, number: int, spec: ProblemSpec, versions: Sequence[Version]) -> None:
        """One group, in which a version is one question."""
        items = tuple(self._whole(spec, version) for version in versions)
        points = round(sum(versions[0].issued.points(self._worth(spec))), 2)
        self.groups.append(Group(f"{number}. {spec.id}", points, items))

    def canvas(self, number: int, spec: ProblemSpec, versions: Sequence[Version]) -> None:
        """Canvas has one box to a question, and draws from each group by itself."""
        versions = [v._replace(forms=list(map(_for_canvas, v.forms))) for v in versions]
        if all(_draw(version) == _draw(versions[0]) for version in versions):
            self._every_entry(number, spec, versions[0])
        else:
            self._one_entry_a_part(number, spec, versions)

    def own(self, number: int, spec: ProblemSpec, versions: Sequence[Version]) -> None:
        """A question from the quiz file, once for each order of its options."""
        distinct = {repr(version.issued.givens): version for version in reversed(versions)}
        items = tuple(self._whole(spec, version) for version in reversed(distinct.values()))
        self.groups.append(Group(f"{number}. {spec.id}", spec.points or 0, items))

    def working(self, number: int, spec: ProblemSpec, version: Version) -> None:
        """An essay of its own, since no question of a platform's holds both numbers and one."""
        issued = with_working(version.issued, spec)
        question, worked = issued.view.questions[-1], issued.solution.parts[-1]
        layout = Layout(version.id, spec.id, tuple(_sources_of(question.id, ESSAY)))
        code = code_for(layout, self.secret, question.prompt)
        self.layouts[code] = layout
        about = f"Problem {number}" + f". {issued.view.title}" * (len(spec.families) == 1)
        asked = (Asked("", question.prompt, ESSAY, question.marks),)
        name = f"{spec.id} {question.id}"
        item = Item(
            code,
            name,
            f"**{escape_markdown(about)}**",
            asked,
            {},
            worked.working,
            {},
            worked.rubric,
        )
        self.groups.append(Group(f"{number}{issued.letters[-1]}. {name}", question.marks, (item,)))

    def _whole(self, spec: ProblemSpec, version: Version) -> Item:
        issued = version.issued
        rows = list(
            zip(issued.view.questions, version.forms, issued.points(self._worth(spec)), strict=True)
        )
        lettered = zip(issued.letters, rows, strict=True)
        parts = [Asked(letter, q.prompt, form, p) for letter, (q, form, p) in lettered]
        sources = (source for q, form, _ in rows for source in _sources_of(q.id, form))
        solution = "\n\n".join(
            _worked(part.label, worked)
            for part, worked in zip(parts, issued.solution.parts, strict=True)
        )
        layout = Layout(version.id, spec.id, tuple(sources))
        return self._item(layout, f"{spec.id} {version.id}", issued, parts, solution)

    def _every_entry(self, number: int, spec: ProblemSpec, version: Version) -> None:
        """With one draw, further entries cost a student no further work."""
        for at, points in enumerate(version.issued.points(self._worth(spec))):
            boxes = version.forms[at].boxes
            shares = spread(points, (1,) * len(boxes))
            for box, share, item in zip(
                boxes, shares, self._singles(spec, version, at), strict=True
            ):
                name = " ".join(filter(None, [f"{number}{part_letter(at)}.", spec.id, box.name]))
                self.groups.append(Group(name, share, (item,)))

    def _one_entry_a_part(
        self, number: int, spec: ProblemSpec, versions: Sequence[Version]
    ) -> None:
        """Each question has new givens, so a group for every entry would multiply the work."""
        slots = _slots(versions)
        for slot, points in enumerate(self._worth(spec).shared(slots)):
            items = (
                item
                for version in versions
                for at in range(len(version.forms))
                if at * len(slots) // len(version.forms) == slot
                for item in self._singles(spec, version, at, slots, slot)
            )
            self.groups.append(
                Group(f"{number}{part_letter(slot)}. {spec.id}", points, tuple(items))
            )

    def _singles(
        self,
        spec: ProblemSpec,
        version: Version,
        at: int,
        slots: tuple[tuple[str, float], ...] = (),
        slot: int = 0,
    ) -> Iterator[Item]:
        """A question for each box of one part."""
        issued, form = version.issued, version.forms[at]
        question = issued.view.questions[at]
        for box, source in zip(form.boxes, _sources_of(question.id, form), strict=True):
            alone = replace(form, boxes=(box,), instruction=_instruction(form, box))
            name = " ".join(filter(None, [spec.id, version.id, question.id, box.name]))
            layout = Layout(version.id, spec.id, (source,), slots, slot)
            worked = issued.solution
            solution = f"{worked.working_up_to(at)}\n\n**Answer:** {worked.parts[at].answer}"
            yield self._item(layout, name, issued, [Asked("", question.prompt, alone, 1)], solution)

    def _item(
        self, layout: Layout, name: str, issued: Issued, parts: Sequence[Asked], solution: str
    ) -> Item:
        code = code_for(
            layout, self.secret, [issued.givens, [part.form.instruction for part in parts]]
        )
        self.layouts[code] = layout
        view, figures = issued.view, issued.solution.figures
        rubric = "".join(part.rubric for part in issued.solution.parts)
        return Item(
            code, name, view.statement, tuple(parts), view.figures, solution, figures, rubric
        )


def _worked(letter: str, part: WorkedPart) -> str:
    heading, answer = (
        letter and f"**Part ({letter})**",
        part.answer and f"**Answer:** {part.answer}",
    )
    return "\n\n".join(filter(None, [heading, part.working, answer]))


def _sources_of(part: str, form: Form) -> list[Source]:
    scaled = "" if form.pivot is None else f", scaled so that entry {form.pivot + 1} is 1"
    order = ", counted from the smallest" * form.template.startswith("{")
    return [
        Source(
            part,
            form.template,
            form.pivot,
            entry,
            box.power,
            {option.letter: option.answer for option in box.options},
            box.name and f"Only **{box.name}** was asked{scaled}{order}.",
        )
        for entry, box in enumerate(form.boxes)
    ]


def _draw(version: Version) -> object:
    return version.issued.family, version.issued.givens


def _for_canvas(form: Form) -> Form:
    return replace(form, boxes=tuple(magnified(box)._replace(wrong=()) for box in form.boxes))


def _slots(versions: Sequence[Version]) -> tuple[tuple[str, float], ...]:
    """The parts, if all versions agree. Otherwise equal shares, as many as the fewest."""
    parts = [tuple((key.id, key.marks) for key in version.issued.keys) for version in versions]
    if len(set(parts)) == 1:
        return parts[0]
    shares = spread(sum(marks for _, marks in parts[0]), (1,) * min(map(len, parts)))
    return tuple((f"question_{at}", marks) for at, marks in enumerate(shares, 1))


def _instruction(form: Form, box: Box) -> str:
    sentences = [form.instruction.replace(" in each box", "")]
    if box.name:
        sentences.append(f"Type only **{box.name}**.")
    if box.power:
        sentences.append(
            f"The number is small, so **multiply it by** $10^{{{box.power}}}$ before you type it."
        )
    return " ".join(sentences)
