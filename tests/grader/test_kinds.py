"""The kinds as the engine uses them: options, keys, plain values and printing."""

import doctest
import importlib
import math
import pkgutil

import pytest

import pencilml.grader
from pencilml.grader import BadKeyError, check_answer, is_blank, make_kind


@pytest.mark.parametrize(
    ("kind", "key", "options", "reason"),
    [
        ("numbr", "1", {}, "no kind"),
        ("number", "1", {"vars": ["x"]}, "no option"),
        ("number", "1", {"tolerance": -0.1}, "tolerance"),
        ("number", "1", {"tolerance": "1%"}, "tolerance"),
        ("number", "1", {"absolute": math.nan}, "absolute"),
        ("number", "1/0", {}, "zero"),
        ("number", "", {}, "cannot be used"),
        ("number", 0.5, {}, "text"),
        ("integer", "5/2", {}, "whole"),
        ("integer", "2^60", {}, "whole"),
        ("vector", "[[1, 2], [3, 4]]", {}, "one row"),
        ("direction", "[0, 0]", {}, "zero"),
        ("choice", "w1", {}, "labels"),
        ("choice", "w1", {"labels": "w1"}, "labels"),
        ("choice", "w3", {"labels": ["w1", "w2"]}, "cannot be used"),
        ("choice", "w1", {"labels": ["w1"], "aliases": {"w2": ["salmon"]}}, "aliases"),
        ("choice", "w1", {"labels": ["w1"], "aliases": {"w1": "salmon"}}, "aliases"),
        ("formula", "x", {"vars": ["x y"]}, "vars"),
        ("formula", "log(x - 100)", {}, "domain"),
        ("formula", "x", {"domain": {"x": [1, 0]}}, "domain"),
        ("formula", "x", {"domain": {"t": [0, 1]}}, "domain"),
        ("boundary", "0 = 0", {}, "variable"),
    ],
)
def test_an_authors_error_is_raised_even_for_a_blank_answer(kind, key, options, reason):
    with pytest.raises(BadKeyError, match=reason):
        check_answer(kind, key, "", **options)


def test_blank():
    assert all(map(is_blank, ["", " \t\r\n", "\u00a0", "\ufeff\u200b "]))
    assert not any(map(is_blank, ["0", "-", "∅"]))


@pytest.mark.parametrize(
    ("kind", "value", "text"),
    [
        ("number", 0.1 + 0.2, "0.3"),
        ("number", -1e-7 / 3, "-3.33333e-8"),
        ("integer", 1234567, "1234567"),
        ("vector", (1.0, -1e-17), "[1, 0]"),
        ("matrix", ((2.0, -0.0), (1e-17, 0.5)), "[[2, 0], [0, 0.5]]"),
        ("set", (5.0, 2.0), "{2, 5}"),
        ("interval", ((2.0, math.inf), (-math.inf, -1.0)), "(-inf, -1) U (2, inf)"),
        ("interval", (), "{}"),
        ("boundary", {(0, 0): -3.0, (0, 1): 1.0, (1, 0): -1.0, (2, 0): 0.0}, "-x1 + x2 - 3 = 0"),
        ("boundary", {(1, 1): 2.5, (0, 2): -1.0, (0, 0): 1.0}, "2.5*x1*x2 - x2^2 + 1 = 0"),
    ],
)
def test_values_are_written_tidily_and_read_back(kind, value, text):
    kind = make_kind(kind)
    assert kind.write(value) == text
    assert kind.matches(kind.read(text), value)


@pytest.mark.parametrize(
    ("typed", "read_as"),
    [
        ("1x + -3", "x - 3"),
        ("x - (1 - x)", "x - (1 - x)"),
        ("-x^2/2", "-x^2/2"),
        ("(-x)^2", "(-x)^2"),
        ("1/(2x)", "1/(2*x)"),
        ("1/1+e^-x", "1 + exp(-x)"),
    ],
)
def test_a_formula_is_shown_as_it_was_read(typed, read_as):
    assert check_answer("formula", "x", typed).read_as == read_as


@pytest.mark.parametrize(
    ("kind", "answer", "key"),
    [
        ("number", 1.015, 1.0),
        ("vector", (1.015, 2.0), (1.0, 2.0)),
        ("direction", (1.0, 0.015), (1.0, 0.0)),
        ("matrix", ((1.015,), (2.0,)), ((1.0,), (2.0,))),
        ("set", (2.0, 1.015), (1.0, 2.0)),
        ("interval", ((1.015, 2.0), (2.0, 3.0)), ((1.0, 3.0),)),
        ("boundary", {(1, 0): -2.06, (0, 1): -2.0}, {(1, 0): 1.0, (0, 1): 1.0, (0, 0): 0.0}),
        ("formula", lambda x: 1.015 * x, lambda x: x),
    ],
)
def test_slack_scales_the_tolerance(kind, answer, key):
    assert not make_kind(kind).matches(answer, key)
    assert make_kind(kind).matches(answer, key, slack=2)


@pytest.mark.parametrize("bad", [math.nan, math.inf])
def test_a_value_that_is_not_finite_matches_nothing(bad):
    for kind, wrap in [
        ("number", float),
        ("integer", float),
        ("vector", lambda x: (1.0, x)),
        ("direction", lambda x: (1.0, x)),
        ("boundary", lambda x: {(1, 0): 1.0, (0, 1): x}),
    ]:
        assert not make_kind(kind).matches(wrap(bad), wrap(1.0)), kind
        assert not make_kind(kind).matches(wrap(1.0), wrap(bad)), kind


def test_a_plain_function_can_be_the_key():
    kind = make_kind("formula", vars=["theta"])
    assert kind.matches(kind.read("ln θ + ln(1 - θ)"), lambda t: math.log(t * (1 - t)))
    assert kind.matches(kind.read("sqrt(θ)"), lambda t: t**0.5)
    assert kind.matches(kind.read("2"), lambda t: 2)
    assert not kind.matches(kind.read("ln θ"), lambda t: math.log(abs(t)))


def test_doctests():
    names = pkgutil.walk_packages(pencilml.grader.__path__, "pencilml.grader.")
    results = [doctest.testmod(importlib.import_module(module.name)) for module in names]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0


@pytest.mark.parametrize(
    ("typed", "status"),
    [
        ("(300, 0, -2)", "correct"),
        ("x1 = 600/2, x2 = 0.0, x3 = -2", "correct"),
        ("301, 0, -2", "incorrect"),
        ("300, 0.001, -2", "incorrect"),
        ("300, 0", "incorrect"),
        ("[[300, 0], [0, -2]]", "incorrect"),
    ],
)
def test_a_vector_of_integers_is_marked_exactly(typed, status):
    assert check_answer("integers", "[300, 0, -2]", typed).status == status
