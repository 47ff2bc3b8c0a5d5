"""Ask a part as a choice: among its own labels, or among options made from its mistakes.

Options that each differ from the key in one way would point at it, as the one most like the rest.
So one variation is applied to the key and to every mistake alike, and each option has a twin.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple

from pencilml._lms.questions.model import Box, Form, Option
from pencilml._lms.questions.variations import Variation, variations
from pencilml._lms.questions.wrong import Wrong
from pencilml.generator import notation
from pencilml.generator.errors import PencilMLError, RejectedError
from pencilml.generator.exact_text import as_expression, exact_text, ordered_terms
from pencilml.generator.graph import Graph
from pencilml.generator.keys import Key
from pencilml.generator.mistakes import any_match
from pencilml.generator.values import map_leaves, options_of
from pencilml.grader import UnreadableError
from pencilml.grader.kinds.closeness import DUST
from pencilml.grader.kinds.regions import merged
from pencilml.render.paper import part_letter

_FEWEST_OPTIONS = 4
_MOST_PAIRS = 4
_APART = 3
"""Options differ by this many tolerances, so that no fair rounding lies between two."""
_CHOOSE = "Here you type nothing: choose the option that equals your answer, up to rounding."
_INSTRUCTIONS = {
    "sequence": "Here you type nothing: choose one option.",
    "boundary": f"{_CHOOSE} Each equation is scaled so that its first coefficient is 1.",
    "direction": "Here you type nothing: choose the option that is a multiple of your answer.",
}


def listed_choice(key: Key, captions: Mapping[str, str], wrong: Sequence[Wrong]) -> Form:
    feedback = {w.value: w.feedback for w in reversed(wrong) if not w.is_carried}
    options = (
        Option(_letter(at), caption, label, label in key.values, feedback.get(label, ""))
        for at, (label, caption) in enumerate(captions.items())
    )
    return Form("Choose one option below.", (Box(options=tuple(options)),))


def made_choice(
    key: Key,
    captions: Mapping[str, str],
    graph: Graph,
    wrong: Sequence[Wrong],
    rng: Random,
    position: int,
) -> Form:
    maker = _Maker(key, captions, graph)
    found = maker.candidates(wrong, rng)
    if len(found) < 2 or not found[0].is_right:
        raise PencilMLError(
            f"the part '{key.id}' cannot be made into a choice. Leave it out with 'parts'."
        )
    model, *others = found
    rng.shuffle(others)
    others.insert(position % len(found), model)
    options = (
        Option(_letter(at), c.caption, c.answer, c.is_right, c.feedback)
        for at, c in enumerate(others)
    )
    return Form(_INSTRUCTIONS.get(key.kind, _CHOOSE), (Box(options=tuple(options)),))


def _letter(index: int) -> str:
    return part_letter(index).upper()


class _Candidate(NamedTuple):
    value: Any
    """In floats, or for a formula, a SymPy expression."""
    caption: str
    answer: str
    reading: Any
    is_right: bool = False
    feedback: str = ""


class _Maker:
    def __init__(self, key: Key, captions: Mapping[str, str], graph: Graph) -> None:
        self.key, self.captions, self.graph = key, captions, graph
        self.variables = key.options.get("vars", ())
        self.figures = next((n for n in range(3, 8) if self._is_precise_enough(n)), 8)

    def candidates(self, wrong: Sequence[Wrong], rng: Random) -> list[_Candidate]:
        """The right ones come first."""
        found: list[_Candidate] = []
        for value in self._right_values()[: _MOST_PAIRS - 1]:
            found += self._new([value], found, is_right=True)
        for w in wrong:
            if len(found) < _MOST_PAIRS - w.is_carried:
                made = self._new(self._values_of(w), found)
                found += [candidate._replace(feedback=w.feedback) for candidate in made]
        if not found:
            return []
        ranks = variations(self.key.kind, [c.value for c in found], list(self.captions))
        changes = [change for rank in ranks for change in rng.sample(rank, len(rank))]
        for _ in range(2):
            found += self._twins(changes, found)
            if len(found) >= _FEWEST_OPTIONS:
                break
        return found

    def _twins(self, changes: Sequence[Variation], found: list[_Candidate]) -> list[_Candidate]:
        """From the first change that gives every option a twin, or else the one that gives most."""
        best: list[_Candidate] = []
        for change in changes:
            best = max(best, self._new((change(c.value) for c in found), found), key=len)
            if len(best) == len(found):
                break
        return best

    def _right_values(self) -> list[Any]:
        if self.key.kind != "formula":
            return list(self.key.values)
        exact = self.graph.right_values(exact=True)[self.key.id]
        return [as_expression(formula, self.variables) for formula in exact]

    def _values_of(self, wrong: Wrong) -> Iterator[Any]:
        if self.key.kind != "formula":
            yield wrong.value
            return
        exact = self.graph.vary([wrong.mistake], exact=True).get(self.key.id)
        for formula in options_of(exact)[:1]:
            with suppress(ArithmeticError, ValueError, RejectedError):
                yield as_expression(formula, self.variables)

    def _new(
        self, values: Iterable[Any], found: Sequence[_Candidate], is_right: bool = False
    ) -> list[_Candidate]:
        """Those that can be told from all others, by the grader and in print."""
        new: list[_Candidate] = []
        grader = self.key.grader
        for value in values:
            try:
                candidate = self._candidate(value)._replace(is_right=is_right)
            except (UnreadableError, ArithmeticError):
                continue
            rivals = [other.reading for other in (*found, *new)]
            rivals += () if is_right else self.key.values
            if not (
                grader.flaw(candidate.reading)
                or any(candidate.caption == other.caption for other in (*found, *new))
                or any_match(grader, [candidate.reading], rivals, _APART)
                or any_match(grader, rivals, [candidate.reading], _APART)
            ):
                new.append(candidate)
        return new

    def _candidate(self, value: Any) -> _Candidate:
        kind, grader = self.key.kind, self.key.grader
        if kind == "formula":
            answer = exact_text(kind, lambda *_: value, self.variables)
            caption = f"${notation.tex(value)}$"
        elif kind == "sequence":
            answer = grader.write(value)
            caption = ", ".join(self.captions[label] for label in value)
        else:
            value = _in_one_style(kind, value)
            answer = grader.write(value, 12)
            caption = self._caption(_rounded(value, self.figures))
        return _Candidate(value, caption, answer, grader.read(answer))

    def _caption(self, value: Any) -> str:
        if not value:
            return "none"
        match self.key.kind:
            case "boundary":
                return f"${notation.polynomial(value, self.variables)} = 0$"
            case "interval":
                return f"${notation.region(value)}$"
            case "set":
                return r"$\{" + r",\ ".join(map(notation.tex, value)) + r"\}$"
        return f"${notation.tex(value)}$"

    def _is_precise_enough(self, figures: int) -> bool:
        if self.key.kind in ("formula", "sequence"):
            return True
        return all(
            self.key.grader.matches(
                map_leaves(float, _rounded(_in_one_style(self.key.kind, value), figures)), value
            )
            for value in self.key.values
        )


def _in_one_style(kind: str, value: Any) -> Any:
    match kind:
        case "interval":
            return merged(value)
        case "set":
            return tuple(sorted(value))
        case "direction":
            largest = max(value, key=abs)
            return tuple(entry / largest for entry in value)
    floor: float = 1000 * DUST * max(map(abs, value.values()), default=0)
    terms = [(powers, c) for powers, c in ordered_terms(value) if abs(float(c)) > floor]
    return {powers: c / terms[0][1] for powers, c in terms}


def _rounded(value: Any, figures: int) -> Any:
    return map_leaves(lambda x: Fraction(f"{x:.{figures}g}") if math.isfinite(x) else x, value)
