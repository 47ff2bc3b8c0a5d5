"""Mark a problem's answers together, so that an error costs its marks once."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import starmap
from operator import attrgetter
from typing import Any, Literal

from pencilml.generator.ask import Ask
from pencilml.generator.entry_credit import EntryCredit, entry_credit, name_wrong
from pencilml.generator.errors import PencilMLError, RejectedError, suggest
from pencilml.generator.family import Mistake
from pencilml.generator.graph import Graph, Node
from pencilml.generator.keys import SAME, Key
from pencilml.generator.mistakes import any_match, symptom
from pencilml.generator.own_work import is_near_miss, is_past_guessing, is_past_luck, numbers_in
from pencilml.generator.routes import Answers, Route, Router
from pencilml.grader import BoxType, MadeOf, UnreadableError, is_blank, kind_named

Status = Literal["correct", "follow-through", "incorrect", "invalid", "blank"]

_MOST_TRIED_ALONE = 8
"""Of the latest earlier answers. It bounds the search in a long run of repeated steps."""
_CARRIED = "This follows from your earlier mistake, which is not counted twice."
_FOLLOWS = "This follows from an earlier answer of yours that is wrong."
_UNSUPPORTED = "This follows from your earlier answers, but none of them earned marks."
_NOT_THEIR_OWN = (
    "This follows from your earlier answers, but nothing shows that they come from "
    "this problem's numbers."
)
_OTHERS_FOLLOW = "The rest follows from your earlier answers."
_OTHERS_FREE = "The rest could be copied or guessed, and earns nothing alone."
_WRONG = "This is not the right answer."
_IMPOSSIBLE = "This quantity can never take such a value, so check your working."
_score = attrgetter("score")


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
    where: str = ""
    """The end of the feedback, which names the entries that a named mistake made wrong."""

    @property
    def diagnosis(self) -> str:
        """The feedback without what holds for this answer alone."""
        return self.feedback.removesuffix(self.where)

    def to_dict(self) -> dict[str, Any]:
        internal = "undiagnosed", "where"
        return {name: value for name, value in vars(self).items() if name not in internal}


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
    *,
    partial_credit: bool = True,
) -> Marking:
    """Keys alone decide what is right. The graph is loaded only to explain what is not.

    Stored keys may outlive the family that made them. Without a graph that reproduces them,
    there is no follow-through and no named mistake.

    Stored quizzes are marked again with `partial_credit=False`, so its marks must never change.
    """
    known = [key.id for key in keys]
    for name in answers:
        if name not in known:
            raise PencilMLError(f"this problem has no part '{name}'. {suggest(str(name), known)}")
    marker = (_EntryMarker if partial_credit else _Marker)(keys, load_graph, shares or Shares())
    marks = marker.mark_all(answers)
    numeric = {key.id for key in keys if kind_named(key.kind).made_of is not MadeOf.LABELS}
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
            return replace(wrong, feedback=_WRONG if possible else _IMPOSSIBLE)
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
                if key.grader.box is not BoxType.TICK and mistake not in self.charged:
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
            if self._is_possible(name, value) and not self._is_trivial(name, value)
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

    def _is_trivial(self, name: str, answer: Any) -> bool:
        return self.asks[name].is_trivial(answer)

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


class _EntryMarker(_Marker):
    """Also gives credit by entry, and follows an unnamed error only in the student's own work."""

    def __init__(
        self, keys: Sequence[Key], load_graph: Callable[[], Graph | None], shares: Shares
    ) -> None:
        super().__init__(keys, load_graph, shares)
        self.partly_right: set[str] = set()
        self.entries_earning: list[float] = []
        self.unfollowed: dict[str, PartMark] = {}
        """What a part earns if the unnamed errors before it are not followed."""
        self.followed: list[tuple[Key, Any, list[Route]]] = []

    def mark_all(self, answers: Mapping[str, object]) -> list[PartMark]:
        marks = super().mark_all(answers)
        if not self.unfollowed or self._is_own_work(marks):
            return marks
        return [self.unfollowed.get(part.id, part) for part in marks]

    def _is_own_work(self, marks: Sequence[PartMark]) -> bool:
        return (
            self._is_one_slip(marks)
            or is_past_luck(self.entries_earning)
            or any(map(self._shows_work, marks))
            or any(starmap(self._needs_the_givens, self.followed))
        )

    def _is_one_slip(self, marks: Sequence[PartMark]) -> bool:
        """A lone error gets the benefit of the doubt: all the rest may hang on that one part."""
        errors = [part.id for part in marks if part.status == "incorrect"]
        if len(errors) != 1 or errors[0] not in self.unexplained:
            return False
        answer, key = self.unexplained[errors[0]], self.keys[errors[0]]
        if key.grader.made_of is MadeOf.SYMBOLS or any(
            is_near_miss(answer, value) for value in key.values
        ):
            return True
        has_entries = key.grader.box is BoxType.NUMBER and len(numbers_in(answer)) > 1
        return not has_entries and all(part.status != "blank" for part in marks)

    def _shows_work(self, part: PartMark) -> bool:
        """Whether it is right, or wrong in a known way, with a value that is hard to guess."""
        key = self.keys[part.id]
        if part.status == "correct":
            numbers = numbers_in(key.values[0])
            return key.grader.made_of is MadeOf.SYMBOLS or is_past_guessing(numbers)
        if not part.mistake or part.id in self.misshapen:
            return False
        numbers = numbers_in(self.explained[part.id])
        return is_past_luck(numbers) if part.id in self.slipped else is_past_guessing(numbers)

    def _needs_the_givens(self, key: Key, answer: Any, routes: Iterable[Route]) -> bool:
        """Whether it follows from their own answers with these givens, and not with others."""
        if self.router is None or key.grader.made_of is MadeOf.LABELS:
            return False
        for mistakes, answers in routes:
            route = key.id, mistakes, self._fitting(answers)
            here, elsewhere = self.router.values(*route), self.router.values_elsewhere(*route)
            if not elsewhere or any_match(key.grader, [answer], elsewhere):
                continue
            gained = set(self._credit(key, answer, here).earning)
            gained -= set(self._credit(key, answer, elsewhere).earning)
            if any_match(key.grader, [answer], here) or is_past_luck(gained):
                return True
        return False

    def _mark_wrong(self, key: Key, answer: Any, wrong: PartMark) -> PartMark:
        # Listed before this answer joins those that the routes go through.
        fair, carried = list(self._fair(key)), list(self._carried())
        typed = list(self._typed(key)) if key.id in self.asks else []
        whole = super()._mark_wrong(key, answer, wrong)
        own = max(self._credit(key, answer, key.values), self._credit_by(key, answer, fair))
        if own.share:
            self.partly_right.add(key.id)
            self.entries_earning += own.earning
        if whole.status == "follow-through":
            alone = replace(wrong, score=key.marks * own.share, feedback=_NOT_THEIR_OWN)
            best = replace(whole, score=whole.score + (key.marks - whole.score) * own.share)
        else:
            options = [_by_entry(whole, own, own.share, "" if own.share else _OTHERS_FREE)]
            for routes, rate in (carried, self.shares.diagnosed), (typed, self.shares.undiagnosed):
                credit = self._credit_by(key, answer, routes)
                share = own.share + rate * max(credit.share - own.share, 0) * bool(credit.wrong)
                option = _by_entry(whole, credit, share, _OTHERS_FOLLOW)
                options.append(replace(option, undiagnosed=routes is typed))
            alone, best = max(options[:-1], key=_score), max(options, key=_score)
        if best.undiagnosed:
            self.unfollowed[key.id] = alone
            self.followed.append((key, answer, typed))
        return best

    def _credit(self, key: Key, answer: Any, values: Iterable[Any]) -> EntryCredit:
        return entry_credit(key.grader, answer, values, self.givens)

    def _credit_by(self, key: Key, answer: Any, routes: Iterable[Route]) -> EntryCredit:
        if self.router is None or key.id not in self.asks:
            return EntryCredit()
        values = (
            value
            for mistakes, answers in routes
            for value in self.router.values(key.id, mistakes, self._fitting(answers))
        )
        return self._credit(key, answer, values)

    def _is_trivial(self, name: str, answer: Any) -> bool:
        return name not in self.partly_right and super()._is_trivial(name, answer)

    @cached_property
    def givens(self) -> tuple[Any, ...]:
        return tuple(vars(self.graph.float_given).values()) if self.graph else ()


def _by_entry(whole: PartMark, credit: EntryCredit, share: float, of_the_rest: str) -> PartMark:
    scored = replace(whole, score=whole.max * share)
    if not credit.right or not credit.wrong or (whole.mistake and not share):
        return scored
    where = f"{name_wrong(credit.wrong)} {of_the_rest}".strip()
    if whole.feedback == _WRONG:
        return replace(scored, feedback=where)
    return replace(scored, feedback=f"{whole.feedback}\n\n{where}", where=f"\n\n{where}")
