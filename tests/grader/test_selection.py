from itertools import combinations

import pytest

from pencilml.generator.keys import Key
from pencilml.generator.marking import mark
from pencilml.grader import BadKeyError, check_answer

FIVE = {"labels": list("ABCDE"), "aliases": {"A": ["More data"], "C": ["Bias and variance"]}}


@pytest.mark.parametrize(
    "typed",
    [
        *("A, C", "c,a", "AC", "a c", "A;C", "A and C", "A & C", "A+C", "A/C", "(A), (C)"),
        *("{A, C}", "['A', 'C']", "A, C, A", "A\nC", "More data, bias and variance", "A, C."),
    ],
)
def test_the_ways_to_list_options(typed):
    verdict = check_answer("selection", "A, C", typed, **FIVE)
    assert (verdict.status, verdict.read_as) == ("correct", "A, C")


@pytest.mark.parametrize(
    "typed", ["A-C", "a to c", "A – C", "A or C", "1, 3", "A, F", "not B", "all but B", "A?"]
)
def test_what_is_unclear_is_not_guessed(typed):
    assert check_answer("selection", "A, C", typed, **FIVE).status == "invalid"


def test_words_are_not_letters_run_together():
    many = {"labels": list("ABCDEFGHIJKLMNO")}
    assert check_answer("selection", "B, C", "b and c", **many).read_as == "B, C"
    assert check_answer("selection", "B, C", "none", **many).read_as == "none"
    assert check_answer("selection", "B", "all", **FIVE).read_as == "A, B, C, D, E"
    assert (
        check_answer("selection", "B", "None", labels=["A", "B"], aliases={"B": ["none"]}).read_as
        == "B"
    )


def score(key, typed, **settings):
    keys = [Key("which", "selection", FIVE, (key,), 6)]
    return mark(keys, {"which": typed}, lambda: None, **settings).score


@pytest.mark.parametrize("partial_credit", [True, False])
@pytest.mark.parametrize(
    ("typed", "earned"), [("AC", 6), ("A", 3), ("ABC", 4), ("AB", 1), ("ABD", 0), ("none", 0)]
)
def test_the_rule(typed, earned, partial_credit):
    assert score("A, C", typed, partial_credit=partial_credit) == pytest.approx(earned)


def test_selecting_everything_earns_nothing_while_any_option_is_wrong():
    for size in range(1, 5):
        for right in combinations("ABCDE", size):
            assert score(", ".join(right), "ABCDE") == 0


def test_a_written_part_waits_for_a_person():
    keys = [Key("x", "number", {}, ("2",), 1), Key("why", "written", {}, ("",), 3)]
    marking = mark(keys, {"x": "2", "why": "Because " * 1000}, lambda: None)
    assert [(part.status, part.score) for part in marking.parts] == [("correct", 1), ("pending", 0)]
    with pytest.raises(BadKeyError, match="Only a person"):
        check_answer("written", "Because", "Because")
