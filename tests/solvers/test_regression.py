import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pencilml.solvers import linalg, regression

WHOLE = st.integers(-9, 9)
LINES = st.dictionaries(WHOLE, WHOLE, min_size=2, max_size=6)


@given(LINES)
def test_residuals_are_exactly_orthogonal_to_the_columns(points):
    rows, ys = regression.design([[x] for x in points]), list(points.values())
    weights = regression.solve(regression.gram(rows), regression.weighted_sum(rows, ys))
    assert regression.weighted_sum(rows, regression.residuals(rows, ys, weights)) == (0, 0)


@given(LINES, st.integers(1, 4), st.booleans())
def test_ridge_is_least_squares_with_extra_rows(points, root, intercept):
    rows, ys = regression.design([[x] for x in points]), list(points.values())
    gram = regression.ridge_gram(regression.gram(rows), root**2, intercept=intercept)
    weights = regression.solve(gram, regression.weighted_sum(rows, ys))
    extra = linalg.diagonal([root * intercept, root])
    expected = np.linalg.lstsq(np.array(rows + extra), [*ys, 0, 0], rcond=None)[0]
    assert np.allclose(np.array(weights, dtype=float), expected)
