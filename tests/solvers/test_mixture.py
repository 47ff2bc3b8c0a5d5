from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from pencilml.solvers import mixture

quick = settings(max_examples=25, derandomize=True, deadline=None)
WEIGHTS = (Fraction(3, 10), Fraction(7, 10))


@quick
@given(st.lists(st.integers(-60, 60), min_size=1, max_size=4), st.integers(1, 9))
def test_the_e_step_agrees_with_logarithms(samples, variance):
    distances = [(Fraction(x * x, variance), Fraction((x - 2) ** 2, 3)) for x in samples]
    terms = mixture.terms(WEIGHTS, (variance, 3), distances)
    column = np.array(samples)[:, None]
    logs = np.log([0.3, 0.7]) + stats.norm.logpdf(column, [0, 2], np.sqrt([variance, 3]))
    shares = np.array(mixture.responsibilities(terms), dtype=float)
    assert shares == pytest.approx(special.softmax(logs, axis=1), rel=1e-9, abs=1e-300)
    total = special.logsumexp(logs, axis=1).sum()
    assert float(mixture.log_likelihood(terms, distances, 1)) == pytest.approx(total)


@quick
@given(st.lists(st.tuples(st.integers(1, 9), *[st.integers(-9, 9)] * 2), min_size=2, max_size=5))
def test_weighted_moments_agree_with_numpy(rows):
    weights, points = [row[0] for row in rows], [row[1:] for row in rows]
    mean = np.array(mixture.weighted_mean(weights, points), dtype=float)
    assert mean == pytest.approx(np.average(points, axis=0, weights=weights))
    covariance = np.array(mixture.weighted_covariance(weights, points), dtype=float)
    assert covariance == pytest.approx(np.cov(np.transpose(points), aweights=weights, ddof=0))
