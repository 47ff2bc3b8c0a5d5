"""Mark a problem's answers together, so that an error costs its marks once."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from pencilml.generator.ask import LABEL_KINDS
from pencilml.generator.errors import PencilMLError, RejectedError, suggest
from pencilml.generator.family import Mistake
from pencilml.generator.graph import Graph, Part
from pencilml.generator.keys import SAME, Key
from pencilml.generator.mistakes import any_match, symptoms
from pencilml.generator.values import options_of, shape_of
from pencilml.grader import UnreadableError, is_blank

Status = Literal["correct", "follow-through", "incorrect", "invalid", "blank"]
Answers = dict[str, Any]
Route = tuple[list[Mistake], Answers]
"""A way that a student may have come to a part: the mistakes made, the earlier answers used."""

_MOST_TRIED_ALONE = 8
"""Of the latest earlier answers. It bounds the search in a long run of repeated steps."""
_CARRIED = "This follows from your earlier mistake, which is not counted twice."
_FOLLOWS = "This follows from an earlier answer of yours that is wrong."
_UNSUPPORTED = "This follows from your earlier answers, but none of them earned marks."
_WRONG = "This is not the right answer."
_IMPOSSIBLE = "This quantity can never take such a value, so check your working."


@dataclass(frozen=True)
class Shares:
    """The share of a part's marks that each kind of follow-through earns."""

    diagnosed: float = 1.0
    undiagnosed: float = 0.5


@dataclass(frozen=True)
class PartMark:
    id: str
    status: Status
    score: float
    max: float
    read_as: str | None = None
    mistake: str | None = None
    feedback: str = ""
    undiagnosed: bool = False
    """Follow-through from a wrong answer that no mistake explains: a person should look."""

    def to_dict(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "undiagnosed"}


@dataclass(frozen=True)
class Marking:
    parts: tuple[PartMark, ...]

    @property
    def score(self) -> float:
        return sum(part.score for part in self.parts)

    @property
    def max(self) -> float:
        return sum(part.max for part in self.parts)

    def to_dict(self) -> dict[str, Any]:
        parts = [part.to_dict() for part in self.parts]
        return {"schema": 1, "score": self.score, "max": self.max, "parts": parts}


def mark(
    keys: Sequence[Key],
    answers: Mapping[str, object],
    load_graph: Callable[[], Graph | None],
    shares: Shares | None = None,
) -> Marking:
    """Keys alone decide what is right. The graph is loaded only to explain what is not.

    Stored keys may outlive the family that made them. Without a graph that reproduces them,
    there is no follow-through and no named mistake.
    """
    known = [key.id for key in keys]
    for name in answers:
        if name not in known:
            raise PencilMLError(f"this problem has no part '{name}'. {suggest(str(name), known)}")
    marker = _Marker(keys, load_graph, shares or Shares())
    marks = [marker.mark(key, answers.get(key.id)) for key in keys]
    numeric = {key.id for key in keys if key.kind not in LABEL_KINDS}
    if not any(part.score for part in marks if part.id in numeric):
        marks = [_unsupported(m) if m.undiagnosed and m.id not in numeric else m for m in marks]
    return Marking(tuple(marks))


def reproduces(graph: Graph | None, keys: Iterable[Key]) -> bool:
    """Whether there is a graph and it still gives these keys, as follow-through needs."""
    try:
        right = graph.right_values() if graph else {}
    except RejectedError:
        return False
    return all(any_match(k.grader, right.get(k.id, ()), k.values, SAME * 1000) for k in keys)


def _unsupported(part: PartMark) -> PartMark:
    return replace(part, status="incorrect", score=0, feedback=_UNSUPPORTED, undiagnosed=False)


