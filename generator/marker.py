"""Mark each answer as a whole: right, following from an earlier one, or a known mistake."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from pencilml.generator.ask import Ask
from pencilml.generator.errors import RejectedError
from pencilml.generator.family import Mistake
from pencilml.generator.graph import Graph, Node
from pencilml.generator.keys import SAME, Key
from pencilml.generator.marks import PartMark, Shares
from pencilml.generator.mistakes import any_match, symptom
from pencilml.generator.routes import Answers, Route, Router
from pencilml.grader import UnreadableError, is_blank

_MOST_TRIED_ALONE = 8
"""Of the latest earlier answers. It bounds the search in a long run of repeated steps."""
_CARRIED = "This follows from your earlier mistake, which is not counted twice."
_FOLLOWS = "This follows from an earlier answer of yours that is wrong."
WRONG = "This is not the right answer."
_IMPOSSIBLE = "This quantity can never take such a value, so check your working."


def reproduces(graph: Graph | None, keys: Iterable[Key]) -> bool:
    """Whether there is a graph and it still gives these keys, as follow-through needs."""
    try:
        right = graph.right_values() if graph else {}
    except RejectedError:
        return False
    return all(any_match(k.grader, right.get(k.id, ()), k.values, SAME * 1000) for k in keys)


class Marker:
    """Goes through one student's answers in order, remembering what each one turned out to be."""

    def __init__(
        self, keys: Sequence[Key], load_graph: Callable[[], Graph | None], shares: Shares
    ) -> None:
        self.keys = {key.id: key for key in keys}
        self.load_graph = load_graph
        self.shares = shares
        self.accepted: Answers = {}
        self.unread: list[Key] = []
        """Parts answered in the key's own text. They join `accepted` if a later part is not."""
        self.explained: Answers = {}
        """Wrong answers that a mistake or slip accounts for."""
        self.slipped: Answers = {}
        self.unexplained: Answers = {}
        self.charged: list[Mistake] = []
        self.misshapen: set[str] = set()
        """Parts whose answers lack their key's shape, and so cannot stand in for it."""

    def mark_all(self, answers: Mapping[str, object]) -> list[PartMark]:
        return [self.mark(key, answers.get(name)) for name, key in self.keys.items()]

    def mark(self, key: Key, typed: object) -> PartMark:
        text = "" if typed is None else str(typed)
        if is_blank(text):
            return PartMark(key.id, "blank", 0, key.marks)
        if key.read_as and text == key.texts[0]:
            self.unread.append(key)
            return PartMark(key.id, "correct", key.marks, key.marks, key.read_as)
        self.accepted |= {k.id: k.grader.shaped(k.values[0], k.values[0]) for k in self.unread}
        self.unread.clear()
        try:
            answer = key.read_answer(text)
        except UnreadableError as reason:
            return PartMark(key.id, "invalid", 0, key.marks, feedback=str(reason))
        read_as = key.grader.write(answer)
        if key.grader.shape(answer) != key.grader.shape(key.values[0]):
            self.misshapen.add(key.id)
        if any_match(key.grader, [answer], key.values) or self._follows(
            key, answer, self._fair(key)
        ):
            self.accepted[key.id] = answer
            return PartMark(key.id, "correct", key.marks, key.marks, read_as)
        return self._mark_wrong(key, answer, PartMark(key.id, "incorrect", 0, key.marks, read_as))

    def _mark_wrong(self, key: Key, answer: Any, wrong: PartMark) -> PartMark:
        return self._follow_through(key, answer, wrong) or self._diagnose(key, answer, wrong)

    def _follow_through(self, key: Key, answer: Any, wrong: PartMark) -> PartMark | None:
        if key.id not in self.asks or not self._is_possible(key.id, answer):
            return None
        if self._follows(key, answer, self._carried()):
            self.explained[key.id] = answer
            score = key.marks * self.shares.diagnosed
            return replace(wrong, status="follow-through", score=score, feedback=_CARRIED)
        if self._follows(key, answer, self._typed(key)):
            self.unexplained[key.id] = answer
            score = key.marks * self.shares.undiagnosed
            return replace(
                wrong, status="follow-through", score=score, feedback=_FOLLOWS, undiagnosed=True
            )
        return None

    def _diagnose(self, key: Key, answer: Any, wrong: PartMark) -> PartMark:
        if self.graph and (mistake := self._find_mistake(self.graph, key, answer)):
            place = mistake.step, mistake.position
            self.charged = [m for m in self.charged if (m.step, m.position) != place] + [mistake]
            self.explained[key.id] = answer
            feedback = mistake.feedback_for(self.graph.given)
            return replace(wrong, mistake=mistake.id, feedback=feedback)
        slip = next(filter(None, (key.grader.slip(answer, value) for value in key.values)), None)
        if slip is None:
            self.unexplained[key.id] = answer
            possible = key.id not in self.asks or self._is_possible(key.id, answer)
            return replace(wrong, feedback=WRONG if possible else _IMPOSSIBLE)
        self.explained[key.id] = self.slipped[key.id] = answer
        return replace(wrong, mistake=slip.id, feedback=slip.feedback)

    def _find_mistake(self, graph: Graph, key: Key, answer: Any) -> Mistake | None:
        """One that first shows at this part, or else one further up that is not yet charged."""
        # A mistake is not blamed through a part that was right, nor where it changes nothing.
        right = {name: self.keys[name].values[0] for name in self.accepted}
        routes: list[Route] = []
        for made, answers in [([], {}), ([], self.accepted), *self._carried(), *self._typed(key)]:
            route = (made, right | answers)
            if route not in routes and not self._follows(key, answer, [route]):
                routes.append(route)
        step, further_up = self.nodes[key.id].step, None
        for mistake in graph.mistakes:
            if mistake.step != step.name and mistake.step not in step.upstream:
                continue
            if self._follows(key, answer, (([*made, mistake], used) for made, used in routes)):
                if self._home(graph, mistake) == key.id:
                    return mistake
                # Some mistake or other leads to every wrong label, so only its own are named.
                if not key.grader.box.is_ticked and mistake not in self.charged:
                    further_up = further_up or mistake
        return further_up

    def _home(self, graph: Graph, mistake: Mistake) -> str | None:
        parts = {
            name: part for name, part in graph.parts(graph.floats).items() if name in self.keys
        }
        found = symptom(mistake, graph, parts, {name: self.keys[name].values for name in parts})
        return found.part if found else None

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
            if self._is_possible(name, value) and not self.asks[name].is_trivial(value)
        }
        if usable:
            yield self.charged, self.accepted | self.explained | usable
        if usable and len(self.accepted) + len(self.explained) + len(usable) > 1:
            yield from self._one_at_a_time(key, usable)

    def _one_at_a_time(self, key: Key, answers: Answers) -> Iterator[Route]:
        if key.id in self.nodes:
            upstream = self.nodes[key.id].step.upstream
            names = [name for name in answers if self.nodes[name].step.name in upstream]
            yield from (([], {name: answers[name]}) for name in names[-_MOST_TRIED_ALONE:])

    def _follows(self, key: Key, answer: Any, routes: Iterable[Route]) -> bool:
        for mistakes, answers in routes:
            if self.router is None:
                return False
            values = self.router.values(key.id, mistakes, self._fitting(answers))
            if any_match(key.grader, [answer], values):
                return True
        return False

    def _is_possible(self, name: str, answer: Any) -> bool:
        return self.asks[name].is_possible(self.keys[name].grader, answer)

    def _fitting(self, answers: Answers) -> Answers:
        if self.misshapen.isdisjoint(answers):
            return answers
        return {name: value for name, value in answers.items() if name not in self.misshapen}

    @cached_property
    def graph(self) -> Graph | None:
        graph = self.load_graph()
        return graph if reproduces(graph, self.keys.values()) else None

    @cached_property
    def router(self) -> Router | None:
        return Router(self.graph) if self.graph else None

    @cached_property
    def nodes(self) -> dict[str, Node]:
        return self.router.nodes if self.router else {}

    @cached_property
    def asks(self) -> dict[str, Ask]:
        asked = (node for name, node in self.nodes.items() if name in self.keys)
        return {node.id: node.step.ask.at(node.position) for node in asked if node.step.ask}
