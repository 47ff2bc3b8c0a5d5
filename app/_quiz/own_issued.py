"""Own questions and marks for working, as they are issued.

Only the order of the options is drawn, and stored with a digest of the question. Keys and texts
come from the quiz's settings, so a corrected key reaches every paper at once, and an image is
stored once.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from hashlib import sha256
from itertools import groupby
from random import Random
from typing import TYPE_CHECKING, Any

from pencilml._quiz.issued import Issued, only_givens
from pencilml._quiz.own import OWN, WORKING, OwnQuestion, Picture, RubricItem, Working
from pencilml._quiz.points import Worth
from pencilml._quiz.spec import ProblemSpec
from pencilml._storage.database import Frozen, to_json
from pencilml.generator import ask
from pencilml.generator.keys import Key
from pencilml.generator.marking import Marking, PartMark, Shares
from pencilml.generator.writing import with_options
from pencilml.render.phrases import ENGLISH
from pencilml.render.source import escape_markdown
from pencilml.render.view import Question, Solution, StudentView, WorkedPart

if TYPE_CHECKING:
    from pencilml.render.figure import Figure

_PART = "answer"
_ABOUT_THE_OTHERS = re.compile(
    r"\b(?:all|none|both|neither|either|any)(?: (?:of|the|one|two|options|answers|choices))* "
    r"(?:above|below|these|those|them|others|other (?:options|answers)|preceding|previous)\b",
    re.IGNORECASE,
)


def draw_order(question: OwnQuestion, seed: int) -> Frozen:
    """An option such as "Both of the above" keeps its place, and no other crosses it."""
    rng, order = Random(seed), []
    places = range(len(question.options))
    for is_fixed, run in groupby(places, lambda at: _is_fixed(question, at)):
        own = list(run)
        order += own if is_fixed else rng.sample(own, len(own))
    return only_givens(OWN, {"order": order, "asked": _digest(question)})


def _is_fixed(question: OwnQuestion, option: int) -> bool:
    return not question.shuffle or bool(_ABOUT_THE_OTHERS.search(question.options[option]))


def _digest(question: OwnQuestion) -> str:
    """Answer files and exports know a draw by its givens, which outlast a rewording."""
    picture = question.picture and question.picture.digest
    asked = to_json([question.text, question.options, question.select_all, picture])
    return sha256(asked.encode()).hexdigest()[:16]


def as_set(drawn: Issued, spec: ProblemSpec) -> Issued:
    """A stored draw, with all that the quiz's settings add to it."""
    return with_working(with_question(drawn, spec), spec)


def written_part(spec: ProblemSpec) -> str:
    """The id of its part that a person marks."""
    return WORKING if spec.working else _PART


def with_question(drawn: Issued, spec: ProblemSpec) -> Issued:
    if not spec.question:
        return drawn
    key = _key(spec.question, drawn.givens["order"])
    return IssuedQuestion(**_columns(drawn, (key,)), question=spec.question)


def with_working(drawn: Issued, spec: ProblemSpec) -> Issued:
    if not spec.working:
        return drawn
    keys = (*drawn.keys, _written_key(WORKING, spec.working.points))
    return WithWorking(**_columns(drawn, keys), drawn=drawn, spec=spec, working=spec.working)


def _columns(drawn: Issued, keys: tuple[Key, ...]) -> dict[str, Any]:
    return {field.name: getattr(drawn, field.name) for field in fields(Issued)} | {"keys": keys}


@dataclass(frozen=True, eq=False)
class IssuedQuestion(Issued):
    question: OwnQuestion

    @property
    def letters(self) -> list[str]:
        return [""]

    @property
    def has_its_steps(self) -> bool:
        return True

    @cached_property
    def graph(self) -> None:
        return None

    @cached_property
    def view(self) -> StudentView:
        own, (key,) = self.question, self.keys
        options = self._options
        lead = f"*{ENGLISH['tick_one']}*" if options and not own.select_all else ""
        room = 0 if options and own.room is None else own.room
        captions = {option.label: option.caption for option in options}
        prompt = with_options(lead, key, options)
        question = Question(key.id, prompt, "", key.kind, key.marks, (), captions, room, letter="")
        if not own.picture:
            return StudentView("", own.text, (question,), {})
        statement = f"{own.text}\n\n![{escape_markdown(own.picture.alt)}](figure:image)"
        return StudentView("", statement, (question,), {"image": _figure(own.picture)})

    @cached_property
    def solution(self) -> Solution:
        own = self.question
        if not own.options:
            return Solution((_model_answer(_PART, own),), {})
        placed = zip(self._options, self.givens["order"], strict=True)
        right = [f"{option.label} ({option.text})" for option, at in placed if at in own.correct]
        answer = ("; " if own.select_all else " or ").join(right)
        return Solution((WorkedPart(_PART, own.answer, answer),), {})

    def chosen(self, read_as: str | None) -> tuple[int, ...]:
        letters = (read_as or "").split(", ")
        placed = zip(self._options, self.givens["order"], strict=True)
        return tuple(sorted(at for option, at in placed if option.label in letters))

    @property
    def _options(self) -> tuple[ask.Option, ...]:
        return _lettered(self.question, self.givens["order"])


