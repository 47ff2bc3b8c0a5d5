"""One step of EM by scikit-learn, and by hand with the shortcut for covariances."""

import warnings

import numpy as np
from scipy import stats
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture


def by_scikit_learn(points, weights, means, covariances):
    """The responsibilities, the log-likelihood before the step, and the fitted model."""
    # On whole numbers, scikit-learn truncates its squared distances.
    points, means = points.astype(float), means.astype(float)
    precisions = np.linalg.inv(covariances)
    before = GaussianMixture(len(weights))
    before.weights_, before.means_ = weights, means
    before.precisions_cholesky_ = np.linalg.cholesky(precisions)
    after = GaussianMixture(
        len(weights),
        reg_covar=0,
        max_iter=1,
        init_params="random",
        weights_init=weights,
        means_init=means,
        precisions_init=precisions,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        after.fit(points)
    return before.predict_proba(points), before.score_samples(points).sum(), after


def by_hand(points, weights, means, covariances, r):
    """The weighted densities, responsibilities, and new weights, means and covariances."""
    pairs = zip(means, covariances, strict=True)
    joints = r(weights * r(np.array([stats.multivariate_normal.pdf(points, *p) for p in pairs]).T))
    shares = r(joints / r(joints.sum(axis=1, keepdims=True)))
    counts = r(shares.sum(axis=0))
    centres = r(r(shares.T @ points) / counts[:, None])
    moments = r(r(np.einsum("ik,ia,ib->kab", shares, points, points)) / counts[:, None, None])
    spreads = moments - r(np.einsum("ka,kb->kab", centres, centres))
    return joints, shares, r(counts / len(points)), centres, spreads


def by_row(table):
    return table / table.sum(axis=1, keepdims=True)


def wrong_first_steps(weights, bells, spreads):
    """The mistakes up to the new weights, from exp(-d²/2) and each component's √det Σ."""
    terms = weights * bells / spreads
    return {
        "half-lost": ("responsibilities", by_row(terms * bells)),
        "weights-left-out": ("responsibilities", by_row(bells / spreads)),
        "normaliser-left-out": ("responsibilities", by_row(weights * bells)),
        "normaliser-inverted": ("responsibilities", by_row(weights * bells * spreads)),
        "normalised-by-column": ("responsibilities", terms / terms.sum(axis=0)),
        "counts-not-divided": ("new_weights", by_row(terms).sum(axis=0)),
    }
