from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pencilml._quiz import Quiz, read_quiz
from pencilml._quiz.points import spread
from support.building import BAYES, UPDATE, build, write_quiz

POOL = '[[problems]]\nfamily = ["bayes-rule", "gaussian-mean-update"]\n'


@pytest.mark.parametrize(
    ("line", "name", "value"),
    [
        ("date = 2030-03-14", "date", "2030-03-14"),
        ("date = 2030-03-14T09:30:00", "date", "2030-03-14 09:30"),
        ('Date = "03/04/2030"', "date", "03/04/2030"),
        ("duration = 75", "duration", "75 minutes"),
        ('DURATION = "75 minutes"', "duration", "75 minutes"),
        ("duration = 01:15:00", "duration", "75 minutes"),
        ('paper = "Letter"', "paper", "letter"),
        ('instructions = ["One.", "Two."]', "instructions", "One.\nTwo."),
    ],
)
def test_settings_as_people_write_them(line, name, value):
    write_quiz(head=line)
    assert getattr(read_quiz(Path("quiz.toml")).quiz, name) == value


@pytest.mark.parametrize("written", ["0.02", '"2%"', '"2 %"', '"0,02"'])
def test_a_problem_inherits_the_tolerance_unless_it_has_its_own(written):
    write_quiz(BAYES + UPDATE + "tolerance = 0.05", f"tolerance = {written}")
    assert [spec.tolerance for spec in read_quiz(Path("quiz.toml")).quiz.problems] == [0.02, 0.05]


def test_a_quiz_survives_storage():
    head = 'undiagnosed-follow-through = "25%"'
    write_quiz(POOL + BAYES + 'parts = ["evidence"]\ngivens = { priors = [0.1, 0.9] }', head)
    quiz = read_quiz(Path("quiz.toml")).quiz
    assert quiz.shares.undiagnosed == 0.25
    assert quiz.problems[1].givens == {"priors": ["0.1", "0.9"]}
    assert Quiz.from_data(quiz.to_data()) == quiz


@pytest.mark.parametrize(
    ("problems", "message"),
    [
        ("", "quiz.toml has no problems"),
        ("[[problem]]", "line 3, 'problem': is not a known key. Did you mean 'problems'?"),
        (BAYES + UPDATE + "pionts = 3", "line 7, problem 2, 'pionts': is not a known key. Did"),
        (BAYES + 'date = "May"', "Move it above the first [[problems]]"),
        (BAYES + "points = 1\nPoints = 2", "appears twice"),
        (BAYES + "points = -1", "line 5, problem 1, 'points': must be a number"),
        (BAYES + "points = nan", "'points': must be a number"),
        (BAYES + "points = true", "'points': must be a number"),
        (BAYES + 'points = "1,000"', "ambiguous"),
        (BAYES + "tolerance = 2", '2 would mean 200%. For 2%, write "2%" or 0.02.'),
        (BAYES + 'level = "hrad"', "Did you mean 'hard'?"),
        (BAYES + BAYES, "line 5, problem 2, 'id': problem 1 is already called 'bayes-rule'"),
        ("[[problems]]\npoints = 1", "problem 1, 'family': is missing"),
        ('[[problems]]\nfamily = "bayes-rul"', "line 4, problem 1, 'family': there is no family"),
        (BAYES + 'parts = ["evidense"]', "Did you mean 'evidence'?"),
        (BAYES + 'parts = ["updated_decision"]', 'It comes with level = "hard"'),
        (BAYES + "parts = []", "'parts': is empty"),
        (POOL + 'parts = ["evidence"]', "gaussian-mean-update has no part 'evidence'"),
        (POOL + "givens = { a = 1 }", "belong to one family"),
        (BAYES + "givens = { priors = [0.4, 0.6] }", "line 5, problem 1, 'givens': given 'table'"),
        (BAYES * 101, "the limit is 100"),
    ],
    ids=lambda value: value[-30:],
)
def test_errors_name_their_place_and_write_nothing(problems, message):
    write_quiz(problems)
    assert message in build(status=1).stderr
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("points", "marks", "expected"),
    [
        (None, (2, 3), (2, 3)),
        (16, (2, 3, 1, 2), (4, 6, 2, 4)),
        (10, (1, 1, 1), (3.5, 3.5, 3)),
        (10, (1, 2, 4, 2, 2), (1, 2, 3, 2, 2)),
        (1, (1, 3), (0.25, 0.75)),
        (0, (1, 3), (0, 0)),
    ],
)
def test_points_are_spread_tidily(points, marks, expected):
    assert spread(points, marks) == expected


@settings(derandomize=True, deadline=None)
@given(st.integers(50, 100_000), st.lists(st.integers(1, 5), min_size=1, max_size=10))
def test_spread_points_add_up_exactly_and_leave_no_part_worthless(hundredths, marks):
    parts = [Fraction(str(part)) for part in spread(hundredths / 100, tuple(marks))]
    assert sum(parts) == Fraction(hundredths, 100)
    assert min(parts) > 0
