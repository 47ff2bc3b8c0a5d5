"""Gradients of functions of arrays by finite differences, as an independent check."""

import numpy as np

from support.calculus import difference


def numeric_gradient(function, at, step=1e-3):
    """By the five-point formula, in the shape of `at`. What is 0 but for rounding becomes 0."""
    at = np.array(at, dtype=float)
    gradient = np.zeros_like(at)
    for index in np.ndindex(at.shape):
        nudge = np.zeros_like(at)
        nudge[index] = 1
        gradient[index] = difference(lambda t, nudge=nudge: function(at + t * nudge), 0, step)
    return np.where(abs(gradient) < 1e-9, 0, gradient)
