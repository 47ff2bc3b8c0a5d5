"""The action of least conditional risk, and the Bayes risk, for a discrete feature."""

from dataclasses import dataclass
from typing import Annotated

from pencilml.generator import AnyOf, Draws, Family, Level, Matrix, Real, Vector, ask, fields
from pencilml.generator.values import largest, to_floats
from pencilml.solvers import bayes, decision, linalg
from pencilml.templates._names import Names, entry_names
from pencilml.templates.probability._class_table import MOST, STORIES, TableGivens


@dataclass(frozen=True, kw_only=True)
class Givens(TableGivens):
    loss: Annotated[
        Matrix,
        fields.rows(fields.list_of(fields.number(), 2, MOST), 2, MOST + 1),
        "The losses: a row per action, a column per true class.",
    ]
    break_even: Annotated[
        bool | None, fields.flag(), "For two actions and classes: asks at which λ₁₂ the risks tie."
    ] = None

    def check(self) -> None:
        super().check()
        classes = len(self.priors)
        message = f"needs {classes} entries in each row: a row is an action, a column a true class"
        fields.require(len(self.loss[0]) == classes, "loss", message)
        fits = not self.story or len(self.loss) - classes in (0, 1)
        message = "needs an action per class, and at most one more to reject. Leave it out."
        fields.require(fits, "story", message)
        fits = not self.break_even or (
            classes == len(self.loss) == 2 and self.priors[1] * self.likelihoods[1] > 0
        )
        message = "needs two actions and two classes, of which the second is possible at x"
        fields.require(fits, "break_even", message)

    @property
    def is_zero_one(self) -> bool:
        return self.loss == _zero_one(len(self.priors))

    def actions(self) -> tuple[ask.Option, ...]:
        names = (*self.setting.classes[: len(self.priors)], "reject") if self.setting else ()
        options = ask.actions(len(self.loss), names)
        if not (self.story or self.is_zero_one):
            return options
        # The statement then says that action i decides for class i.
        pairs = zip(options, self.classes(), strict=False)
        deciding = [action._replace(names=(*action.names, own.label)) for action, own in pairs]
        return (*deciding, *options[len(deciding) :])

    def risk_names(self) -> Names:
        return entry_names(self.actions(), "R({})", *self.conditioned("R"))


def _zero_one(size: int) -> Matrix:
    return tuple(tuple(int(i != j) for j in range(size)) for i in range(size))


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    classes, values = (3, 2) if level == "hard" else (2, 3)
    priors = rng.distribution(classes)
    table = tuple(rng.distribution(values) for _ in range(classes))
    rng.require(len(set(table)) == classes, "the classes differ")
    rough = to_floats((priors, table))
    losses = (_draw_loss(rng, level, classes) for _ in range(8))
    loss = next((each for each in losses if len(_best_actions(each, *rough)) > 1), ())
    rng.require(bool(loss), "the best action depends on x")
    return Givens(
        priors=priors,
        table=table,
        observed=rng.integer(1, values),
        loss=loss,
        story=rng.choice(STORIES),
    )


def _draw_loss(rng: Draws, level: Level, classes: int) -> Matrix:
    """An action for each class, and above the easy level one to reject."""
    rows = [tuple(wrong * rng.integer(3, 10) for wrong in row) for row in _zero_one(classes)]
    return tuple(rows) if level == "easy" else (*rows, (rng.integer(1, classes),) * classes)


def _best_actions(loss: Matrix, priors: Vector, table: Matrix) -> set[int]:
    return {row.index(min(row)) for row in decision.weighted_risks(loss, priors, table)}


priors = family.value("priors", "priors")
priors.wrong("prior-ignored", lambda priors: linalg.normalise([1] * len(priors)))
joints = family.value("joints", lambda priors, likelihoods: linalg.multiply(priors, likelihoods))


@family.part(ask.distribution(entries=Givens.posterior_names), marks=3)
def posteriors(joints: Vector) -> Vector:
    return linalg.normalise(joints)


posteriors.wrong("not-normalised", joints)

family.value("loss", "loss").wrong(
    "loss-transposed", lambda loss: linalg.transpose(loss) if len(loss) == len(loss[0]) else None
)


@family.part(ask.vector(entries=Givens.risk_names), marks=3)
def risks(loss: Matrix, posteriors: Vector) -> Vector:
    return decision.conditional_risks(loss, posteriors)


risks.wrong("weighted-by-priors", posteriors=priors)

action = family.decision("action", Givens.actions, smallest=risks)


@action.mistake(when="story")  # Only a story says that action i decides for class i.
def likeliest_class(posteriors: Vector) -> AnyOf[str]:
    return largest(ask.labels("a", len(posteriors)), posteriors)


@family.part(ask.number(), marks=3, when="break_even")
def tying_loss(loss: Matrix, posteriors: Vector, risks: Vector) -> Real:
    return (risks[1] - loss[0][0] * posteriors[0]) / posteriors[1]


tying_loss.wrong(
    "odds-inverted",
    lambda loss, posteriors: loss[1][1] + (loss[1][0] - loss[0][0]) * posteriors[1] / posteriors[0],
    when="break_even",
)


@family.step()
def weighted_risks(loss: Matrix, priors: Vector, table: Matrix) -> Matrix:
    return decision.weighted_risks(loss, priors, table)


@family.part(ask.number(), marks=4)
def bayes_risk(weighted_risks: Matrix) -> Real:
    return decision.bayes_risk(weighted_risks)


@bayes_risk.route
def reusing_risks(weighted_risks: Matrix, observed: int, joints: Vector, risks: Vector) -> Real:
    elsewhere = decision.bayes_risk(weighted_risks) - min(weighted_risks[observed - 1])
    return elsewhere + sum(joints) * min(risks)


bayes_risk.wrong("observed-value-only", lambda risks: min(risks))


@bayes_risk.mistake()
def values_unweighted(priors: Vector, table: Matrix, weighted_risks: Matrix) -> Real:
    evidences = (bayes.evidence(priors, column) for column in linalg.transpose(table))
    return sum(min(row) / p for row, p in zip(weighted_risks, evidences, strict=True) if p)
