"""Numbers, sums and matrices as TeX, for a family's text. Strings pass through as TeX."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

from pencilml.generator.ask import Option
from pencilml.generator.exact_text import as_expression, as_rational, ordered_terms, short_decimal
from pencilml.generator.logarithms import as_logarithmic
from pencilml.generator.values import (
    Polynomial,
    Real,
    Region,
    is_symbolic,
    leaves,
    map_leaves,
    to_float,
)

FIGURES = 4
_LONGEST_EXACT = 64
_SYMBOLS = {"w": r"\omega", "a": r"\alpha"}


def tex(value: Any) -> str:
    """Exact values in full, floats to four figures; a tuple as a point, rows as a matrix."""
    if isinstance(value, str):
        return value
    if type(value) is Fraction:
        return short_decimal(value) or fraction(value)
    if type(value) is int:
        return str(value)
    if isinstance(value, (tuple, list)):
        if value and isinstance(value[0], (tuple, list)):
            return matrix(value)
        return _bracket(r",\ ".join(map(tex, value)))
    if isinstance(value, float):
        return decimal(value)
    if (rational := as_rational(value)) is not None:
        return tex(rational)
    if is_symbolic(value):
        return _expression_tex(value)
    raise TypeError(f"cannot print {value!r}")


@lru_cache(maxsize=4096)
def _expression_tex(expression: Any) -> str:
    from pencilml.generator.symbolic_tex import expression_tex

    parts = as_logarithmic(expression)
    if parts is None or expression == parts.logarithm:
        return expression_tex(expression)
    front = {"1": "", "-1": "-"}.get(written := fraction(parts.factor), f"{written} ")
    term = front + _expression_tex(parts.logarithm)
    return plus([fraction(parts.constant), term]) if parts.constant else term


def decimal(number: Real, figures: int = FIGURES) -> str:
    """Rounded as on paper, with halves going up."""
    return _decimal(to_float(number), figures)


@lru_cache(maxsize=4096)
def _decimal(value: float, figures: int) -> str:
    if math.isinf(value):
        return r"\infty" if value > 0 else r"-\infty"
    full = Decimal(f"{value or 0.0:.13g}")
    rounded = Context(prec=max(figures, min(full.adjusted() + 1, 6)), rounding=ROUND_HALF_UP).plus(
        full
    )
    if -5 < rounded.adjusted() < 6:
        return f"{rounded:f}"
    mantissa, exponent = f"{Context(prec=figures, rounding=ROUND_HALF_UP).normalize(full):e}".split(
        "e"
    )
    return rf"{mantissa} \times 10^{{{int(exponent)}}}"


def fraction(number: Real) -> str:
    """As a fraction even where a decimal would do."""
    rational = as_rational(number)
    if rational is None or rational.denominator == 1:
        return tex(number)
    top, bottom = rational.as_integer_ratio()
    return rf"{'-' if top < 0 else ''}\frac{{{abs(top)}}}{{{bottom}}}"


def rounded(value: Any) -> Any:
    """The value in floats, so that it prints as decimals."""
    return map_leaves(lambda leaf: leaf if isinstance(leaf, str) else to_float(leaf), value)


def tidy(value: Any) -> Any:
    """The value with each number exact if that is short, and a decimal if not."""
    return map_leaves(lambda leaf: leaf if _is_tidy(leaf) else to_float(leaf), value)


def relation(value: Any) -> str:
    r"""`=` if `tidy` keeps every number of the value exact, and `\approx` if it rounds one."""
    return "=" if all(map(_is_tidy, leaves(value))) else r"\approx"


def brief(value: Any, show: Callable[[Any], str] = tex) -> str:
    r"""A working value in one form only: `= \frac{3}{7}`, or `\approx 0.6931`."""
    return f"{relation(value)} {show(tidy(value))}"


def _is_tidy(leaf: Any) -> bool:
    rational = as_rational(leaf)
    if rational is None:
        return isinstance(leaf, str)
    return rational.denominator < 100 or _is_plain(rational)


def _is_plain(leaf: Any) -> bool:
    """Whether the exact form is already a decimal that needs no rounded twin."""
    rational = as_rational(leaf)
    if rational is None:
        return isinstance(leaf, float) and math.isinf(leaf)
    written = short_decimal(rational)
    return written is not None and ("." not in written or len(written.lstrip("-0.")) <= 6)


def _is_printable(leaf: Any) -> bool:
    if isinstance(leaf, float):
        return math.isinf(leaf)
    rational = as_rational(leaf)
    if rational is not None:
        return rational.denominator < 10**6 or short_decimal(rational) is not None
    written = tex(leaf)
    return len(written) <= _LONGEST_EXACT and not re.search(r"\d{8}|CRootOf", written)


def forms(value: Any, show: Callable[[Any], str] = tex) -> tuple[str | None, str | None]:
    """The exact form unless it is unwieldy, and the decimal form unless it adds nothing."""
    numbers = leaves(value)
    if all(map(_is_plain, numbers)):
        return show(value), None
    return show(value) if all(map(_is_printable, numbers)) else None, show(rounded(value))


def equals(value: Any, show: Callable[[Any], str] = tex) -> str:
    r"""The end of a calculation: `= 0.45`, or `= \frac{3}{7} \approx 0.4286`."""
    relations = zip(("=", r"\approx"), forms(value, show), strict=True)
    return " ".join(f"{relation} {form}" for relation, form in relations if form)


def within(tolerance: float | None, show: Callable[[Any], str] = tex) -> Callable[[Any], str]:
    """A `show` for `equals`, whose decimals have enough figures for an absolute tolerance."""
    if not tolerance:
        return show

    def written(leaf: Any) -> Any:
        if not (isinstance(leaf, float) and leaf):
            return leaf
        needed = Decimal(leaf).adjusted() - Decimal(str(tolerance)).adjusted() + 2
        return decimal(leaf, max(FIGURES, needed))

    return lambda value: show(map_leaves(written, value))


def factor(value: Any) -> str:
    """Bracketed if it is negative or a sum, to stand after a sign or in a product."""
    written = tex(value)
    is_sum = (
        " " in written
        and not isinstance(value, str)
        and re.search(r" [+-] ", re.sub(r"\{[^{}]*\}", "", written))
    )
    return _bracket(written) if written.startswith("-") or is_sum else written


def power(value: Any, exponent: Any = 2) -> str:
    written = tex(value)
    base = written if re.fullmatch(r"[\w.]+", written) else _bracket(written)
    return f"{base}^{{{tex(exponent)}}}"


def plus(terms: Iterable[Any]) -> str:
    """A sum with the signs folded in: `3 - 2 + 1`."""
    written = [tex(term) for term in terms] or ["0"]
    rest = (f" - {term[1:].lstrip()}" if term[0] == "-" else f" + {term}" for term in written[1:])
    return written[0] + "".join(rest)


def minus(left: Any, right: Any) -> str:
    """`3 - (-2)` for numbers, and `x + 2` after a symbol."""
    if isinstance(left, str) and not isinstance(right, str):
        return plus([left, -right]) if right != 0 else left
    return f"{tex(left)} - {factor(right)}"


def times(factors: Iterable[Any]) -> str:
    return r" \cdot ".join(map(factor, factors))


def dot(left: Iterable[Any], right: Iterable[Any]) -> str:
    """A sum of products, with every number shown."""
    return " + ".join(map(times, zip(left, right, strict=True)))


def over(top: Any, bottom: Any) -> str:
    return rf"\frac{{{tex(top)}}}{{{tex(bottom)}}}"


def linear(coefficients: Iterable[Real], names: Iterable[str], constant: Real = 0) -> str:
    """`2 x_1 - x_2 + 3`, without terms of 0 or factors of 1."""
    terms = []
    for coefficient, name in zip(coefficients, names, strict=True):
        written = tex(coefficient)
        if not name:
            terms.append(written)
        elif written in ("1", "-1"):
            terms.append(written[:-1] + name)
        else:
            runs_on = getattr(coefficient, "is_Add", False) or r"\ln" in written
            terms.append(f"{_bracket(written) if runs_on else written} {name}")
        if coefficient == 0:
            terms.pop()
    return plus(terms + ([tex(constant)] if constant != 0 else []))


def polynomial(coefficients: Polynomial, variables: Sequence[str]) -> str:
    """In the variables of a `boundary` part, such as x1 and x2."""
    terms = ordered_terms(coefficients)
    monomials = (
        " ".join(
            label(name) + (f"^{{{exponent}}}" if exponent > 1 else "")
            for name, exponent in zip(variables, exponents, strict=True)
            if exponent
        )
        for exponents, _ in terms
    )
    return linear((coefficient for _, coefficient in terms), monomials)


def formula(function: Callable[..., Real], *variables: str) -> str:
    """A formula step's function, written in these variables."""
    return tex(as_expression(function, variables))


