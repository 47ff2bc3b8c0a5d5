"""The most probable hidden path, by Viterbi's trellis and backtracking."""

from dataclasses import dataclass

from pencilml.generator import AnyOf, Draws, Family, Level, Matrix, Real, Vector, ask, fields
from pencilml.generator.values import largest, to_floats
from pencilml.solvers import hmm, linalg
from pencilml.templates.hmm import _model
from pencilml.templates.hmm._model import Labels, from_zero, leader, to_labels
from pencilml.templates.hmm._stories import STORIES

MOST_TIES = 4096
"""A key lists every best path, and there can be as many as there are paths."""
CLEAR_MARGIN = 0.029
SIZES = {"easy": (2, 3), "standard": (3, 3), "hard": (3, 4)}
"""States and steps."""


@dataclass(frozen=True, kw_only=True)
class Givens(_model.TrellisGivens):
    def check(self) -> None:
        super().check()
        if self.count ** len(self.observed) > MOST_TIES:
            tied = hmm.backtrack(hmm.viterbi(self.trellis()), self.transition, MOST_TIES + 1)
            reason = f"has over {MOST_TIES:,} equally good paths. Shorten it, or break the ties."
            fields.require(len(tied) <= MOST_TIES, "observed", reason)

    def pointers(self, weights: Vector, state: int) -> Labels:
        return to_labels(hmm.pointers(weights, self.transition, state))


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    count, steps = SIZES[level]
    for _ in range(10):
        initial, transition = rng.distribution(count), _model.draw_moves(rng, count, count)
        emission = tuple(rng.distribution(count) for _ in range(count))
        floats = to_floats((initial, transition, emission))
        for _ in range(4):
            observed = tuple(rng.integer(1, count) for _ in range(steps))
            model = hmm.trellis(floats[0], floats[1], floats[2], from_zero(observed))
            if telling := len(set(observed)) > 1 and _needs_backtracking(model):
                break
        if telling:
            break
    rng.require(telling, "the best path wins clearly, and is not the best state of each column")
    return Givens(
        initial=initial,
        transition=transition,
        emission=emission,
        observed=observed,
        path=_draw_rival(rng, model) if level == "hard" else None,
        story=rng.choice(STORIES),
    )


def _needs_backtracking(model: hmm.Trellis) -> bool:
    deltas = hmm.viterbi(model)
    (path,) = hmm.backtrack(deltas, model.transition, 1)
    ways_in = (linalg.column(model.transition, state) for state in path[1:])
    contests = [*map(linalg.multiply, deltas, ways_in), deltas[-1]]
    return path != tuple(map(leader, deltas)) and all(
        largest(range(len(scores)), scores).margin > CLEAR_MARGIN for scores in contests
    )


def _draw_rival(rng: Draws, model: hmm.Trellis) -> tuple[int, ...]:
    """One of the runners-up, counted from 1."""
    joints = hmm.joints(model)
    ranked = sorted(joints, key=lambda path: -round(float(joints[path]), 12))
    return tuple(state + 1 for state in rng.choice(ranked[1:6]))


_model.declare_trellis(family)


@_model.column_part(family)
def delta(trellis: hmm.Trellis, delta: Matrix) -> Vector:
    return hmm.next_column(trellis, delta, hmm.best_arrivals)


delta.wrong("sum-for-max", lambda trellis, delta: hmm.next_column(trellis, delta, hmm.advance))


@delta.mistake()
def leader_extended(trellis: hmm.Trellis, delta: Matrix) -> Vector:
    return hmm.next_column(trellis, delta, lambda w, moves: linalg.scale(max(w), moves[leader(w)]))


@family.part(ask.sequence(Givens.states))
def best_path(trellis: hmm.Trellis, delta: Matrix) -> AnyOf[Labels] | None:
    paths = hmm.backtrack(delta, trellis.transition, MOST_TIES)
    return AnyOf(tuple(map(to_labels, paths))) if paths else None


best_path.wrong("best-state-per-column", lambda delta: to_labels(tuple(map(leader, delta))))


@best_path.mistake()
def not_reversed(trellis: hmm.Trellis, delta: Matrix) -> Labels | None:
    paths = hmm.backtrack(delta, trellis.transition, 1)
    return to_labels(paths[0][::-1]) if paths else None


@family.part(ask.probability())
def best_probability(delta: Matrix) -> Real:
    return max(delta[-1])


best_probability.wrong("last-column-added", lambda delta: sum(delta[-1]))

path_probability = _model.declare_path_probability(family)


@path_probability.mistake()
def emissions_dropped(trellis: hmm.Trellis, path: tuple[int, ...]) -> Real:
    return hmm.chain_probability(trellis.initial, trellis.transition, from_zero(path))


family.figure(_model.chain_diagram)
family.figure(_model.best_in_trellis)
