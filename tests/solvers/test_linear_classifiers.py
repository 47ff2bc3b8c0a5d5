from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, seed, settings
from hypothesis import strategies as st
from scipy.linalg import eigh
from scipy.optimize import linprog
from sklearn.linear_model import Perceptron

from pencilml.solvers import fisher, moments, perceptron, svm


@st.composite
def labelled(draw, least=2, most=8):
    """A small grid, so that repeated, collinear and inseparable points are common."""
    point = st.tuples(*[st.integers(-3, 3)] * draw(st.integers(1, 4)))
    samples = draw(st.lists(point, min_size=least, max_size=most))
    return samples, [1, -1, *(draw(st.sampled_from((1, -1))) for _ in samples[2:])]


@seed(1)
@settings(max_examples=80, deadline=None)
@given(labelled())
def test_the_margin_meets_the_kkt_conditions_exactly_or_no_hyperplane_exists(data):
    x, y = map(np.array, data)
    rows = -y[:, None] * np.c_[x, np.ones(len(x))]
    if not linprog(0 * rows[0], A_ub=rows, b_ub=-np.ones(len(x)), bounds=(None, None)).success:
        with pytest.raises(ValueError, match="no hyperplane"):
            svm.hard_margin(*data)
        return
    w, b, alphas = map(np.array, svm.hard_margin(*data))
    x, y = x.astype(object), y.astype(object)
    slack = y * (x @ w + b) - 1
    assert all(isinstance(entry, Fraction) for entry in w)
    assert min(slack) == 0 <= min(alphas)
    assert alphas @ slack == alphas @ y == 0
    assert list((alphas * y) @ x) == list(w)
    assert list(svm.support_vectors(*data)) == list(np.flatnonzero(slack == 0))


def test_floats_on_the_margin_count_despite_rounding():
    samples = [(0.1, 0.2), (0.2, 0.1), (0.3, 0.0), (0.4, 0.4), (0.9, 0.9)]
    labels = [-1, -1, -1, 1, 1]
    assert svm.support_vectors(samples, labels) == (0, 1, 2, 3)
    assert svm.hard_margin(samples, labels).weights == pytest.approx((4, 4))


@seed(1)
@settings(max_examples=25, deadline=None)
@given(labelled())
def test_a_pass_agrees_with_scikit_learn(data):
    samples, labels = data
    steps = [perceptron.correction(x, y, Fraction(1, 2)) for x, y in zip(*data, strict=True)]
    visits = perceptron.sweep([0] * len(steps[0]), samples, labels, steps)
    model = Perceptron(eta0=0.5, max_iter=1, tol=None, shuffle=False).fit(samples, labels)
    assert list(visits[-1].parameters) == [*model.coef_[0], *model.intercept_]


@seed(1)
@settings(max_examples=25, deadline=None)
@given(labelled(least=8, most=10))
def test_fishers_direction_reaches_the_largest_generalised_eigenvalue(data):
    first, second = data[0][:4], data[0][4:]
    within = fisher.within_scatter(moments.scatter(first), moments.scatter(second))
    gap = tuple(np.subtract(moments.mean(first), moments.mean(second)))
    assume(any(gap) and np.linalg.det(np.array(within, float)) > 1e-3)
    between = fisher.between_scatter(gap)
    best = eigh(np.array(between, float), np.array(within, float), eigvals_only=True)[-1]
    assert fisher.criterion(fisher.direction(within, gap), between, within) == pytest.approx(best)
