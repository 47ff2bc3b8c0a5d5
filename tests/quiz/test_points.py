import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pencilml._quiz.points import spread_in_halves
from support.building import BAYES, build, sheet, write_quiz
from support.commands import run


def printed():
    return [float(marks) for marks in re.findall(r"\*\(([\d.]+) marks?\)\*", sheet())]


def graded():
    students = json.loads(run("grade out out/instructor/keys.csv --json").stdout)["students"]
    return [part["score"] for part in students[0]["parts"]]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(0, 60), st.lists(st.integers(1, 5), min_size=1, max_size=9))
def test_halves_add_up_and_follow_the_marks(spare, marks):
    total = (len(marks) + spare) / 2
    points = spread_in_halves(total, tuple(marks))
    assert sum(points) == total
    assert all(each >= 0.5 and each % 0.5 == 0 for each in points)
    pairs = list(zip(marks, points, strict=True))
    assert all(p >= q for m, p in pairs for n, q in pairs if m > n)


@pytest.mark.parametrize(
    ("stated", "points"),
    [
        ("10", [2.5, 4, 1, 2.5]),
        ("0.8", [0.2, 0.3, 0.1, 0.2]),
        ("[1, 2.25, 0, 4]", [1, 2.25, 0, 4]),
        ("{ d = 4, a = 1, b = 2, c = 3 }", [1, 2, 3, 4]),
        ("{ conditional_error = 4, evidence = 1, posteriors = 2, decision = 3 }", [1, 2, 3, 4]),
    ],
)
def test_sheets_and_grades_agree_on_each_parts_points(stated, points):
    write_quiz(f"{BAYES}points = {stated}")
    build()
    assert printed() == points == graded()
    run("export quiz.toml --to moodle --versions 1 --out online")


def test_points_by_part_can_be_edited_after_the_exam():
    write_quiz(BAYES + "points = 10")
    build()
    write_quiz(BAYES + "points = [1, 2, 3]")
    assert "line 5, problem 1, 'points': is for 3 parts" in run("grade out", status=1).stderr
    write_quiz(BAYES + "points = [1, 2, 3, 4]")
    assert graded() == [1, 2, 3, 4]
    assert "1, 2, 3, 4" in run("history out").stdout


@pytest.mark.parametrize("stated", ["[1, 2]", "{ evidence = 1 }", "{ a = 1, b = 1, c = 1, e = 1 }"])
def test_points_that_do_not_fit_the_parts_issue_nothing(stated):
    write_quiz(f"{BAYES}points = {stated}")
    assert "asks these 4: evidence, posteriors, decision, " in build(status=1).stderr
    assert not Path("out/students").exists()
