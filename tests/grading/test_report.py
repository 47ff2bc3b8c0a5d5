"""The item statistics and the class report."""

import random
import re

import numpy as np
import pytest
from scipy import stats

from pencilml._grading.analysis import analyse, commonest_mistakes
from pencilml._grading.model import Grade, PartGrade
from pencilml._grading.report import class_report, histogram


def grades_of(scores, most=2):
    def part(index, score):
        label, status = f"1{'abcdefgh'[index]}", "correct" if score == most else "incorrect"
        mistake = None if score else "sign"
        told = {"typed": "1", "mistake": mistake, "feedback": "Check the sign of $x$."}
        return PartGrade("p", f"q{index}", label, "f", status, score, most, **told)

    return [
        Grade(str(number), "", tuple(part(*entry) for entry in enumerate(row)))
        for number, row in enumerate(scores)
    ]


def able_class(students=60, parts=6):
    rng = random.Random(3)
    abilities = [rng.random() for _ in range(students)]
    return [[sum(rng.random() < a for _ in range(2)) for _ in range(parts)] for a in abilities]


ABSENT = Grade("absent", "", (PartGrade("p", "q0", "1a", "f", "blank", 0, 2),))


def test_statistics_agree_with_scipy_and_leave_the_missing_out():
    scores = np.array(able_class())
    grades = [*grades_of(scores.tolist()), ABSENT]
    for item, column in zip(analyse(grades), scores.T, strict=True):
        rest = scores.sum(axis=1) - column
        assert item.students == 60
        assert item.difficulty == pytest.approx(column.mean() / 2)
        assert item.discrimination == pytest.approx(stats.pearsonr(column, rest)[0], abs=1e-5)
        top = stats.rankdata(-rest, method="min") <= 16
        bottom = stats.rankdata(rest, method="min") <= 16
        assert item.strong == pytest.approx(column[top].mean() / 2)
        assert item.weak == pytest.approx(column[bottom].mean() / 2)
        assert not item.alarm
    shares = scores.sum(axis=1) / 12
    tiles = dict(re.findall(r"<dt>(.+?)</dt><dd>(.+?)</dd>", class_report("Quiz", grades, [])))
    assert tiles["Mean"] == f"{stats.tmean(shares):.0%}"
    assert tiles["Standard deviation"] == f"{stats.tstd(shares):.0%}"
    assert histogram(shares.tolist()) == np.histogram(shares * 120, 10, (0, 120))[0].tolist()


@pytest.mark.parametrize("last", [lambda row: 0, lambda row: 2 * (sum(row) < 6)])
def test_the_alarm_names_a_part_that_strong_students_fail(last):
    grades = grades_of([[*row, last(row)] for row in able_class()])
    assert [item.example.label for item in analyse(grades) if item.alarm] == ["1g"]
    assert "Strong students fail 1g" in class_report("Quiz", grades, [])


def test_mistakes_are_ranked_and_shown_with_their_feedback():
    grades = grades_of([[0, 0], [2, 0], [2, 0], [2, 2]])
    ranked = [(c.example.label, c.students, c.share) for c in commonest_mistakes(grades)]
    assert ranked == [("1b", 3, 0.75), ("1a", 1, 0.25)]
    assert "Check the sign of <math" in class_report("Quiz", grades, [])


def test_a_wrong_option_is_counted_among_those_who_had_its_question():
    def chose(label, offered, letter, told):
        mistake = letter and f"option-{letter}"
        said = {"typed": "A", "mistake": mistake, "feedback": told, "offered": offered}
        return Grade("", "", (PartGrade("p", label, label, "f", "incorrect", 0, 1, **said),))

    grades = [
        chose("1a", 1, "a", "Not that."),
        chose("1b", 1, "c", "Not that."),
        chose("1b", 1, None, ""),
        chose("1a", 2, "a", "Nor this."),
    ]
    ranked = [(c.example.feedback, c.labels, c.share) for c in commonest_mistakes(grades)]
    assert ranked == [("Not that.", "1a, 1b", 2 / 3), ("Nor this.", "1a", 1)]


def test_a_pooled_part_is_named_with_its_family_and_every_label_it_had():
    def student(family, label):
        said = {"typed": "1", "mistake": "sign", "feedback": "The sign."}
        return Grade("", "", (PartGrade("p", "x", label, family, "incorrect", 0, 1, **said),))

    page = class_report("Quiz", [student("f", "1b"), student("f", "1a"), student("g", "1a")], [])
    assert re.findall(r"<th[^>]*>(1.*?)</th>", page) == ["1a, 1b", "1a", "1a, 1b (f)", "1a (g)"]


@pytest.mark.parametrize(
    ("grades", "told"),
    [
        ([ABSENT], "Nobody has a grade yet"),
        (grades_of([[2, 1]]), "<dt>Standard deviation</dt><dd>–</dd>"),
        (grades_of([[2, 1]] * 9), "<dt>Standard deviation</dt><dd>0%</dd>"),
        (grades_of([[0], [2], [1]] * 3), "with scores that differ"),
        (grades_of([[0, 0]] * 9, most=0), "9 of 9 students graded"),
    ],
)
def test_classes_that_leave_statistics_undefined(grades, told):
    page = class_report("Quiz", grades, [])
    assert told in page
    assert "Strong students fail" not in page
    assert not re.search(r"\b(nan|None)\b", page)