@dataclass(frozen=True, eq=False)
class WithWorking(Issued):
    """A generated problem, and after its parts a written one."""

    drawn: Issued
    spec: ProblemSpec
    working: Working

    @cached_property
    def _copy(self) -> Issued:
        """So that its texts and graph last no longer than this does."""
        return replace(self.drawn)

    @property
    def letters(self) -> list[str]:
        return self.spec.letters(len(self.drawn.keys))

    @property
    def has_its_steps(self) -> bool:
        return self._copy.has_its_steps

    @cached_property
    def view(self) -> StudentView:
        view, key, own = self._copy.view, self.keys[-1], self.working
        last = Question(key.id, own.text, "", key.kind, key.marks, (), {}, own.room or 0)
        lettered = zip((*view.questions, last), self.letters, strict=True)
        return replace(view, questions=tuple(replace(q, letter=letter) for q, letter in lettered))

    @cached_property
    def solution(self) -> Solution:
        solution = self._copy.solution
        return replace(solution, parts=(*solution.parts, _model_answer(WORKING, self.working)))

    def points(self, worth: Worth | None) -> tuple[float, ...]:
        return (*self.drawn.points(self._rest(worth)), self.working.points)

    def mark(
        self,
        answers: Mapping[str, object],
        shares: Shares | None = None,
        tolerance: float | None = None,
        points: Worth | None = None,
        *,
        partial_credit: bool = False,
    ) -> Marking:
        typed = {name: answer for name, answer in answers.items() if name != WORKING}
        marking = self._copy.mark(
            typed, shares, tolerance, self._rest(points), partial_credit=partial_credit
        )
        return Marking((*marking.parts, PartMark(WORKING, "pending", 0, self.working.points)))

    def _rest(self, worth: Worth | None) -> Worth | None:
        rest = replace(self.spec, points=worth and worth.total).without_working().points
        return worth and worth._replace(total=rest)


def _written_key(name: str, marks: float) -> Key:
    return Key(name, "written", {}, ("",), marks)


def _lettered(question: OwnQuestion, order: Sequence[int]) -> tuple[ask.Option, ...]:
    return ask.lettered(question.options[at] for at in order)


def _key(question: OwnQuestion, order: Sequence[int]) -> Key:
    if not question.options:
        return _written_key(_PART, 1)
    options = _lettered(question, order)
    labels = [option.label for option in options]
    right = tuple(label for label, at in zip(labels, order, strict=True) if at in question.correct)
    aliases = {o.label: list(o.names) for o in options if not _reads_as_letters(o.text, labels)}
    settings = {"labels": labels, "aliases": aliases}
    if question.select_all:
        return Key(_PART, "selection", settings, (", ".join(right),), 1)
    return Key(_PART, "choice", settings, right, 1)


def _reads_as_letters(text: str, labels: Sequence[str]) -> bool:
    """An option such as "B and C" cannot be given by its text, which names other options.

    Nor can "Ace". But "Bad" is a word, since letters that are run together come in their order.
    """
    words = [word for word in re.findall(r"[^\W\d_]+", text) if word.lower() not in ("and", "or")]
    return all(
        set(word.upper()) <= set(labels)
        and (word.isupper() or list(word.upper()) == sorted(set(word.upper())))
        for word in words
    )


def _model_answer(part: str, question: OwnQuestion) -> WorkedPart:
    answer = question.answer and f"**{ENGLISH['model_answer']}**\n\n{question.answer}"
    return WorkedPart(part, answer, "", listed_items(ENGLISH["rubric"], question.rubric))


def listed_items(heading: str, items: Sequence[RubricItem]) -> str:
    lines = (f"- **{item.points:+g}** {item.text}".replace("**-", "**−", 1) for item in items)
    return "\n".join([f"**{heading}**\n", *lines]) if items else ""


def _figure(picture: Picture) -> "Figure":
    from pencilml.render.figure.scene import Figure, Image

    image = Image(picture.format, picture.digest, picture.base64)
    return Figure(picture.alt, picture.width, picture.height, (), (), (), image)
