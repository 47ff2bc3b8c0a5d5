import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from pencilml.solvers.convexity import Curve

quick = settings(max_examples=25, derandomize=True, deadline=None)
small = st.integers(-4, 4)
THETA = sympy.Symbol("theta")


@quick
@given(small, small, small, small, small.filter(bool))
def test_derivatives_agree_with_sympy(a, b, logarithm, factor, k):
    curve = Curve(((a, 3), (b, -2)), logarithm, (factor, k))
    assert sympy.diff(curve(THETA), THETA) - curve.derivative()(THETA) == 0


@quick
@given(small.filter(bool), small, small, st.integers(0, 2))
def test_sign_changes_are_the_roots_of_odd_multiplicity(a, b, c, lowest):
    curve = Curve(((a, lowest + 2), (b, lowest + 1), (c, lowest)))
    roots = sympy.roots(curve(THETA), THETA, filter="R")
    odd = sorted(float(root) for root, times in roots.items() if times % 2)
    assert [float(root) for root in curve.sign_changes()] == pytest.approx(odd)
    assert curve.ends_positive() == (curve(100) > 0)


def test_roots_without_a_closed_form_are_refused():
    with pytest.raises(ValueError, match="closed form"):
        Curve(((1, 1),), exponential=(1, 1)).sign_changes()
