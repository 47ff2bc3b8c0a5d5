"""The probability of an observed sequence, by the forward algorithm's trellis."""

from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated

from pencilml.generator import Draws, Family, Level, Matrix, Real, Vector, ask, fields
from pencilml.solvers import hmm, linalg
from pencilml.templates.hmm import _model
from pencilml.templates.hmm._stories import ENDING_STORIES, STORIES

if TYPE_CHECKING:
    from pencilml.generator.figures import Diagram

NEVER, ALWAYS = Fraction(0), Fraction(1)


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
        horizon=None if level == "easy" else rng.integer(8, 16),
        story=rng.choice(STORIES),
    )


def _draw_ending(rng: Draws) -> Givens:
    """Three states that emit two symbols, and a fourth that ends the sequence with a third."""
    return Givens(
        initial=(*rng.distribution(3), NEVER),
        transition=(*_model.draw_moves(rng, 3, 4), (NEVER, NEVER, NEVER, ALWAYS)),
        emission=(*((*rng.distribution(2), NEVER) for _ in range(3)), (NEVER, NEVER, ALWAYS)),
        observed=(*rng.shuffled((1, 2, rng.integer(1, 2))), 3),
        horizon=rng.integer(8, 16),
        story=rng.choice(ENDING_STORIES),
    )


_model.declare_trellis(family)


@_model.column_part(family)
def alpha(trellis: hmm.Trellis, alpha: Matrix) -> Vector:
    return hmm.next_column(trellis, alpha, hmm.advance)


@alpha.mistake("You kept only the best way into each state, as Viterbi does. Add all the ways.")
def max_for_sum(trellis: hmm.Trellis, alpha: Matrix) -> Vector:
    return hmm.next_column(trellis, alpha, hmm.best_arrivals)


@alpha.mistake(
    "You used a state's probability of staying for every way into it. "
    "Each earlier state has its own transition."
)
def staying_for_moving(trellis: hmm.Trellis, alpha: Matrix, index: int) -> Vector:
    staying = [row[j] for j, row in enumerate(trellis.transition)]
    arriving = linalg.scale(sum(alpha[-1]), staying) if alpha else trellis.initial
    return linalg.multiply(arriving, trellis.likelihoods[index - 1])


@alpha.mistake("You stopped after the transitions. Multiply by each state's emission as well.")
def later_emissions_dropped(trellis: hmm.Trellis, alpha: Matrix) -> Vector:
    if alpha:
        return hmm.advance(alpha[-1], trellis.transition)
    return linalg.multiply(trellis.initial, trellis.likelihoods[0])


@family.part(ask.probability())
def total(alpha: Matrix) -> Real:
    return sum(alpha[-1])


@total.mistake("That is one entry of the last column. The path may end in any state, so add them.")
def one_entry(alpha: Matrix) -> Real:
    return max(alpha[-1])


@total.mistake("You added every column. The last one already accounts for the whole sequence.")
def every_column(alpha: Matrix) -> Real:
    return sum(map(sum, alpha))


@family.part(ask.probability())
def path_probability(given: Givens, trellis: hmm.Trellis) -> Real | None:
    return hmm.joint(trellis, _model.from_zero(given.path)) if given.path else None


@family.part(ask.integer(low=1))
def forward_cost(given: Givens) -> int | None:
    return len(given.initial) ** 2 * (given.horizon - 1) if given.horizon else None


@forward_cost.mistake("The first column needs no transitions, so there is one round fewer.")
def first_column_counted(given: Givens) -> int | None:
    return len(given.initial) ** 2 * given.horizon if given.horizon else None


@forward_cost.mistake("You counted one product for each entry. An entry sums over every state.")
def one_product_each(given: Givens) -> int | None:
    return len(given.initial) * (given.horizon - 1) if given.horizon else None


# A number, not an integer, since a calculator cannot show all the digits of a large power.
@family.part(ask.number(low=1), marks=1)
def path_count(given: Givens) -> int | None:
    return int(len(given.initial) ** given.horizon) if given.horizon else None


@path_count.mistake("The number of states is the base, and the number of steps is the exponent.")
def power_reversed(given: Givens) -> int | None:
    return int(given.horizon ** len(given.initial)) if given.horizon else None


family.figure(_model.chain_diagram)


@family.figure
def columns(given: Givens) -> "Diagram | None":
    return _model.trellis_diagram(given)
