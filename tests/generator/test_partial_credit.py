"""Credit by entry, and the evidence that follow-through needs, on small problems worked by hand."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

import pytest

import pencilml
from pencilml.generator import Family, Real, ask, fields
from pencilml.generator.entry_credit import entry_credit, name_wrong
from pencilml.grader import make_kind
from support.commands import run
from support.toy import blueprint

TABLE = ((0.9, 0.1), (0.7, 0.3), (0.4, 0.6), (0.2, 0.8))
SYMMETRIC = ((5.5, 2.5), (2.5, 7.0))


@pytest.mark.parametrize(
    ("reason", "kind", "keys", "answer", "share"),
    [
        ("one slip", "matrix", [TABLE], (*TABLE[:3], (0.2, 0.7)), 7 / 8),
        ("rounded", "vector", [(2 / 3, 7.0)], (0.667, 8), 1 / 2),
        ("another shape", "vector", [(2.5, 7.0)], (2.5, 7, 1), 0),
        ("zeros alone", "vector", [(0.0, 0.0, 2.5)], (0, 0, 0), 0),
        ("a zero adds nothing", "vector", [(0.0, 3.5, 2.5)], (0, 3.5, 9), 1 / 2),
        ("a wrong zero costs", "vector", [(0.0, 3.5, 2.5)], (1, 3.5, 2.5), 2 / 3),
        ("a pair counts once", "matrix", [SYMMETRIC], ((9, 2.5), (2.5, 9)), 1 / 3),
        ("and costs once", "matrix", [SYMMETRIC], ((5.5, 9), (9, 7)), 2 / 3),
        ("a mirror entry alone", "matrix", [SYMMETRIC], ((9, 9), (2.5, 9)), 0),
        ("a copied vector", "vector", [(11.0, 12.0, 2.5)], (11, 12, 13), 0),
        ("a given number alone", "vector", [(12.0, 2.5)], (12, 9), 0),
        ("two that happen to be given", "vector", [(12.0, 13.0, 2.5)], (12, 13, 9), 2 / 3),
        ("signs", "vector", [(1.0, -1.0, 1.0)], (1, -1, -1), 0),
        ("a uniform guess", "matrix", [((0.5, 0.5), (0.2, 0.8))], ((0.5, 0.5),) * 2, 0),
        ("the other sign", "vector", [(2.0, 3.0), (-2.0, -3.0)], (-2, 9), 1 / 2),
        ("signs are not mixed", "vector", [(2.0, 3.0), (-2.0, -3.0)], (-2, 3), 1 / 2),
        ("a direction", "direction", [(2.0, 3.0, 4.0)], (2, 3, 9), 0),
        ("a set", "set", [(2.0, 3.0, 4.0)], (2, 3, 9), 0),
    ],
)
def test_shares(reason, kind, keys, answer, share):
    givens = ((11.0, 12.0, 13.0),)
    assert entry_credit(make_kind(kind), answer, keys, givens).share == pytest.approx(share)


def test_wrong_entries_are_named_by_place():
    assert name_wrong([(1,)]) == "Entry 2 is wrong."
    assert name_wrong([(0,), (1,), (3,)]) == "Entries 1, 2 and 4 are wrong."
    assert name_wrong([(2, 0)]) == "The entry in row 3, column 1 is wrong."
    assert name_wrong([(0, 0), (0, 1), (2, 1)]) == (
        "These entries are wrong: row 1, columns 1 and 2; row 3, column 2."
    )


@dataclass(frozen=True)
class Givens:
    a: Annotated[Real, fields.number(), "One number."]
    b: Annotated[Real, fields.number(), "Another."]


@pytest.fixture
def problem(tmp_path):
    """total 20 (not asked), scaled (60, 340), doubled (120, 680), shifted 63, square 400."""
    family = Family(Givens)

    @family.step()
    def total(given):
        return given.a + given.b

    @family.part(ask.vector(), marks=2)
    def scaled(given, total):
        return total * given.a, total * given.b

    @scaled.mistake("You took a half.")
    def halved(given, total):
        return total * given.a, total * given.b * Fraction(1, 2)

    @family.part(ask.vector(), marks=2)
    def doubled(scaled):
        return 2 * scaled[0], 2 * scaled[1]

    @family.part(ask.number(), marks=2)
    def shifted(given, scaled):
        return scaled[0] + given.a

    @family.part(ask.number(), marks=2)
    def square(total):
        return total * total

    return blueprint(family, tmp_path).solve({"a": 3, "b": 17})


def mark(problem, typed, **rule):
    ids = [key.id for key in problem.keys]
    return problem.mark(dict(zip(ids, typed, strict=True)), **rule).parts


@pytest.mark.parametrize(
    ("reason", "typed", "scores", "as_a_whole"),
    [
        ("one slip", ("60, 300", "120, 600", "63", "400"), [1, 1.5, 2, 2], [0, 1, 2, 2]),
        ("a mistake carried", ("60, 170", "120, 340", "63", "400"), [1, 2, 2, 2], [0, 2, 2, 2]),
        ("then a slip", ("60, 170", "111, 340", "", ""), [1, 1, 0, 0], [0, 0, 0, 0]),
        ("two slips", ("50, 300", "100, 611", "", "400"), [0, 0.5, 0, 2], [0, 0, 0, 2]),
        ("another draw's keys", ("28, 168", "56, 336", "30", "196"), [0] * 4, [0, 1, 0, 0]),
        ("invented", ("7, 9", "14, 18", "", ""), [0] * 4, [0, 1, 0, 0]),
        ("with a right part", ("7, 9", "14, 18", "", "400"), [0, 1, 0, 2], [0, 1, 0, 2]),
        ("with a given used", ("7, 9", "14, 18", "10", ""), [0, 1, 1, 0], [0, 1, 1, 0]),
        ("one lucky entry, carried", ("60, 9", "120, 18", "5", "7"), [1, 1, 0, 0], [0, 1, 0, 0]),
        ("a near miss alone", ("66, 350", "132, 700", "", ""), [0, 1, 0, 0], [0, 1, 0, 0]),
        ("a slip in the total", ("66, 374", "132, 748", "", "484"), [0, 1, 0, 0], [0, 1, 0, 0]),
        ("no one slip", ("66, 374", "132, 748", "", "444"), [0] * 4, [0, 1, 0, 0]),
    ],
)
def test_scores(problem, reason, typed, scores, as_a_whole):
    assert [part.score for part in mark(problem, typed)] == scores
    assert [part.score for part in mark(problem, typed, partial_credit=False)] == as_a_whole


def test_feedback_says_where_and_not_what(problem):
    scaled, doubled, *_ = mark(problem, ("60, 300", "120, 600", "", ""))
    assert (scaled.status, scaled.feedback) == ("incorrect", "Entry 2 is wrong.")
    assert doubled.status == "follow-through"
    named = mark(problem, ("60, 170", "", "", ""))[0]
    assert named.feedback == "You took a half.\n\nEntry 2 is wrong."
    assert (named.mistake, named.diagnosis) == ("halved", "You took a half.")
    withheld = mark(problem, ("7, 9", "14, 18", "", ""))[1]
    assert (withheld.status, withheld.undiagnosed) == ("incorrect", False)
    assert "this problem's numbers" in withheld.feedback


def test_check_takes_either_rule():
    key = pencilml.generate("em-step", seed=1).to_dict(solution=True)["parts"][0]["value"]
    key[1][0] *= 0.8
    answer = f"responsibilities={key}"
    assert "row 2, column 1 is wrong" in run("check em-step --seed 1", answer).stdout
    assert "incorrect, 0/" in run("check em-step --seed 1 --no-partial-credit", answer).stdout


@pytest.fixture
def chain(tmp_path):
    """product 51, squared 2601, tripled 7803, members {3, 17, 20} and their total 40."""
    family = Family(Givens)

    @family.part(ask.number())
    def product(a, b):
        return a * b

    @family.part(ask.number())
    def squared(product):
        return product * product

    @squared.mistake("You doubled it.")
    def doubled(product):
        return 2 * product

    @family.part(ask.number())
    def tripled(squared):
        return 3 * squared

    @family.part(ask.set_of())
    def members(a, b):
        return a, b, a + b

    @family.part(ask.number())
    def total(members):
        return sum(members)

    return blueprint(family, tmp_path).solve({"a": 3, "b": 17})


@pytest.mark.parametrize(
    ("reason", "typed", "scores"),
    [
        ("a mistake", ("", "102", "306", "", ""), [0, 0, 2, 0, 0]),
        ("a mistake on an invented number", ("19", "38", "114", "", ""), [0] * 5),
        ("the same among own work", ("19", "38", "114", "3, 17, 20", ""), [0, 0, 2, 2, 0]),
        ("an invented list", ("", "", "", "5, 8", "13"), [0] * 5),
        ("one member left out", ("", "", "", "3, 20", "23"), [0, 0, 0, 0, 2]),
        ("a wrong list among own work", ("51", "", "", "5, 8", "13"), [2, 0, 0, 0, 2]),
    ],
)
def test_an_explanation_that_fits_anything_needs_evidence(chain, reason, typed, scores):
    assert [part.score for part in mark(chain, typed)] == scores


def test_a_slip_in_the_difference_of_two_means_is_followed():
    """With (3, -2) for (3, -4), the slip is far from where its search starts."""
    givens = {"means": [[5, -4], [2, 0]], "covariance": [[6, 1], [1, 1]], "x": [3, -2]}
    problem = pencilml.generate("gaussian-boundary", givens=givens | {"priors": [0.9, 0.1]})
    typed = "1, -3", "2.768, -1.023", "x1 - 3*x2 - 5.838 = 0", "w1"
    assert [part.score for part in mark(problem, typed)] == [0, 0, 1, 1]
