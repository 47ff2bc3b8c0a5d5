"""The marking rules, on a problem worked by hand.

Joints 0.3 and 0.15, evidence 0.45, posteriors 2/3 and 1/3, decision w1, error 1/3.
"""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pencilml
from pencilml.generator.marking import Shares, mark
from pencilml.grader import make_kind

GIVENS = {"priors": [0.4, 0.6], "table": [[0.75, 0.25], [0.25, 0.75]], "observed": 1}
PROBLEM = pencilml.generate("bayes-rule", givens=GIVENS)
PARTS = ("evidence", "posteriors", "decision", "conditional_error")


def answers(*typed):
    return dict(zip(PARTS, typed, strict=True))


@pytest.mark.parametrize(
    ("reason", "typed", "scores", "mistakes"),
    [
        ("all right", ("9/20", "2/3, 1/3", "ω1", "0.333"), [2, 3, 1, 2], []),
        ("fair rounding", ("0.45", "0.661, 0.333", "w1", "0.339"), [2, 3, 1, 2], []),
        ("not their rounding", ("0.45", "0.667, 0.333", "w1", "0.339"), [2, 3, 1, 0], []),
        ("a mistake carried", ("0.5", "0.6, 0.3", "w1", "0.4"), [0, 3, 1, 2], ["averaged"]),
        (
            "by the other route",
            ("0.45", "0.3, 0.15", "w1", "0.15"),
            [2, 0, 1, 2],
            ["not-normalised"],
        ),
        ("a slip carried", ("0.55", "0.545, 0.273", "w1", "0.455"), [0, 3, 1, 2], ["complement"]),
        (
            "two mistakes",
            ("0.5", "0.6, 0.3", "w1", "0.6"),
            [0, 3, 1, 0],
            ["averaged", "chance-of-success"],
        ),
        ("undiagnosed", ("0.42", "0.714, 0.357", "w1", "0.286"), [0, 1.5, 1, 1], []),
        ("over a blank", ("0.42", "", "w1", "0.286"), [0, 0, 1, 1], []),
        ("from an impossible value", ("1.4", "0.214, 0.107", "", ""), [0, 0, 0, 0], []),
        ("to an impossible value", ("0.2", "1.5, 0.75", "", ""), [0, 0, 0, 0], []),
        ("from a trivial value", ("", "0, 1", "", "0"), [0, 0, 0, 0], []),
        ("from a uniform guess", ("", "0.5, 0.5", "", "0.5"), [0, 0, 0, 0], []),
        ("a choice alone", ("", "0.2, 0.8", "w2", ""), [0, 0, 0, 0], []),
        ("a choice with support", ("0.45", "0.2, 0.8", "w2", ""), [2, 0, 0.5, 0], []),
        ("from a wrong shape", ("0.45", "0.1, 0.2, 0.7", "", "0.31"), [2, 0, 0, 0], ["shape"]),
    ],
)
def test_scores(reason, typed, scores, mistakes):
    parts = PROBLEM.mark(answers(*typed)).parts
    assert [part.score for part in parts] == scores
    assert [part.mistake for part in parts if part.mistake] == mistakes


def test_statuses_and_readings():
    parts = PROBLEM.mark(answers("1/2", "(3/5, 3/10)", "w1 or w2", " ")).parts
    assert [part.status for part in parts] == ["incorrect", "follow-through", "invalid", "blank"]
    assert [part.read_as for part in parts] == ["0.5", "[0.6, 0.3]", None, None]
    assert "averaged the likelihoods" in parts[0].feedback


def test_a_right_answer_is_right_whatever_came_before():
    assert PROBLEM.mark(answers("0.42", "2/3, 1/3", "w1", "1/3")).score == 6


def test_a_mistake_is_not_blamed_through_a_part_that_was_right():
    marking = PROBLEM.mark(answers("0.45", "2/3, 1/3", "w1", "0.25"))
    assert marking.parts[3].mistake is None


def test_shares_can_be_set():
    def score(*typed):
        return mark(PROBLEM.keys, answers(*typed), lambda: PROBLEM.graph, Shares(0.5, 0)).score

    assert score("0.5", "0.6, 0.3", "", "") == 1.5
    assert score("0.42", "0.714, 0.357", "", "") == 0


def test_stored_keys_rule_when_the_family_no_longer_agrees_with_them():
    keys = (replace(PROBLEM.keys[0], texts=("0.7",)), *PROBLEM.keys[1:])
    assert mark(keys, {"evidence": "0.7"}, lambda: PROBLEM.graph).score == 2
    assert mark(keys, answers("0.5", "0.6, 0.3", "", ""), lambda: PROBLEM.graph).score == 0


def test_right_answers_never_load_the_graph():
    typed = {key.id: key.texts[0] for key in PROBLEM.keys}
    assert mark(PROBLEM.keys, typed, lambda: pytest.fail("loaded")).score == 8


def test_python_values_are_read_as_their_text():
    assert PROBLEM.mark(answers(0.45, [2 / 3, 1 / 3], None, 1 / 3)).score == 7


def test_answers_that_overflow_into_an_undefined_decision():
    problem = pencilml.generate("fisher-lda", seed=0, level="hard")
    typed = {"mean_1": "[0.37, 1e300]", "mean_2": "[1e300, 5]"}
    assert sum(problem.mark(typed | {"decision": w}).score for w in ("w1", "w2")) == 1


@pytest.mark.parametrize("typed", ["9999", "1e9", "1e300"])
def test_huge_whole_answers_carried_into_powers(typed):
    for seed in range(4):
        problem = pencilml.generate("bag-of-words", seed=seed, level="hard")
        assert problem.mark({key.id: typed for key in problem.keys}).score == 0


def test_a_value_past_the_range_of_floats_matches_no_answer():
    assert not make_kind("integer").matches(3.0, 10**400)


@given(st.data(), st.sampled_from(pencilml.families()))
def test_wild_answers_get_a_verdict(data, family):
    problem = pencilml.generate(family, seed=0)
    number = st.sampled_from(["0", "-1", "1e300", "-1e-300", "0.5", "7"])
    vector = st.lists(number, max_size=3).map(lambda entries: f"[{', '.join(entries)}]")
    matrix = st.lists(vector, max_size=2).map(lambda rows: f"[{', '.join(rows)}]")
    typed = {key.id: data.draw(number | vector | matrix | st.text()) for key in problem.keys}
    marking = problem.mark(typed)
    assert 0 <= marking.score <= marking.max
