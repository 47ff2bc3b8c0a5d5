import pytest
from sympy import Symbol, log

from pencilml.generator.symbolic_tex import expression_tex

x = Symbol("x")


@pytest.mark.parametrize(
    ("expression", "written"),
    [
        (1 / log(x), r"\frac{1}{\ln x}"),
        (1 - 1 / log(x), r"1 - \frac{1}{\ln x}"),
        (1 / log(2), r"\frac{1}{\ln 2}"),
        (log(x) ** -2, r"\frac{1}{\left(\ln x\right)^{2}}"),
    ],
)
def test_a_logarithm_stays_in_the_denominator(expression, written):
    assert expression_tex(expression) == written
