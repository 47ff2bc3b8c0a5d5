"""The probability of an observed sequence, by summing over every hidden path."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Annotated

from pencilml.generator import (
    AnyOf,
    Draws,
    Family,
    Level,
    Real,
    Vector,
    ask,
    fields,
    largest,
    notation,
)
from pencilml.generator.values import to_floats
from pencilml.solvers import exact, hmm, linalg
from pencilml.templates.hmm import _model
from pencilml.templates.hmm._model import Labels, from_labels, from_zero, to_labels
from pencilml.templates.hmm._stories import STORIES

Joints = dict[hmm.Path, Real]

MOST_PATHS = 1024
MOST_STEP_COLUMNS = 4
SEQUENCES = tuple(seen for seen in product((1, 2, 3), repeat=3) if len(set(seen)) > 1)
POSSIBLE_PATHS = {"easy": (4,), "standard": (5, 6), "hard": (7, 8)}
"""How many paths of a draw have a probability above 0, and so must be multiplied out."""


@dataclass(frozen=True, kw_only=True)
class Givens(_model.HmmGivens):
    path: Annotated[
        tuple[int, ...] | None, _model.positions, "A state for each step, counted from 1."
    ] = None
    step: Annotated[
        int | None, fields.whole(), "A step, counted from 1, whose state's posterior is asked."
    ] = None

    def check(self) -> None:
        super().check()
        count, steps = len(self.initial), len(self.observed)
        fields.require(
            count**steps <= MOST_PATHS,
            "observed",
            f"is too long: {steps} steps through {count} states make {count**steps:,} paths, "
            f"and at most {MOST_PATHS:,} can be listed. "
            "The families hmm-forward and viterbi take longer sequences.",
        )
        self.check_path(self.path)
        fields.require((self.step or 1) <= steps, "step", f"must be from 1 to {steps}")

    def path_table(self, joints: Joints) -> str:
        """Every path with its factors: a column for each step while those fit a page."""
        model = self.trellis()
        steps = [f"Step {t}: {self.symbol(seen)}" for t, seen in enumerate(self.observed, start=1)]
        fits = len(steps) <= MOST_STEP_COLUMNS
        pair = cache(lambda factors: f"${notation.times(factors)}$")
        names = [notation.label(state.label) for state in self.states()]

        def row(path: hmm.Path, joint: Real) -> list[str]:
            pairs = list(map(pair, hmm.factors(model, path)))
            states = r"\, ".join(names[state] for state in path)
            result = notation.equals(joint).removeprefix("= ")
            return [f"${states}$", *(pairs if fits else [" × ".join(pairs)]), f"${result}$"]

        header = ["Path", *(steps if fits else ["Factors"]), "$P(V, q)$"]
        return notation.table(header, (row(path, joint) for path, joint in joints.items()))


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    count = 2 if level == "easy" else 3
    initial = rng.distribution(count, zeros=int(level == "standard"))
    transition = tuple(rng.distribution(count, zeros=count - 2) for _ in range(count))
    rows = tuple(rng.distribution(3, zeros=int(j == 0)) for j in range(count))
    start, moves, floats = to_floats((initial, transition, rows))
    # The paths left depend on which state cannot emit a symbol, and on when that one is seen.
    sequences = [seen for seen in SEQUENCES if floats[0].index(0) + 1 in seen]
    for _ in range(8):
        shift, observed = rng.integer(0, count - 1), rng.choice(sequences)
        model = hmm.trellis(start, moves, floats[shift:] + floats[:shift], from_zero(observed))
        possible = {path: p for path, p in hmm.joints(model).items() if p}
        if len(possible) in POSSIBLE_PATHS[level]:
            break
    rng.require(len(possible) in POSSIBLE_PATHS[level], "the zeros leave a handful of paths")
    telling = list(_telling_paths(model, possible))
    rng.require(bool(telling), "some path tells the misreadings apart")
    return Givens(
        initial=initial,
        transition=transition,
        emission=rows[shift:] + rows[:shift],
        observed=observed,
        path=tuple(state + 1 for state in rng.choice(telling)),
        step=2 if level == "hard" else None,
        story=rng.choice(STORIES),
    )


def _telling_paths(model: hmm.Trellis, possible: Joints) -> Iterator[hmm.Path]:
    """Paths other than the best, on which no two misreadings agree and none gives 0."""
    backwards = model._replace(transition=linalg.transpose(model.transition))
    best = max(possible.values())
    for path, joint in possible.items():
        distinct = model.initial[path[0]] != model.likelihoods[0][path[0]]
        if distinct and not exact.is_close(joint, best) and hmm.joint(backwards, path):
            yield path


_model.declare_trellis(family)


@family.part(ask.integer(low=1), marks=1)
def path_count(given: Givens) -> int:
    return int(len(given.initial) ** len(given.observed))


@path_count.mistake("You multiplied the states by the steps. Each step multiplies the count.")
def states_times_steps(given: Givens) -> int:
    return len(given.initial) * len(given.observed)


@path_count.mistake("You raised the steps to the power of the states. It is the other way round.")
def power_reversed(given: Givens) -> int:
    return int(len(given.observed) ** len(given.initial))


@family.part(ask.probability())
def path_probability(given: Givens, trellis: hmm.Trellis) -> Real | None:
    return hmm.joint(trellis, from_zero(given.path)) if given.path else None


@family.step()
def joints(trellis: hmm.Trellis) -> Joints:
    return hmm.joints(trellis)


def _own_joints(given: Givens, joints: Joints, path_probability: Real | None) -> Joints:
    """A student reuses the one term that they have already worked out."""
    if given.path is None or path_probability is None:
        return joints
    return joints | {from_zero(given.path): path_probability}


@family.part(ask.probability(), marks=4)
def total(given: Givens, joints: Joints, path_probability: Real | None = None) -> Real:
    return sum(filter(None, _own_joints(given, joints, path_probability).values()))


@total.mistake("That is the probability of the best path alone. Add up all the paths.")
def max_for_sum(joints: Joints) -> Real:
    return max(joints.values())


def _likeliest(joints: Joints) -> AnyOf[hmm.Path]:
    possible = {path: joint for path, joint in joints.items() if joint}
    return largest(possible, possible.values())


@family.part(ask.sequence(Givens.states))
def best_path(joints: Joints) -> AnyOf[Labels]:
    best = _likeliest(joints)
    return AnyOf(tuple(map(to_labels, best.options)), best.margin)


@best_path.mistake("You chose the best state one step at a time. Compare whole paths instead.")
def best_state_per_step(trellis: hmm.Trellis, joints: Joints) -> AnyOf[Labels] | None:
    def winner(scores: Vector) -> int:
        return largest(range(len(scores)), scores).options[0]

    greedy: list[int] = []
    for emitted in trellis.likelihoods:
        entry = trellis.transition[greedy[-1]] if greedy else trellis.initial
        greedy.append(winner(linalg.multiply(entry, emitted)))
    routes = dict.fromkeys([tuple(greedy), tuple(map(winner, hmm.forward(trellis)))])
    best = _likeliest(joints).options
    wrong = tuple(to_labels(path) for path in routes if path not in best)
    return AnyOf(wrong) if wrong else None


@family.part(ask.probability())
def best_posterior(
    given: Givens,
    joints: Joints,
    total: Real,
    best_path: Labels,
    path_probability: Real | None = None,
) -> Real | None:
    path = from_labels(best_path)
    reused = given.path and path == from_zero(given.path)
    joint = path_probability if reused else joints[path]
    # Naming an impossible path and answering 0 earns nothing.
    return joint / total if joint else None


@best_posterior.mistake("That is the joint probability. Divide it by that of the observations.")
def not_normalised(joints: Joints, best_path: Labels) -> Real:
    return joints[from_labels(best_path)]


@family.step()
def state_joints(
    given: Givens, joints: Joints, path_probability: Real | None = None
) -> Vector | None:
    if given.step is None:
        return None
    sums: list[Real] = [0] * len(given.initial)
    for path, joint in _own_joints(given, joints, path_probability).items():
        if joint:
            sums[path[given.step - 1]] += joint
    return tuple(sums)


@family.part(ask.distribution(entries=Givens.state_names), marks=3)
def state_posteriors(state_joints: Vector, total: Real) -> AnyOf[Vector]:
    # The two routes part only for a student whose total is not the sum of the paths.
    routes = (linalg.normalise(state_joints), tuple(joint / total for joint in state_joints))
    return AnyOf(routes[:1] if exact.is_close(sum(state_joints), total) else routes)


@state_posteriors.mistake("You used the observations only up to that step. Later ones count too.")
def later_observations_ignored(given: Givens, trellis: hmm.Trellis) -> Vector | None:
    return linalg.normalise(hmm.forward(trellis)[given.step - 1]) if given.step else None


@state_posteriors.mistake("These are joint probabilities. Divide each by that of the observations.")
def states_not_normalised(state_joints: Vector) -> Vector:
    return state_joints


family.figure(_model.chain_diagram)
family.figure(_model.best_in_trellis)
