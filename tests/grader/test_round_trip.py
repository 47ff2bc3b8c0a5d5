"""Random values, printed in each form that people use, must read back as themselves."""

import math
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from pencilml.grader import check_answer, make_kind

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}

fractions = st.builds(Fraction, st.integers(-9999, 9999), st.integers(1, 999))
non_zero = fractions.filter(bool)
reals = st.builds(lambda x, power: float(x) * 10.0**power, non_zero, st.integers(-250, 250))
vectors = st.lists(fractions, min_size=2, max_size=4)
matrices = st.integers(2, 3).flatmap(
    lambda n: st.lists(st.lists(fractions, min_size=n, max_size=n), min_size=2, max_size=3)
)


def latex(x):
    return rf"{'-' * (x < 0)}\frac{{{abs(x.numerator)}}}{{{x.denominator}}}"


def mixed(x):
    whole, rest = divmod(abs(x.numerator), x.denominator)
    return f"{'-' * (x < 0)}{whole} {rest}/{x.denominator}"


def decimal(x):
    return f"{float(x):.9f}"


def three_figures(x):
    return f"{float(x):.3g}"


ENTRY_FORMS = [str, latex, decimal, lambda x: f"{float(x):.8E}", lambda x: str(x).replace("-", "−")]
NUMBER_FORMS = [
    *ENTRY_FORMS,
    mixed,
    lambda x: decimal(x).replace(".", ","),
    lambda x: f"{float(x):,.9f}",
    lambda x: f"{decimal(100 * x)}%",
    lambda x: str(x).translate(FULL_WIDTH),
    lambda x: f"{x.numerator} ÷ ({x.denominator})",
    lambda x: f"P(ω₁|x) = {x} ≈ {three_figures(x)}.",
    lambda x: rf"$\boxed{{{latex(x)}}}$",
]
LIST_FORMS = [
    ("[", ", ", "]"),
    ("(", ",", ")^T"),
    ("[", " ", "]'"),
    ("[", "; ", "]"),
    ("", "\t", ""),
    ("", "\n", ""),
    ("", " ", ""),
    ("v = ⟨", ", ", "⟩"),
    ("np.array([", ", ", "])"),
    ("[[", "], [", "]]"),
    (r"\begin{pmatrix}", r" \\ ", r"\end{pmatrix}"),
]
MATRIX_FORMS = [
    ("[[", ", ", "], [", "]]"),
    ("[[", " ", "]\n [", "]]"),
    ("[", " ", "; ", "]"),
    ("[", ", ", "; ", "]"),
    ("", "\t", "\r\n", "\r\n"),
    ("Σ = ((", ", ", "), (", "))"),
    (r"\begin{bmatrix}", " & ", r" \\ ", r"\end{bmatrix}"),
]


def close(values):
    return pytest.approx(values, rel=1e-6, abs=0)


@given(fractions)
def test_number_forms(x):
    for form in NUMBER_FORMS:
        assert make_kind("number").read(form(x)) == close(float(x)), form(x)


@given(reals)
def test_scientific_notation(x):
    digits, power = f"{x:.8e}".split("e")
    power = str(int(power))
    tails = [f"e{power}", f"*10^{power}", f" x 10^({power})", rf"\times10^{{{power}}}"]
    for tail in [*tails, f"×10{power.translate(SUPERSCRIPTS)}", f"*10**{power}", f" E{power}"]:
        assert make_kind("number").read(digits + tail) == close(x), digits + tail


@given(reals)
def test_three_figures_pass_and_two_percent_off_does_not(x):
    digits, power = f"{x:.12e}".split("e")
    cut = f"{digits[: digits.index('.') + 3]}e{power}"
    for typed in (cut, three_figures(x), make_kind("number").write(x, 3)):
        assert check_answer("number", repr(x), typed).status == "correct"
    for factor in (0.98, 1.02):
        assert check_answer("number", repr(x), repr(x * factor)).status == "incorrect"


@given(st.integers(-(10**15), 10**15))
def test_integers_are_exact(n):
    assert check_answer("integer", str(n), str(n)).read_as == str(n)
    assert check_answer("integer", str(n), f"{n - 1} + 1").status == "correct"
    assert check_answer("integer", str(n), str(n + 1)).status == "incorrect"


@given(vectors, st.sampled_from(ENTRY_FORMS))
def test_vector_forms(entries, entry_form):
    for start, between, end in LIST_FORMS:
        typed = start + between.join(map(entry_form, entries)) + end
        assert make_kind("vector").read(typed) == close(tuple(map(float, entries))), typed


@given(matrices, st.sampled_from(ENTRY_FORMS))
def test_matrix_forms(rows, entry_form):
    for start, between, next_row, end in MATRIX_FORMS:
        typed = start + next_row.join(between.join(map(entry_form, row)) for row in rows) + end
        expected = [close(tuple(map(float, row))) for row in rows]
        assert list(make_kind("matrix").read(typed)) == expected, typed


