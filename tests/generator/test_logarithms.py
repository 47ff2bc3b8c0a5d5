import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational, Symbol, log, sqrt

from pencilml.generator.logarithms import as_logarithmic
from pencilml.generator.notation import tex
from pencilml.generator.symbolic_tex import expression_tex
from pencilml.generator.values import to_float

rationals = st.fractions(-50, 50, max_denominator=30).map(Rational)


@given(rationals, rationals.filter(bool), rationals.filter(lambda c: c > 0 and c != 1))
def test_the_short_cuts_agree_with_sympy(a, b, c):
    number = a + b * log(c)
    assert as_logarithmic(number)
    assert to_float(number) == float(number.evalf(60))
    assert tex(number).replace(" ", "") == expression_tex(number).replace(" ", "")


@pytest.mark.parametrize("digits", [5, 14, 16, 30, 50])
def test_terms_that_cancel_lose_no_figures(digits):
    number = log(2) - Rational(str(log(2).evalf(digits)))
    assert math.isclose(to_float(number), number.evalf(100), rel_tol=1e-15)


def test_a_number_past_the_floats_is_infinite():
    assert to_float(10**400 * log(2)) == math.inf


@pytest.mark.parametrize(
    "other", [log(2) + log(3), log(2) ** 2, log(1 + sqrt(2)), log(Symbol("x"))]
)
def test_other_expressions_are_left_to_sympy(other):
    assert as_logarithmic(other) is None
