"""Bayes' rule from a table of class-conditional probabilities."""

from dataclasses import dataclass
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
)
from pencilml.solvers import bayes, linalg
from pencilml.templates._steps import declare_decision, most_probable
from pencilml.templates.probability._class_table import STORIES, Story, TableGivens


@dataclass(frozen=True, kw_only=True)
class Givens(TableGivens):
    second: Annotated[
        int | None, fields.whole(), "A second observation, independent given the class."
    ] = None

    def check(self) -> None:
        super().check()
        if self.second:
            first = linalg.multiply(self.priors, self.column(self.observed))
            self.check_observation("second", self.second, first)


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    size = {"easy": 2, "standard": 3, "hard": rng.integer(3, 4)}[level]
    out_of = 10 if level == "easy" else 20
    priors = rng.distribution(size)
    table = tuple(rng.distribution(3, out_of) for _ in range(size))
    columns = [k for k, column in enumerate(linalg.transpose(table), 1) if _suits(priors, column)]
    rng.require(bool(columns), "for some value, leaving out the priors looks plausible")
    return Givens(
        priors=priors,
        table=table,
        observed=rng.choice(columns),
        second=rng.integer(1, 3) if level == "hard" else None,
        story=rng.choice(STORIES),
    )


def _suits(priors: Vector, likelihoods: Vector) -> bool:
    """Whether the evidence and the posteriors stay below 1 if the evidence ignores the priors."""
    largest_joint = max(linalg.multiply(priors, likelihoods))
    return len(priors) * largest_joint < sum(likelihoods) < 1


@family.step(shown=True)
def story(given: Givens) -> Story | None:
    return given.setting


@family.step()
def likelihoods(given: Givens) -> Vector:
    return given.column(given.observed)


@family.step()
def joints(given: Givens, likelihoods: Vector) -> Vector:
    return linalg.multiply(given.priors, likelihoods)


@family.part(ask.probability())
def evidence(joints: Vector) -> Real:
    return sum(joints)


@evidence.mistake("You added the likelihoods without weighting them by the priors.")
def unweighted(likelihoods: Vector) -> Real:
    return sum(likelihoods)


@evidence.mistake("You averaged the likelihoods, which treats the classes as equally likely.")
def averaged(likelihoods: Vector) -> Real:
    return linalg.mean(likelihoods)


@family.part(ask.distribution(entries=Givens.posterior_names), marks=3)
def posteriors(joints: Vector, evidence: Real) -> Vector:
    return tuple(joint / evidence for joint in joints)


@posteriors.mistake("You ignored the priors: these are only the likelihoods, scaled to sum to 1.")
def prior_ignored(likelihoods: Vector) -> Vector:
    return linalg.normalise(likelihoods)


@posteriors.mistake("These are the joint probabilities. Divide each by the evidence.")
def not_normalised(joints: Vector) -> Vector:
    return joints


@posteriors.mistake("These are the likelihoods of the value, not the posteriors of the classes.")
def likelihoods_copied(likelihoods: Vector) -> Vector:
    return likelihoods


declare_decision(family, Givens.classes)


@family.part(ask.probability())
def conditional_error(posteriors: Vector) -> AnyOf[Real]:
    # The two routes part only for a student whose posteriors do not sum to 1.
    return AnyOf((bayes.conditional_error(posteriors), sum(sorted(posteriors)[:-1])))


@conditional_error.mistake("That is the probability that the decision is right.")
def chance_of_success(posteriors: Vector) -> Real:
    return max(posteriors)


@family.step()
def second_joints(given: Givens, posteriors: Vector) -> Vector | None:
    return linalg.multiply(posteriors, given.column(given.second)) if given.second else None


@family.part(ask.distribution(entries=Givens.posterior_names), marks=3)
def updated_posteriors(second_joints: Vector) -> Vector:
    return linalg.normalise(second_joints)


@updated_posteriors.mistake("You started again from the priors, and so lost the first observation.")
def first_forgotten(given: Givens) -> Vector | None:
    return bayes.posteriors(given.priors, given.column(given.second)) if given.second else None


@updated_posteriors.mistake("You used the priors twice. The first posteriors already hold them.")
def prior_twice(given: Givens, second_joints: Vector) -> Vector:
    return bayes.posteriors(given.priors, second_joints)


@family.part(ask.choice(Givens.classes), marks=1)
def updated_decision(updated_posteriors: Vector) -> AnyOf[str]:
    return most_probable(updated_posteriors)
