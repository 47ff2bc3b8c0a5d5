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

    def check(self) -> None:
        super().check()
        classes = len(self.priors)
        message = f"needs {classes} entries in each row: a row is an action, a column a true class"
        fields.require(len(self.loss[0]) == classes, "loss", message)
        fits = not self.story or len(self.loss) - classes in (0, 1)
        message = "needs an action per class, and at most one more to reject. Leave it out."
        fields.require(fits, "story", message)

    @property
    def is_zero_one(self) -> bool:
        return self.loss == _zero_one(len(self.priors))

    def actions(self) -> tuple[ask.Option, ...]:
        names = (*self.setting.classes[: len(self.priors)], "reject") if self.setting else ()
        return ask.actions(len(self.loss), names)

    def risk_names(self) -> Names:
        return entry_names(self.actions(), "R({}|x)", "R({})")


def _zero_one(size: int) -> Matrix:
    return tuple(tuple(int(i != j) for j in range(size)) for i in range(size))


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    classes, values = (3, 2) if level == "hard" else (2, 3)
    priors = rng.distribution(classes)
    table = tuple(rng.distribution(values) for _ in range(classes))
    rng.require(len(set(table)) == classes, "the classes differ")
    return Givens(
        priors=priors,
        table=table,
        observed=rng.integer(1, values),
        loss=_draw_loss(rng, level, priors, table),
        story=rng.choice(STORIES),
    )


def _draw_loss(rng: Draws, level: Level, priors: Vector, table: Matrix) -> Matrix:
    """Losses under which the best action depends on x, so that the observation matters."""
    pattern, rough = _zero_one(len(priors)), to_floats((priors, table))
    zero_one = level == "easy" and rng.chance()
    for _ in range(1 if zero_one else 8):
        loss = tuple(tuple(wrong * rng.integer(3, 10) for wrong in row) for row in pattern)
        if level != "easy":
            loss += ((rng.integer(1, len(priors)),) * len(priors),)
        risks = decision.weighted_risks(pattern if zero_one else loss, *rough)
        if matters := len({row.index(min(row)) for row in risks}) > 1:
            break
    rng.require(matters, "the best action depends on x")
    return pattern if zero_one else loss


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