class _Marker:
    """Goes through one student's answers in order, remembering what each one turned out to be."""

    def __init__(
        self, keys: Sequence[Key], load_graph: Callable[[], Graph | None], shares: Shares
    ) -> None:
        self.keys = {key.id: key for key in keys}
        self.load_graph = load_graph
        self.shares = shares
        self.accepted: Answers = {}
        self.explained: Answers = {}
        """Wrong answers that a mistake or slip accounts for."""
        self.slipped: Answers = {}
        self.unexplained: Answers = {}
        self.charged: list[Mistake] = []

    def mark(self, key: Key, typed: object) -> PartMark:
        text = "" if typed is None else str(typed)
        if is_blank(text):
            return PartMark(key.id, "blank", 0, key.marks)
        try:
            answer = key.grader.read(text)
        except UnreadableError as reason:
            return PartMark(key.id, "invalid", 0, key.marks, feedback=str(reason))
        wrong = PartMark(key.id, "incorrect", 0, key.marks, key.grader.write(answer))
        answer = key.grader.shaped(answer, key.values[0])
        if any_match(key.grader, [answer], key.values) or self._follows(
            key, answer, self._fair(key)
        ):
            self.accepted[key.id] = answer
            return replace(wrong, status="correct", score=key.marks)
        return self._follow_through(key, answer, wrong) or self._diagnose(key, answer, wrong)

    def _follow_through(self, key: Key, answer: Any, wrong: PartMark) -> PartMark | None:
        if key.id not in self.parts or not self.parts[key.id].ask.is_possible(answer):
            return None
        followed = replace(wrong, status="follow-through")
        if self._follows(key, answer, self._carried()):
            self.explained[key.id] = answer
            return replace(followed, score=key.marks * self.shares.diagnosed, feedback=_CARRIED)
        if self._follows(key, answer, self._typed(key)):
            self.unexplained[key.id] = answer
            score = key.marks * self.shares.undiagnosed
            return replace(followed, score=score, feedback=_FOLLOWS, undiagnosed=True)
        return None

    def _diagnose(self, key: Key, answer: Any, wrong: PartMark) -> PartMark:
        if self.graph and (mistake := self._find_mistake(key, answer)):
            place = mistake.step, mistake.position
            self.charged = [m for m in self.charged if (m.step, m.position) != place] + [mistake]
            self.explained[key.id] = answer
            feedback = mistake.feedback_for(self.graph.given)
            return replace(wrong, mistake=mistake.id, feedback=feedback)
        slip = next(filter(None, (key.grader.slip(answer, value) for value in key.values)), None)
        if slip is None:
            self.unexplained[key.id] = answer
            possible = key.id not in self.parts or self.parts[key.id].ask.is_possible(answer)
            return replace(wrong, feedback=_WRONG if possible else _IMPOSSIBLE)
        self.explained[key.id] = self.slipped[key.id] = answer
        return replace(wrong, mistake=slip.id, feedback=slip.feedback)

    def _find_mistake(self, key: Key, answer: Any) -> Mistake | None:
        own = [mistake for mistake, part in self.homes.items() if part == key.id]
        # Some mistake or other leads to every wrong label, so only the part's own are named.
        others = [] if key.kind == "choice" else self._mistakes_upstream(key.id, but=own)
        # A mistake is not blamed through a part that was right, nor where it changes nothing.
        right = {name: self.keys[name].values[0] for name in self.accepted}
        routes: list[Route] = []
        for made, answers in [([], {}), ([], self.accepted), *self._carried(), *self._typed(key)]:
            route = (made, right | answers)
            if route not in routes and not self._follows(key, answer, [route]):
                routes.append(route)
        for mistake in own + others:
            if self._follows(key, answer, (([*made, mistake], used) for made, used in routes)):
                return mistake
        return None

    def _mistakes_upstream(self, name: str, but: list[Mistake]) -> list[Mistake]:
        if self.graph is None:
            return []
        step = self.parts[name].node.step
        reach = {step.name, *step.upstream}
        mistakes = self.graph.mistakes
        return [m for m in mistakes if m.step in reach and m not in but and m not in self.charged]

    def _fair(self, key: Key) -> Iterator[Route]:
        """From their own accepted answers, rounded or freely chosen."""
        if self.accepted:
            yield [], self.accepted
        if len(self.accepted) > 1:
            yield from self._one_at_a_time(key, self.accepted)

    def _carried(self) -> Iterator[Route]:
        """From a diagnosed error, at full precision or as they wrote it."""
        if self.explained:
            yield self.charged, self.slipped
            yield self.charged, self.accepted | self.explained
            if self.charged:
                yield [], self.accepted | self.explained

    def _typed(self, key: Key) -> Iterator[Route]:
        """From wrong answers that nothing explains, unless they are impossible or trivial."""
        usable = {
            name: value
            for name, value in self._fitting(self.unexplained).items()
            if self.parts[name].ask.is_possible(value)
            and not self.parts[name].ask.is_trivial(value)
        }
        if usable:
            yield self.charged, self.accepted | self.explained | usable
        if usable and len(self.accepted) + len(self.explained) + len(usable) > 1:
            yield from self._one_at_a_time(key, usable)

    def _one_at_a_time(self, key: Key, answers: Answers) -> Iterator[Route]:
        if key.id in self.parts:
            upstream = self.parts[key.id].node.step.upstream
            names = [name for name in answers if self.parts[name].node.step.name in upstream]
            yield from (([], {name: answers[name]}) for name in names[-_MOST_TRIED_ALONE:])

    def _follows(self, key: Key, answer: Any, routes: Iterable[Route]) -> bool:
        for mistakes, answers in routes:
            if self.graph is None:
                return False
            changes = self.graph.changes(mistakes, self._fitting(answers))
            result = next((result for name, result in changes if name == key.id), None)
            if any_match(key.grader, [answer], options_of(result)):
                return True
        return False

    def _fitting(self, answers: Answers) -> Answers:
        """The answers that have their key's shape, and so can stand in for it."""
        return {
            name: value
            for name, value in answers.items()
            if self.keys[name].kind in ("set", "interval")
            or shape_of(value) == shape_of(self.keys[name].values[0])
        }

    @cached_property
    def graph(self) -> Graph | None:
        graph = self.load_graph()
        return graph if reproduces(graph, self.keys.values()) else None

    @cached_property
    def parts(self) -> dict[str, Part]:
        every = self.graph.parts(self.graph.floats) if self.graph else {}
        return {name: part for name, part in every.items() if name in self.keys}

    @cached_property
    def homes(self) -> dict[Mistake, str]:
        right = {name: key.values for name, key in self.keys.items()}
        found = symptoms(self.graph, self.parts, right) if self.graph else []
        return {symptom.mistake: symptom.part for symptom in found}
