import sqlite3
from contextlib import closing

import pytest

from pencilml._practice import Tutor
from support.commands import run
from support.practice import keys


@pytest.fixture
def problem(tutor):
    """At its second part, the posteriors."""
    problem = tutor.next_problem(tutor.start(["bayes-rule"], level="standard", seed=1).id)
    return tutor.answer(problem.id, "evidence", keys(tutor, problem.id)["evidence"], 0)


def with_a_slip(tutor, problem, part):
    """The answer with its first entry wrong, and the share that the others are worth."""
    first, *others = tutor._state(problem).key(part).values[0]
    return str([0.8 * first, *others]), len(others) / (len(others) + 1)


@pytest.mark.parametrize(
    ("steps", "after_help"),
    [
        ("slip reveal", 1),
        ("slip skip", 1),
        ("slip key", 1),
        ("hint slip reveal", 0.75),
        ("0 slip reveal", 0.5),
    ],
)
def test_a_part_keeps_the_most_that_a_try_earned(tutor, problem, steps, after_help):
    name = problem.current.id
    slip, share = with_a_slip(tutor, problem.id, name)
    texts = {"slip": slip, "key": keys(tutor, problem.id)[name], "0": "0, 0"}
    for step in steps.split():
        if step in texts:
            problem = tutor.answer(problem.id, name, texts[step], problem.part(name).step)
        else:
            problem = getattr(tutor, step)(problem.id, name)
    part = Tutor(tutor.path).problem(problem.id).part(name)
    assert part.score == pytest.approx(part.marks * share * after_help)


def test_the_terminal_says_partly_right(tutor, problem):
    slip, _ = with_a_slip(tutor, problem.id, problem.current.id)
    printed = run("practice --history", str(tutor.path), stdin=f"{slip}\n").stdout
    assert "Partly right" in printed and "Entry 1 is wrong" in printed


@pytest.mark.parametrize("is_of_format_1", [False, True])
def test_a_mock_exam_is_marked_by_the_rule_that_it_began_under(tutor, tmp_path, is_of_format_1):
    quiz = tmp_path / "bayes.toml"
    quiz.write_text('[[problems]]\nfamily = "bayes-rule"\n')
    session = tutor.start_mock(quiz, seed=1)
    problem = session.problems[0].id
    slip, share = with_a_slip(tutor, problem, "posteriors")
    tutor.save(problem, "posteriors", slip)
    if is_of_format_1:
        with closing(sqlite3.connect(tutor.path)) as db:
            db.executescript(
                "UPDATE sessions SET plan = json_remove(plan, '$.partial_credit');"
                "DROP INDEX open_problems; ALTER TABLE mistakes DROP COLUMN givens;"
                "PRAGMA user_version = 1"
            )
    tutor = Tutor(tutor.path)
    tutor.hand_in(session.id)
    part = tutor.problem(problem).part("posteriors")
    assert part.score == pytest.approx(0 if is_of_format_1 else part.marks * share)
