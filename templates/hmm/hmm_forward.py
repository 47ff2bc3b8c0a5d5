"""The probability of an observed sequence, by the forward algorithm's trellis."""

from dataclasses import dataclass
from typing import Annotated

from pencilml.generator import Draws, Family, Level, Matrix, Real, Vector, ask, fields
from pencilml.solvers import hmm, linalg
from pencilml.templates.hmm import _model
from pencilml.templates.hmm._stories import ENDING_STORIES, STORIES


@dataclass(frozen=True, kw_only=True)
class Givens(_model.TrellisGivens):
    horizon: Annotated[
        int | None,
        fields.whole(2, _model.MOST_TRELLIS_STEPS),
        "The length of a sequence for which the cost is asked.",
    ] = None

    def end_state(self) -> int | None:
        """A state, counted from 1, that is never left and alone emits the last symbol seen."""
        state, *others = (j for j, row in enumerate(self.emission) if row[self.observed[-1] - 1])
        return state + 1 if not others and self.transition[state][state] == 1 else None


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    if level == "hard":
        return _draw_ending(rng)
    count = 2 if level == "easy" else 3
    observed = tuple(rng.integer(1, count) for _ in range(3))
    rng.require(len(set(observed)) > 1, "the symbols vary")
    return Givens(
        initial=rng.distribution(count),
        transition=_model.draw_moves(rng, count, count),
        emission=tuple(rng.distribution(count) for _ in range(count)),
        observed=observed,
        horizon=None if level == "easy" else rng.integer(6, 19),
        story=rng.choice(STORIES),
    )


def _draw_ending(rng: Draws) -> Givens:
    """Three states that emit two symbols, and a fourth that ends the sequence with a third."""
    initial, moves = rng.distribution(3), _model.draw_moves(rng, 3, 4)
    emission: Matrix = tuple((*rng.distribution(2), 0) for _ in range(3))
    return Givens(
        initial=(*initial, 0),
        transition=(*moves, (0, 0, 0, 1)),
        emission=(*emission, (0, 0, 1)),
        observed=(*rng.shuffled((1, 2, rng.integer(1, 2))), 3),
        horizon=rng.integer(6, 19),
        story=rng.choice(ENDING_STORIES),
    )


_model.declare_trellis(family)


@_model.column_part(family)
def alpha(trellis: hmm.Trellis, alpha: Matrix) -> Vector:
    return hmm.next_column(trellis, alpha, hmm.advance)


alpha.wrong(
    "max-for-sum", lambda trellis, alpha: hmm.next_column(trellis, alpha, hmm.best_arrivals)
)


@alpha.mistake()
def staying_for_moving(trellis: hmm.Trellis, alpha: Matrix) -> Vector:
    staying = _model.staying(trellis.transition)
    return hmm.next_column(trellis, alpha, lambda before, _: linalg.scale(sum(before), staying))


@alpha.mistake()
def later_emissions_dropped(trellis: hmm.Trellis, alpha: Matrix) -> Vector:
    return hmm.advance(alpha[-1], trellis.transition) if alpha else hmm.forward(trellis)[0]


@family.part(ask.probability())
def total(alpha: Matrix) -> Real:
    return sum(alpha[-1])


total.wrong("one-entry", lambda alpha: max(alpha[-1]))
total.wrong("every-column", lambda alpha: sum(map(sum, alpha)))

_model.declare_path_probability(family)


@family.part(ask.integer(low=1))
def forward_cost(count: int, horizon: int) -> int:
    return count**2 * (horizon - 1)


forward_cost.wrong("first-column-counted", horizon=lambda horizon: horizon + 1)
forward_cost.wrong("one-product-each", lambda count, horizon: count * (horizon - 1))


# A number, not an integer, since a calculator cannot show all the digits of a large power.
@family.part(ask.number(low=1), marks=1)
def path_count(count: int, horizon: int) -> int:
    return int(count**horizon)


path_count.wrong("power-reversed", lambda count, horizon: horizon**count)

family.figure(_model.chain_diagram)
family.figure(_model.empty_trellis)
