"""A problem as Canvas asks it: each question from a version of its own, and often one entry."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from pencilml._quiz.exported import Layout, Source
from pencilml._quiz.issued import Issued
from pencilml._quiz.points import Worth
from pencilml._quiz.spec import ProblemSpec
from pencilml.generator.keys import Key
from pencilml.generator.marking import Marking, PartMark, Shares
from pencilml.generator.values import options_of, shape_of
from pencilml.grader import UnreadableError, make_kind
from pencilml.grader.kinds.boxes import GAP, fill
from pencilml.render.view import Solution, StudentView, WorkedPart

if TYPE_CHECKING:
    from pencilml.render.figure import Figure


class Piece(NamedTuple):
    version: str
    issued: Issued
    source: Source

    @property
    def position(self) -> int:
        return [key.id for key in self.issued.keys].index(self.source.part)

    @property
    def is_entry(self) -> bool:
        return self.source.template != GAP


@dataclass(frozen=True, eq=False)
class MixedVersions(Issued):
    """It has a key for each piece. The versions themselves do the marking."""

    pieces: tuple[Piece, ...] = ()

    @property
    def has_its_steps(self) -> bool:
        return all(replace(piece.issued).has_its_steps for piece in self.pieces)

    @cached_property
    def view(self) -> StudentView:
        questions = []
        figures: dict[str, Figure] = {}
        for key, piece in zip(self.keys, self.pieces, strict=True):
            view = piece.issued.view
            question = view.questions[piece.position]
            prompt = f"{view.statement}\n\n{question.prompt}\n\n{piece.source.asked}"
            prompt, own = _renamed(prompt, view.figures, key.id)
            questions.append(replace(question, id=key.id, prompt=prompt, marks=key.marks))
            figures |= own
        title = " / ".join(dict.fromkeys(piece.issued.view.title for piece in self.pieces))
        return StudentView(title, "Each part had givens of its own.", tuple(questions), figures)

    @cached_property
    def solution(self) -> Solution:
        parts = []
        figures: dict[str, Figure] = {}
        for key, piece in zip(self.keys, self.pieces, strict=True):
            solution, at = piece.issued.solution, piece.position
            working, own = _renamed(solution.working_up_to(at), solution.figures, key.id)
            parts.append(WorkedPart(key.id, working, solution.parts[at].answer))
            figures |= own
        return Solution(tuple(parts), figures)

    def mark(
        self,
        answers: Mapping[str, object],
        shares: Shares | None = None,
        tolerance: float | None = None,
        points: Worth | None = None,
        *,
        partial_credit: bool = False,
    ) -> Marking:
        rows = list(zip(self.keys, self.pieces, self.points(points), strict=True))
        marks = {}
        for version in {piece.version for piece in self.pieces}:
            own = [row for row in rows if row[1].version == version]
            issued = replace(own[0][1].issued)  # A copy, so that its graph is not kept.
            typed: dict[str, str] = {}
            for key, piece, _ in own:
                if key.id in answers:
                    text = str(answers[key.id])
                    whole = _completed(issued, piece, text, typed, tolerance)
                    typed[piece.source.part] = whole or text
            # The entries that were made up to complete an answer must earn nothing.
            by_entry = partial_credit and not any(piece.is_entry for _, piece, _ in own)
            marking = issued.mark(typed, shares, tolerance, partial_credit=by_entry)
            marked = {mark.id: mark for mark in marking.parts}
            for key, piece, worth in own:
                mark = marked[piece.source.part]
                mark = replace(mark, id=key.id, score=worth * mark.score / mark.max, max=worth)
                if piece.is_entry and mark.read_as is not None:
                    mark = _as_entry(mark, key, str(answers[key.id]))
                marks[key.id] = mark
        return Marking(tuple(marks[key.id] for key in self.keys))


def mix_versions(spec: ProblemSpec, questions: Sequence[tuple[Layout, Issued]]) -> MixedVersions:
    """From one question for each slot, in order, each with the version that it came from."""
    pieces = tuple(Piece(layout.version, issued, layout.sources[0]) for layout, issued in questions)
    slots = questions[0][0].slots
    keys = tuple(_key(piece, *slot) for piece, slot in zip(pieces, slots, strict=True))
    givens = {
        key.id: [piece.version, piece.source] for key, piece in zip(keys, pieces, strict=True)
    }
    first = pieces[0].issued
    family = "+".join(sorted(spec.families))
    return MixedVersions(family, first.level, first.version, givens, keys, first.load, None, pieces)


def _key(piece: Piece, name: str, marks: float) -> Key:
    key, source = piece.issued.keys[piece.position], piece.source
    if not piece.is_entry:
        return replace(key, id=name, marks=marks)
    numbers = (key.grader.in_gaps(value, source.pivot)[source.entry] for value in key.values)
    return Key(name, "number", {}, tuple(map(repr, numbers)), marks)


def _completed(
    issued: Issued, piece: Piece, text: str, earlier: Mapping[str, str], tolerance: float | None
) -> str | None:
    """The whole answer that one entry stands for: the first known one that it fits, or the key."""
    if not piece.is_entry:
        return None
    key, source = issued.keys[piece.position].with_tolerance(tolerance), piece.source
    try:
        number = make_kind("number").read(text)
    except UnreadableError:
        return None

    def with_entry(value: Any) -> str:
        numbers = key.grader.in_gaps(value, source.pivot)
        numbers[source.entry] = number
        return fill(source.template, map(repr, numbers))

    for value in _known_values(issued, key, earlier):
        has_shape = shape_of(value) == shape_of(key.values[0])
        if has_shape and key.grader.in_gaps(value, source.pivot):
            try:
                if key.grader.matches(key.grader.read(with_entry(value)), value):
                    return with_entry(value)
            except UnreadableError:
                continue
    return with_entry(key.values[0])


def _known_values(issued: Issued, key: Key, earlier: Mapping[str, str]) -> Iterator[Any]:
    """The right ones, what the student's earlier answers lead to, and what each mistake gives."""
    yield from key.values
    if issued.graph is None or not issued.has_its_steps:
        return
    used = {}
    for other in issued.keys:
        if other.id in earlier:
            try:
                used[other.id] = other.read_answer(earlier[other.id])
            except UnreadableError:
                continue
    yield from options_of(issued.graph.vary(answers=used).get(key.id))
    for mistake in issued.graph.mistakes:
        yield from options_of(issued.graph.vary([mistake]).get(key.id))


def _as_entry(mark: PartMark, key: Key, text: str) -> PartMark:
    """The whole answer was made up for the marking, so the verdict speaks of the entry alone."""
    number = key.grader.read(text)
    mark = replace(mark, read_as=key.grader.write(number))
    is_unexplained = mark.status == "incorrect" and not mark.mistake
    if is_unexplained and (slip := key.grader.slip(number, key.values[0])):
        return replace(mark, mistake=slip.id, feedback=slip.feedback)
    return mark


def _renamed(
    markdown: str, figures: Mapping[str, "Figure"], prefix: str
) -> tuple[str, dict[str, "Figure"]]:
    """Two versions give their own figures the same name."""
    renamed = {f"{prefix}-{name}": figure for name, figure in figures.items()}
    return markdown.replace("](figure:", f"](figure:{prefix}-"), renamed
