"""A Markov chain whose states are seen: a sequence's probability, and later distributions."""

from dataclasses import dataclass
from typing import Annotated

from pencilml.generator import Draws, Family, Level, Matrix, Real, Vector, ask, fields
from pencilml.solvers import exact, hmm, linalg
from pencilml.templates.hmm import _model
from pencilml.templates.hmm._model import from_zero
from pencilml.templates.hmm._stories import STORIES

MOST_BALANCED_STATES = 5


@dataclass(frozen=True, kw_only=True)
class Givens(_model.ChainGivens):
    path: Annotated[
        tuple[int, ...] | None, _model.positions, "A sequence of states, counted from 1."
    ] = None
    steps: Annotated[
        int,
        fields.whole(1, _model.MOST_STEPS),
        "How many transitions the distribution is followed.",
    ] = 2
    between: Annotated[
        tuple[int, ...] | None,
        fields.list_of(fields.whole(), 2, 2),
        "Two states: the chance of going from the first to the second in two transitions is asked.",
    ] = None
    stationary: Annotated[
        bool, fields.flag(), "Whether to ask for the stationary distribution."
    ] = False

    def check(self) -> None:
        super().check()
        count = len(self.initial)
        for name, states in (("path", self.path), ("between", self.between)):
            known = not states or max(states) <= count
            fields.require(known, name, f"must hold states from 1 to {count}")
        if self.stationary:
            most = MOST_BALANCED_STATES
            fields.require(count <= most, "stationary", f"can be asked for at most {most} states")
            try:
                hmm.stationary(self.transition)
            except ZeroDivisionError:
                reason = "cannot be asked: this chain has more than one stationary distribution"
                fields.require(False, "stationary", reason)


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    count = 2 if level == "easy" else 3
    # Zeros keep the sums short, and at the hard level the balance equations too.
    zeros = {"easy": (0, 0), "standard": (0, 1, 1), "hard": (1, 1, 1)}[level]
    transition = tuple(rng.distribution(count, zeros=each) for each in rng.shuffled(zeros))
    left = all(transition[i][i] < 1 for i in range(count))
    entered = all(any(transition[i][j] for i in range(count) if i != j) for j in range(count))
    rng.require(left and entered, "every state is entered and left")
    path = [rng.integer(1, count)]
    while len(path) <= count:
        path.append(rng.choice(j for j, move in enumerate(transition[path[-1] - 1], 1) if move))
    rng.require(len(set(path)) > 1, "the sequence changes state")
    return Givens(
        initial=rng.distribution(count),
        transition=transition,
        path=tuple(path),
        between=None if level == "easy" else rng.sample(range(1, count + 1), 2),
        stationary=level == "hard",
        story=rng.choice(STORIES),
    )


@family.step(shown=True)
def moves(given: Givens) -> Matrix:
    return given.transition


@moves.mistake(_model.BACKWARDS)
def transposed(given: Givens) -> Matrix:
    return linalg.transpose(given.transition)


@family.part(ask.probability())
def path_probability(given: Givens, moves: Matrix) -> Real | None:
    if given.path is None:
        return None
    return hmm.chain_probability(given.initial, moves, from_zero(given.path))


@path_probability.mistake(_model.NO_INITIAL)
def initial_dropped(given: Givens, moves: Matrix) -> Real | None:
    return hmm.chain_probability((1,) * len(moves), moves, from_zero(given.path or ()))


@path_probability.mistake(
    "You multiplied initial probabilities only. After the first, each state depends on the last."
)
def taken_as_independent(given: Givens) -> Real:
    forgetful = (given.initial,) * len(given.initial)
    return hmm.chain_probability(given.initial, forgetful, from_zero(given.path or ()))


@family.part(ask.distribution(entries=Givens.state_names), marks=3, each=lambda given: given.steps)
def distribution(given: Givens, moves: Matrix, distribution: Matrix) -> Vector:
    return hmm.advance(distribution[-1] if distribution else given.initial, moves)


@distribution.mistake(
    "You counted only staying in each state. Add the moves into it from the rest."
)
def only_staying(given: Givens, moves: Matrix, distribution: Matrix) -> Vector:
    before = distribution[-1] if distribution else given.initial
    return tuple(share * moves[j][j] for j, share in enumerate(before))


@family.part(ask.probability())
def two_step(given: Givens, moves: Matrix) -> Real | None:
    if given.between is None:
        return None
    start, end = from_zero(given.between)
    return hmm.advance(moves[start], moves)[end]


@two_step.mistake("You squared one entry. Add over every state that could come in between.")
def entry_squared(given: Givens, moves: Matrix) -> Real:
    start, end = from_zero(given.between or ())
    return moves[start][end] ** 2


@family.part(ask.distribution(entries=Givens.state_names), marks=4)
def stationary(given: Givens) -> Vector | None:
    return hmm.stationary(given.transition) if given.stationary else None


@stationary.mistake(
    "Equal shares solve the equations made from the rows. Balance what flows into each state, "
    "which is a column."
)
def rows_balanced(given: Givens) -> Vector:
    return (exact.divide(1, len(given.initial)),) * len(given.initial)


@stationary.mistake("You averaged each column. Weight each row by the share of its own state.")
def columns_averaged(given: Givens) -> Vector:
    return tuple(map(linalg.mean, linalg.transpose(given.transition)))


family.figure(_model.chain_diagram)
