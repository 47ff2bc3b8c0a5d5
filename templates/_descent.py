"""The step of gradient descent that ends a problem."""

from collections.abc import Callable
from typing import Any

from pencilml.generator import Family, Real
from pencilml.generator.ask import Ask
from pencilml.solvers.convexity import descent_step


def declare_descent(family: Family[Any], kind: Ask, start: Callable[[Any], Any]) -> None:
    """Add the part `new_weights`, from the step `gradient`, where there is a `given.rate`."""

    @family.part(kind)
    def new_weights(given: Any, gradient: Any) -> Any:
        return _moved(start(given), gradient, given.rate) if given.rate else None

    @new_weights.mistake("You added the gradient, which climbs the loss. Descent subtracts it.")
    def ascent(given: Any, gradient: Any) -> Any:
        return _moved(start(given), gradient, -given.rate)

    @new_weights.mistake("You subtracted the whole gradient. Scale it by the learning rate first.")
    def rate_omitted(given: Any, gradient: Any) -> Any:
        return _moved(start(given), gradient, 1)


def _moved(weights: Any, gradient: Any, rate: Real) -> Any:
    if isinstance(weights, tuple):
        return tuple(_moved(w, g, rate) for w, g in zip(weights, gradient, strict=True))
    return descent_step(weights, gradient, rate)
