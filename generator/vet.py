"""The rules that every issued draw passes, and the loop that redraws until one does."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import combinations, cycle
from typing import Any, NamedTuple

from pencilml.generator.calculation import call
from pencilml.generator.draws import Draws, Level
from pencilml.generator.errors import AuthorError, GivensError, RejectedError
from pencilml.generator.family import Family
from pencilml.generator.givens import read_givens
from pencilml.generator.graph import Graph, Part
from pencilml.generator.keys import SAME, Key, exact_keys
from pencilml.generator.mistakes import any_match, symptoms
from pencilml.generator.values import (
    AnyOf,
    is_short,
    leaves,
    map_leaves,
    options_of,
    pieces_of_shape,
    shape_of,
)
from pencilml.grader import BoxType, MadeOf

MOST_ATTEMPTS = 1000
CARRIED_ERROR = 0.0005
"""The most that rounding to four significant figures changes a number."""
LEAST_MARGIN = 0.0299
"""Just under 3%, so that no round margin sits on the edge, where platforms could differ."""
APART = 2.1
"""Tolerances between two answers, so that neither can be rounded into the other."""

Parts = Mapping[str, Part]
Right = Mapping[str, Sequence[Any]]


class NoDrawError(AuthorError):
    """The message ends with the rule that was broken most."""


class Vetted(NamedTuple):
    graph: Graph
    keys: dict[str, Key]
    rejections: Counter[str]


def draw_vetted(family: Family[Any], rng: Draws, level: Level) -> Vetted:
    rejections: Counter[str] = Counter()
    for _ in range(MOST_ATTEMPTS):
        try:
            graph = Graph(family, _draw_givens(family, rng, level))
            return Vetted(graph, vet(graph), rejections)
        except (RejectedError, GivensError) as rule:
            rejections[str(rule)] += 1
    ((commonest, times),) = rejections.most_common(1)
    raise NoDrawError(
        f"none of {MOST_ATTEMPTS} draws passed the vet; {times} broke the rule: {commonest}"
    )


def _draw_givens(family: Family[Any], rng: Draws, level: Level) -> Any:
    if family.drawer is None:
        raise AuthorError("the family has no function marked @family.draw")
    try:
        drawn = vars(family.drawer(rng, level))
    except (RejectedError, GivensError):
        raise
    except Exception as error:
        place = f"{family.drawer.__code__.co_filename}, '{family.drawer.__name__}'"
        raise AuthorError(f"{place} raised {type(error).__name__}: {error}") from error
    return read_givens(family.givens, drawn)


def vet(graph: Graph) -> dict[str, Key]:
    """The exact keys of a good draw. Cheap rules come first, and exact arithmetic last."""
    _check_own_rules(graph)
    parts = graph.parts(graph.floats)
    right = graph.right_values()
    _check_decisions(graph, parts)
    _check_blind_answers(graph, parts, right)
    _check_rounding(graph, parts, right)
    _check_mistakes(graph, parts, right)
    _check_free_directions(graph, parts, right)
    keys = exact_keys(graph, right)
    _require(keys.keys() == parts.keys(), "exact and float arithmetic ask the same parts")
    for name, key in keys.items():
        agree = any_match(key.grader, key.values[:1], right[name], SAME)
        _require(agree, f"exact and float arithmetic agree on '{name}'")
    return keys


def _require(condition: bool, rule: str) -> None:
    if not condition:
        raise RejectedError(rule)


def _check_own_rules(graph: Graph) -> None:
    if not graph.family.rules:
        return
    # Without float dust, a value on a rule's edge falls the same way on every platform.
    needed = {name for _, formula in graph.family.rules for name in formula.needs}
    scope = {
        name: value if name == "given" else map_leaves(_without_dust, value)
        for name, value in graph.scope(graph.floats, graph.float_given).items()
        if name in needed
    }
    for description, formula in graph.family.rules:
        passed = call(formula, scope)
        _require(passed is None or bool(passed), description)


def _without_dust(leaf: Any) -> Any:
    return float(f"{leaf:.12g}") if type(leaf) is float else leaf


def _check_decisions(graph: Graph, parts: Parts) -> None:
    for name, result in graph.floats.items():
        if isinstance(result, AnyOf):
            is_label = name in parts and parts[name].kind.made_of is MadeOf.LABELS
            tied = is_label and len(set(result.options)) > 1
            _require(not tied and result.margin >= LEAST_MARGIN, f"no near-tie in '{name}'")


def _check_blind_answers(graph: Graph, parts: Parts, right: Right) -> None:
    guesses = cache(partial(_blind_answers, tuple(vars(graph.float_given).values())))
    for name, part in parts.items():
        ask, kind = part.ask, part.kind
        possible = ask.is_possible(kind, right[name]) or ask.is_possible(
            kind, map_leaves(_without_dust, right[name])
        )
        _require(possible, f"'{name}' is a possible value")
        if kind.box is BoxType.TICKS:
            blank_or_full = (), tuple(option.label for option in ask.options_for(graph.given))
            _require(
                not any_match(kind, blank_or_full, right[name]),
                f"'{name}' has both a right and a wrong option",
            )
        if ask.computed and kind.box is BoxType.NUMBER:
            shape = shape_of(right[name][0])
            blind = (_filled(shape, 0), _filled(shape, 1)) if kind.is_exact else guesses(shape)
            _require(
                not any_match(kind, blind, right[name]), f"no blind answer is right for '{name}'"
            )


def _blind_answers(givens: tuple[Any, ...], shape: tuple[int, ...]) -> set[Any]:
    """0, 1, 1/2 and every given that could be copied out."""
    blind = {_filled(shape, constant) for constant in (0.0, 1.0, 0.5)}
    if shape not in ((), (1,)):
        return blind.union(*(pieces_of_shape(given, shape) for given in givens))
    return blind | {_filled(shape, leaf) for leaf in leaves(givens) if type(leaf) in (int, float)}


def _filled(shape: tuple[int, ...], constant: float) -> Any:
    return (_filled(shape[1:], constant),) * shape[0] if shape else constant


def _check_mistakes(graph: Graph, parts: Parts, right: Right) -> None:
    found = symptoms(graph, parts, right)
    least = graph.family.least_mistakes
    applying = "the mistake applies" if least == 1 else f"at least {least} mistakes apply"
    _require(len(found) >= least, applying)
    for mistake, name, values in found:
        kind = parts[name].kind
        passes = any_match(kind, values, right[name], APART) or any(
            kind.doubt(value, key) for value in values for key in right[name]
        )
        _require(not passes, f"the mistake '{mistake.id}' is marked wrong")
    for one, other in combinations(found, 2):
        if one.part == other.part:
            alike = any_match(parts[one.part].kind, one.values, other.values, APART)
            _require(not alike, f"the mistakes '{one.mistake.id}' and '{other.mistake.id}' differ")


def _check_rounding(graph: Graph, parts: Parts, right: Right) -> None:
    """Carrying four figures uses at most half the tolerance; the last rounding needs the rest.

    In round n a number is pushed up or down by bit n of its position. So any two numbers are
    pushed apart in some round, which shows up a subtraction that cancels.
    """
    spare_short = graph.family.short_is_exact
    floats = [leaf for leaf in leaves(graph.floats) if type(leaf) is float]
    rounded = len(floats) - (sum(map(is_short, floats)) if spare_short else 0)
    for bit in range(rounded.bit_length()):
        blurred = graph.changes(blur=_pushed_by(bit, spare_short))
        if name := _first_astray(blurred, parts, right, 0.5):
            raise RejectedError(f"carrying four figures is enough for '{name}'")


def _first_astray(
    changes: Iterator[tuple[str, Any]], parts: Parts, right: Right, slack: float
) -> str | None:
    for name, result in changes:
        if name in parts and not any_match(
            parts[name].kind, options_of(result)[:1], right[name], slack
        ):
            return name
    return None


def _pushed_by(bit: int, spare_short: bool) -> Callable[[Any], Any]:
    factors = cycle([1 - CARRIED_ERROR] * 2**bit + [1 + CARRIED_ERROR] * 2**bit)

    def push(leaf: Any) -> Any:
        if type(leaf) is not float or (spare_short and is_short(leaf)):
            return leaf
        return leaf * next(factors)

    return partial(map_leaves, push)


def _check_free_directions(graph: Graph, parts: Parts, right: Right) -> None:
    """Whatever length and sign a student picks for a direction, later parts stay right."""
    for name, part in parts.items():
        if part.kind.any_multiple:
            multiple = {name: tuple(-3 * entry for entry in right[name][0])}
            if later := _first_astray(graph.changes(answers=multiple), parts, right, 1.0):
                raise RejectedError(f"'{later}' allows any multiple of '{name}'")
