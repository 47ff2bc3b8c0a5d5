"""Parzen estimates by scikit-learn, and by hand."""

import numpy as np
from sklearn.neighbors import KernelDensity, NearestNeighbors


def by_scikit_learn(samples, x, width, window):
    if window == "gaussian":
        return np.exp(KernelDensity(bandwidth=width).fit(samples).score_samples([x]))[0]
    model = NearestNeighbors(radius=width / 2, metric="chebyshev").fit(samples)
    return len(model.radius_neighbors([x])[1][0]) / len(samples) / width ** len(x)


def by_hand(samples, x, width, window, r):
    """A product of one-dimensional bumps for each sample, with every factor rounded."""
    u = (samples - x) / width
    if window == "gaussian":
        factors = r(r(np.exp(-r(u**2 / 2))) / r(width * np.sqrt(2 * np.pi)))
    else:
        factors = r((abs(u) <= 0.5) / width)
    return r(r(factors.prod(axis=1)).mean())
