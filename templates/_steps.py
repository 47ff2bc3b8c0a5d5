"""Steps that families of several topics have in common: a story, and the choice of a class."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pencilml.generator import AnyOf, Family, Vector, ask, largest, smallest


def declare_story(family: Family[Any], stories: Mapping[str, Any], plain: Any = None) -> None:
    """Add the shown step `story`: the one that `given.story` names, or else `plain`."""

    @family.step(shown=True)
    def story(given: Any) -> Any:
        return stories[given.story] if given.story else plain


def most_probable(posteriors: Vector) -> AnyOf[str]:
    """The class w1, w2, ... with the largest posterior."""
    return largest(ask.labels("w", len(posteriors)), posteriors)


def declare_decision(family: Family[Any], classes: Callable[[Any], Sequence[ask.Option]]) -> None:
    """Add the part `decision`, from the step `posteriors`, and its mistake."""

    @family.part(ask.choice(classes), marks=1)
    def decision(posteriors: Vector) -> AnyOf[str]:
        return most_probable(posteriors)

    @decision.mistake("You chose the least probable class. The largest posterior wins.")
    def least_probable(posteriors: Vector) -> AnyOf[str]:
        return smallest(ask.labels("w", len(posteriors)), posteriors)