@given(vectors.filter(any), non_zero)
def test_any_multiple_is_the_same_direction(entries, factor):
    key, typed = ", ".join(map(str, entries)), ", ".join(three_figures(factor * x) for x in entries)
    assert check_answer("direction", key, typed).status == "correct"


@given(vectors.flatmap(lambda v: st.tuples(st.just(v), st.permutations(v))))
def test_sets_in_any_order(orders):
    key, members = "{" + ", ".join(map(str, orders[0])) + "}", list(map(three_figures, orders[1]))
    named = ", ".join(f"λ{i} = {x}" for i, x in enumerate(members, start=1))
    for typed in (" and ".join(members), "{" + ", ".join(members) + "}", named):
        assert check_answer("set", key, typed).status == "correct", typed


@given(st.lists(st.integers(1, 3), min_size=1, max_size=6))
def test_path_forms(path):
    options = {"labels": ["w1", "w2", "w3"]}
    for prefix in ("w", "ω", r"\omega_", "W_", ""):
        steps = [f"{prefix}{state}" for state in path]
        assert make_kind("choice", **options).read(steps[0]) == f"w{path[0]}"
        for between in (" ", ",", "-", " → ", "->", ""):
            read = make_kind("sequence", **options).read(between.join(steps))
            assert read == tuple(f"w{state}" for state in path)


@given(st.lists(fractions, min_size=3, max_size=3, unique=True).map(sorted))
def test_region_forms(ends):
    a, b, c = ends
    kind = make_kind("interval")
    expected = ((-math.inf, float(a)), (float(b), float(c)))
    for typed in (
        f"(-oo, {a}) U [{b}, {c})",
        f"({b},{c})∪(-∞,{a}]",
        f"x < {a} or {b} <= x < {c}",
        f"{{x | {c} > x > {b} or {a} ≥ x}}",
        rf"x \in (-\infty, {latex(a)}) \cup ({latex(b)}, {latex(c)})",
    ):
        assert kind.read(typed) == expected, typed
    assert kind.matches(kind.read(kind.write(expected, 12)), expected)


@given(non_zero, non_zero, fractions, non_zero)
def test_boundary_forms(a, b, c, factor):
    kind = make_kind("boundary")
    key = {(1, 0): float(a), (0, 1): float(b), (0, 0): float(c)}
    for typed in (
        f"{three_figures(a * factor)}x1 + {three_figures(b * factor)}x2 = {-c * factor}",
        f"y = {three_figures(-a / b)}x + {three_figures(-c / b)}",
        f"{latex(a)}(x_1 - 1) + {latex(b)}x_2 + {latex(a + c)} = 0",
        f"[{a}, {b}] x = {-c}",
        kind.write(key, 3),
    ):
        assert kind.matches(kind.read(typed), key), typed
    assert not kind.matches(kind.read(f"{a * Fraction(21, 20)} x1 + {b} x2 + {c} = 0"), key)


@given(
    st.lists(non_zero.filter(lambda x: 0.02 < abs(x) < 200), min_size=3, max_size=3),
    st.integers(0, 2),
)
def test_rounded_coefficients_pass_and_a_changed_one_does_not(coefficients, changed):
    template = "({})*x^2 + ({})*x + ({})"
    key = template.format(*coefficients)
    rounded = list(map(three_figures, coefficients))
    assert check_answer("formula", key, template.format(*rounded)).status == "correct"
    rounded[changed] = coefficients[changed] * Fraction(103, 100)
    assert check_answer("formula", key, template.format(*rounded)).status == "incorrect"


X = sympy.Symbol("x", real=True)
expressions = st.recursive(
    st.just(X) | st.builds(sympy.Rational, st.integers(-9, 9), st.integers(1, 4)),
    lambda inner: st.builds(
        lambda form, a, b: form(a, b),
        st.sampled_from(
            [
                lambda a, b: a + b,
                lambda a, b: a - b,
                lambda a, b: -a * b,
                lambda a, b: a / (1 + b**2),
                lambda a, b: sympy.log(2 + a**2) * b,
                lambda a, b: a * sympy.exp(-abs(b) / 9),
                lambda a, b: sympy.sqrt(1 + a**2) - b / sympy.pi,
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=5,
)


@settings(max_examples=40)
@given(expressions)
def test_formulas_agree_with_sympy(expression):
    kind = make_kind("formula")
    formula = kind.read(str(expression))
    for read in (formula, kind.read(sympy.latex(expression)), kind.read(kind.write(formula, 15))):
        assert read(-0.7) == pytest.approx(float(expression.subs(X, -0.7)), abs=1e-9)