def region(pieces: Region) -> str:
    return r" \cup ".join(map(tex, pieces)) or r"\emptyset"


def point(entries: Sequence[Any]) -> str:
    """`(1, 2)`, or in one dimension just the number."""
    return tex(entries[0] if len(entries) == 1 else entries)


def matrix(rows: Iterable[Iterable[Any]]) -> str:
    body = r" \\ ".join(" & ".join(map(_entry, row)) for row in rows)
    return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"


def _entry(value: Any) -> str:
    """Stacked fractions touch each other in a matrix, so they are written with a slash."""
    rational = as_rational(value)
    return tex(value) if rational is None else short_decimal(rational) or str(rational)


def column(entries: Iterable[Any]) -> str:
    return matrix([entry] for entry in entries)


def label(name: str | Sequence[str]) -> str:
    r"""`w1` as `\omega_1`, `a2` as `\alpha_2`, `x1` as `x_1`; a path as its states in turn."""
    return _label(name) if isinstance(name, str) else r"\, ".join(map(label, name))


@lru_cache(maxsize=256)
def _label(name: str) -> str:
    if match := re.fullmatch(r"([A-Za-z])(\d+)", name):
        return f"{_SYMBOLS.get(match[1], match[1])}_{{{match[2]}}}"
    return name if len(name) == 1 else rf"\text{{{name}}}"


