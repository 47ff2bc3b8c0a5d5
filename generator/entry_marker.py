"""Mark with partial credit, and follow an unnamed error only in a student's own work."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from operator import attrgetter
from typing import Any

from pencilml.generator.entry_credit import EntryCredit, entry_credit, name_wrong
from pencilml.generator.family import Mistake
from pencilml.generator.graph import Graph
from pencilml.generator.hidden_slips import one_slip_explains
from pencilml.generator.keys import Key
from pencilml.generator.marker import WRONG, Marker
from pencilml.generator.marks import PartMark, Shares
from pencilml.generator.mistakes import any_match
from pencilml.generator.own_work import entries_weight, is_near_miss, numbers_in, weight
from pencilml.generator.routes import Route
from pencilml.grader import BoxType, MadeOf

_MOST_EVIDENCE_NEEDED = 3
_SHAPE = "shape"
_NOT_THEIR_OWN = (
    "This follows from your earlier answers, but too little shows that they come from "
    "this problem's numbers."
)
_OTHERS_FOLLOW = "The rest follows from your earlier answers."
_OTHERS_FREE = "The rest could be copied or guessed, and earns nothing alone."
_score = attrgetter("score")


class EntryMarker(Marker):
    """It starts from the verdict on the whole answer, and adds to that or withholds from it."""

    def __init__(
        self, keys: Sequence[Key], load_graph: Callable[[], Graph | None], shares: Shares
    ) -> None:
        super().__init__(keys, load_graph, shares)
        self.partly_right: dict[str, tuple[float, ...]] = {}
        """The entries that earned marks, unless an earlier part's earned for the same number."""
        self.doubtful: dict[str, Mistake | None] = {}
        """Wrong answers whose explanation would fit another draw's keys too: a list of the wrong
        length, a mistake made on an unexplained answer, and whatever is carried from those."""
        self.unfollowed: dict[str, PartMark] = {}
        """What a part earns if the unnamed errors before it are not followed."""
        self.followed: dict[str, tuple[Any, list[Route]]] = {}
        """Answers that follow from an unnamed error, with the routes that they may have taken."""

    def mark_all(self, answers: Mapping[str, object]) -> list[PartMark]:
        marks = super().mark_all(answers)
        if not self.unfollowed or self._is_own_work(marks):
            return marks
        return [self.unfollowed.get(part.id, part) for part in marks]

    def _is_own_work(self, marks: Sequence[PartMark]) -> bool:
        """Another draw's keys hit something by luck, so more errors need more evidence."""
        if self._is_one_slip(marks):
            return True
        errors = sum(p.status == "incorrect" and p.mistake in (None, _SHAPE) for p in marks)
        needed = min(max(errors, 1), _MOST_EVIDENCE_NEEDED)
        if any(total >= needed for total in accumulate(map(self._evidence, marks))):
            return True
        wrong = {name: value for name, value in self._slips(marks).items() if numbers_in(value)}
        return self.graph is not None and one_slip_explains(self.graph, self.keys, wrong)

    def _slips(self, marks: Sequence[PartMark]) -> dict[str, Any]:
        """The incorrect answers that nothing surely explains."""
        answers = self.unexplained | {name: self.explained[name] for name in self.doubtful}
        return {p.id: answers[p.id] for p in marks if p.status == "incorrect" and p.id in answers}

    def _is_one_slip(self, marks: Sequence[PartMark]) -> bool:
        """A lone error gets the benefit of the doubt: all the rest may hang on that one part."""
        errors = [part.id for part in marks if part.status == "incorrect"]
        slips = self._slips(marks)
        if len(errors) != 1 or not slips:
            return False
        answer, key = slips[errors[0]], self.keys[errors[0]]
        if key.grader.made_of is MadeOf.SYMBOLS or any(
            is_near_miss(answer, value) for value in key.values
        ):
            return True
        has_entries = key.grader.box is BoxType.NUMBER and len(numbers_in(answer)) > 1
        return not has_entries and all(part.status != "blank" for part in marks)

    def _evidence(self, part: PartMark) -> int:
        """2 for a sign of work on these givens, and 1 for a sign that could well be luck."""
        key = self.keys[part.id]
        if key.grader.made_of is MadeOf.LABELS:
            return 0
        if part.id in self.followed and self._needs_the_givens(key, *self.followed[part.id]):
            return 2
        if part.status == "correct":
            if key.grader.made_of is MadeOf.SYMBOLS:
                return 2
            return weight(numbers_in(key.values[0]))
        if part.mistake and part.id not in self.doubtful:
            return weight(numbers_in(self.explained[part.id]))
        return entries_weight(self.partly_right.get(part.id, ()))

    def _needs_the_givens(self, key: Key, answer: Any, routes: Iterable[Route]) -> bool:
        """Whether it follows from their own answers with these givens, and not with others."""
        if self.router is None:
            return False
        for mistakes, answers in routes:
            route = key.id, mistakes, self._fitting(answers)
            here, elsewhere = self.router.values(*route), self.router.values_elsewhere(*route)
            if not elsewhere or any_match(key.grader, [answer], elsewhere):
                continue
            gained = set(self._credit(key, answer, here).earning)
            gained -= set(self._credit(key, answer, elsewhere).earning)
            if any_match(key.grader, [answer], here) or entries_weight(gained) > 1:
                return True
        return False

    def _mark_wrong(self, key: Key, answer: Any, wrong: PartMark) -> PartMark:
        # Listed before this answer joins those that the routes go through.
        fair, carried = list(self._fair(key)), list(self._carried())
        sure = list(self._surely_carried())
        typed = list(self._typed(key)) if key.id in self.asks else []
        whole = super()._mark_wrong(key, answer, wrong)
        own = max(self._credit(key, answer, key.values), self._credit_by(key, answer, fair))
        if own.share:
            counted = numbers_in(self.partly_right)
            self.partly_right[key.id] = tuple(n for n in own.earning if n not in counted)
        if whole.status == "follow-through":
            alone = replace(wrong, score=key.marks * own.share, feedback=_NOT_THEIR_OWN)
            best = replace(whole, score=whole.score + (key.marks - whole.score) * own.share)
            if not whole.undiagnosed and self.doubtful and not self._follows(key, answer, sure):
                self.doubtful[key.id] = None
            is_sure = not whole.undiagnosed and key.id not in self.doubtful
        else:
            options = [_by_entry(whole, own, own.share, "" if own.share else _OTHERS_FREE)]
            full, half = self.shares.diagnosed, self.shares.undiagnosed
            for routes, rate in (sure, full), (carried, full), (typed, half):
                credit = self._credit_by(key, answer, routes)
                share = own.share + rate * max(credit.share - own.share, 0)
                option = _by_entry(whole, credit, share, _OTHERS_FOLLOW)
                options.append(replace(option, undiagnosed=routes is typed))
            alone, best = max(options[:2], key=_score), max(options, key=_score)
            is_sure = best is alone
        if not is_sure:
            self.unfollowed[key.id] = alone
            self.followed[key.id] = answer, typed if best.undiagnosed else carried
        return best

    def _diagnose(self, key: Key, answer: Any, wrong: PartMark) -> PartMark:
        right = {name: self.keys[name].values[0] for name in self.accepted}
        sure: list[Route] = [([], {}), ([], self.accepted), *self._surely_carried()]
        mark = super()._diagnose(key, answer, wrong)
        if mark.mistake == _SHAPE and key.id in self.slipped:
            self.doubtful[key.id] = None
        elif mark.mistake and key.id not in self.slipped and (self.unexplained or self.doubtful):
            mistake = self.charged[-1]
            routes = (([*made, mistake], right | used) for made, used in sure)
            if not self._follows(key, answer, routes):
                self.doubtful[key.id] = mistake
        return mark

    def _surely_carried(self) -> Iterator[Route]:
        for mistakes, answers in self._carried():
            yield (
                [mistake for mistake in mistakes if mistake not in self.doubtful.values()],
                {name: answer for name, answer in answers.items() if name not in self.doubtful},
            )

    def _credit(self, key: Key, answer: Any, values: Iterable[Any]) -> EntryCredit:
        return entry_credit(key.grader, answer, values, self.givens)

    def _credit_by(self, key: Key, answer: Any, routes: Iterable[Route]) -> EntryCredit:
        if self.router is None or key.id not in self.asks or not self._is_possible(key.id, answer):
            return EntryCredit()
        values = (
            value
            for mistakes, answers in routes
            for value in self.router.values(key.id, mistakes, self._fitting(answers))
        )
        return self._credit(key, answer, values)

    @cached_property
    def givens(self) -> tuple[Any, ...]:
        return tuple(vars(self.graph.float_given).values()) if self.graph else ()


def _by_entry(whole: PartMark, credit: EntryCredit, share: float, of_the_rest: str) -> PartMark:
    scored = replace(whole, score=whole.max * share)
    if not credit.right or (whole.mistake and not share):
        return scored
    where = f"{name_wrong(credit.wrong)} {of_the_rest}".strip()
    if whole.feedback == WRONG:
        return replace(scored, feedback=where)
    return replace(scored, feedback=f"{whole.feedback}\n\n{where}", where=f"\n\n{where}")
