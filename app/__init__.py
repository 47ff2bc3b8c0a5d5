"""Randomized machine-learning exam problems, solved exactly and marked fairly.

>>> import pencilml
>>> problem = pencilml.generate("bayes-rule", seed=1)
>>> problem.mark({"evidence": "no idea"}).parts[0].status
'invalid'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pencilml._api import add_families, families, generate
    from pencilml.generator.errors import PencilMLError
    from pencilml.generator.problem import Problem
    from pencilml.grader import check_answer

__version__ = "0.2.0"
__all__ = ["PencilMLError", "Problem", "add_families", "check_answer", "families", "generate"]

_HOMES = {
    "PencilMLError": "pencilml.generator.errors",
    "Problem": "pencilml.generator.problem",
    "add_families": "pencilml._api",
    "check_answer": "pencilml.grader",
    "families": "pencilml._api",
    "generate": "pencilml._api",
}


def __getattr__(name: str) -> Any:
    """Load on first use, so that the command line starts quickly."""
    if name not in _HOMES:
        raise AttributeError(f"module 'pencilml' has no attribute '{name}'")
    globals()[name] = getattr(import_module(_HOMES[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