def maths(value: Any) -> str:
    """Between dollars, for running text or a table."""
    return f"${tex(value)}$"


def table(header: Sequence[Any], rows: Iterable[Iterable[Any]]) -> str:
    """A Markdown table. Strings are Markdown; anything else is set as mathematics."""

    def line(cells: Iterable[Any]) -> str:
        return "| " + " | ".join(c if isinstance(c, str) else maths(c) for c in cells) + " |"

    rule = "|:--|" + ":-:|" * (len(header) - 1)
    return "\n".join(["", line(header), rule, *map(line, rows), ""])


def listing(items: Iterable[Any], last: str = "and") -> str:
    """`a, b and c` in running text, with numbers set as mathematics."""
    *most, final = (item if isinstance(item, str) else maths(item) for item in items)
    return f"{', '.join(most)} {last} {final}" if most else final


def plural(noun: str, count: Real) -> str:
    return noun if count == 1 else f"{noun}s"


def winner(measure: str, labels: Sequence[str], options: Iterable[Option] = ()) -> str:
    """A sentence that names the option with the "largest posterior", or all that tie for it."""
    captions = {option.label: option.caption for option in options}
    named = listing(captions.get(name) or maths(label(name)) for name in labels)
    if len(labels) > 1:
        return f"The {measure} is shared by {named}, so any of them may be chosen."
    return f"The {measure} is that of {named}."


def _bracket(written: str) -> str:
    tall = r"\frac" in written or r"\begin" in written
    return rf"\left({written}\right)" if tall else f"({written})"


NOTATION: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (
        *(tex, decimal, fraction, rounded, tidy, relation, brief, equals, within),
        *(factor, power, plus, minus, times, dot, over, linear, polynomial, formula, region),
        *(point, matrix, column, label, maths, table, listing, plural, winner),
    )
}
"""What a template may use, each as a filter or as a function."""
