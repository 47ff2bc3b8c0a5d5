"""The probability of an observed sequence, by summing over every hidden path."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Annotated

from pencilml.generator import AnyOf, Draws, Family, Level, Real, Vector, ask, fields
from pencilml.generator.values import largest, to_floats
from pencilml.solvers import exact, hmm, linalg
from pencilml.templates.hmm import _model
from pencilml.templates.hmm._model import Labels, States, from_labels, from_zero, leader, to_labels
from pencilml.templates.hmm._stories import STORIES

Joints = dict[hmm.Path, Real]

MOST_PATHS = 1024
SEQUENCES = tuple(seen for seen in product((1, 2, 3), repeat=3) if len(set(seen)) > 1)
POSSIBLE_PATHS = {"easy": (4,), "standard": (5, 6), "hard": (7, 8)}
"""How many paths of a draw have a probability above 0, and so must be multiplied out."""


@dataclass(frozen=True, kw_only=True)
class Givens(_model.HmmGivens):
    path: Annotated[States | None, _model.positions, "A state for each step, counted from 1."] = (
        None
    )
    step: Annotated[
        int | None, fields.whole(1), "A step, counted from 1, whose state's posterior is asked."
    ] = None

    def check(self) -> None:
        super().check()
        count, steps = self.count, len(self.observed)
        fields.require(
            count**steps <= MOST_PATHS,
            "observed",
            f"is too long: {steps} steps through {count} states make {count**steps:,} paths, "
            f"and at most {MOST_PATHS:,} can be listed. "
            "The families hmm-forward and viterbi take longer sequences.",
        )
        self.check_path(self.path)
        fields.require((self.step or 1) <= steps, "step", f"must be from 1 to {steps}")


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
def path_count(count: int, observed: tuple[int, ...]) -> int:
    return int(count ** len(observed))


path_count.wrong("states-times-steps", lambda count, observed: count * len(observed))
path_count.wrong("power-reversed", lambda count, observed: len(observed) ** count)

_model.declare_path_probability(family)
family.value("joints", lambda trellis: hmm.joints(trellis))


def _own(joints: Joints, path: States, path_probability: Real | None) -> Joints:
    """A student reuses the one term that they have already worked out."""
    return joints if path_probability is None else joints | {from_zero(path): path_probability}


@family.part(ask.probability(), marks=4)
def total(joints: Joints, path: States = (), path_probability: Real | None = None) -> Real:
    return sum(filter(None, _own(joints, path, path_probability).values()))


total.wrong("max-for-sum", lambda joints: max(joints.values()))


@family.part(ask.sequence(Givens.states))
def best_path(joints: Joints) -> AnyOf[Labels]:
    possible = {to_labels(path): joint for path, joint in joints.items() if joint}
    return largest(possible, possible.values())


@best_path.mistake()
def best_state_per_step(trellis: hmm.Trellis, joints: Joints) -> AnyOf[Labels] | None:
    greedy: list[int] = []
    for emitted in trellis.likelihoods:
        entry = trellis.transition[greedy[-1]] if greedy else trellis.initial
        greedy.append(leader(linalg.multiply(entry, emitted)))
    routes = dict.fromkeys([tuple(greedy), tuple(map(leader, hmm.forward(trellis)))])
    best = largest(joints, joints.values()).options
    wrong = tuple(to_labels(path) for path in routes if path not in best)
    return AnyOf(wrong) if wrong else None


@family.part(ask.probability())
def best_posterior(
    joints: Joints,
    total: Real,
    best_path: Labels,
    path: States = (),
    path_probability: Real | None = None,
) -> Real | None:
    joint = _own(joints, path, path_probability)[from_labels(best_path)]
    # Naming an impossible path and answering 0 earns nothing.
    return joint / total if joint else None


best_posterior.wrong("not-normalised", lambda joints, best_path: joints[from_labels(best_path)])


@family.step()
def state_joints(
    joints: Joints, step: int, count: int, path: States = (), path_probability: Real | None = None
) -> Vector:
    terms = _own(joints, path, path_probability).items()
    return tuple(sum(joint for q, joint in terms if q[step - 1] == j) for j in range(count))


@family.part(ask.distribution(entries=Givens.state_names), marks=3)
def state_posteriors(state_joints: Vector) -> Vector:
    return linalg.normalise(state_joints)


state_posteriors.route(lambda state_joints, total: linalg.scale(1 / total, state_joints))
state_posteriors.wrong(
    "later-observations-ignored", state_joints=lambda trellis, step: hmm.forward(trellis)[step - 1]
)
state_posteriors.wrong("states-not-normalised", state_joints)

family.figure(_model.chain_diagram)
family.figure(_model.best_in_trellis)
