"""Independent checks of formula keys: finite differences and numerical optimisation."""

import numpy as np
from scipy.optimize import minimize_scalar


def formulas(problem):
    """Each formula part's key, as the function that its text reads as."""
    return {key.id: key.values[0] for key in problem.keys if key.kind == "formula"}


def difference(function, x, step=1e-4):
    """The derivative from five points."""
    values = [function(x + k * step) for k in (-2, -1, 1, 2)]
    return np.dot([1, -8, 8, -1], values) / (12 * step)


def argmax(function, low, high):
    options = {"xatol": 1e-10}
    return minimize_scalar(lambda x: -function(x), bounds=(low, high), options=options).x


def statuses(problem, **answers):
    return {part.id: part.status for part in problem.mark(answers).parts if part.id in answers}
