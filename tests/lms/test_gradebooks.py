"""No row of a gradebook file may give a grade to the wrong student, or erase one."""

import csv

import pytest

from pencilml._grading.model import Grade, PartGrade
from pencilml._lms.gradebooks import gradebook_csv
from pencilml._quiz.identities import warnings
from pencilml._tables import Student


def mailed(*addresses):
    return [Student(str(n), f"Sample {n}", text) for n, text in enumerate(addresses, 1)]


def written(lms, students, title="Quiz", absent=()):
    """The rows, the students left out and the notes. The nth student scores n."""
    grades = [
        Grade(s.id, s.name, (PartGrade("p", "a", "1", "f", "correct", n, 9, typed),))
        for n, s in enumerate(students, 1)
        for typed in ["" if s.id in absent else "1"]
    ]
    notes = []
    content, left_out = gradebook_csv(lms, title, students, grades, notes.append)
    assert all(item.kind == "no-gradebook-row" for item in left_out)
    rows = list(csv.reader(content.decode("utf-8-sig").splitlines()))
    return rows, [item.student for item in left_out], " ".join(notes)


@pytest.mark.parametrize(
    "pair",
    [
        ("b@example.org", "B@Example.org"),
        ("n/a", "N/A"),
        ("-", "none"),
        ("noemail@example.org", "b@example.org; c@example.org"),
    ],
)
def test_a_shared_or_unusable_address_is_warned_of_and_gets_no_moodle_row(pair):
    students = mailed("a@example.org", *pair)
    rows, left_out, _ = written("moodle", students)
    assert (rows, left_out) == ([["Email address", "Quiz"], ["a@example.org", "1"]], ["2", "3"])
    (warning,) = warnings(students)
    assert "Sample 2 (2), Sample 3 (3)" in warning and pair[0] in warning


def test_a_sound_roster_has_no_warning():
    assert list(warnings(mailed("a@example.org", "na@example.org", "", ""))) == []


def test_an_absent_student_has_no_row_but_still_shares_an_address():
    students = mailed("a@example.org", "a@example.org", "c@example.org")
    assert written("moodle", students, absent=["2", "3"])[:2] == (
        [["Email address", "Quiz"]],
        ["1"],
    )
    assert [row[0] for row in written("canvas", students, absent=["2", "3"])[0][2:]] == ["Sample 1"]


def test_moodle_matches_by_the_column_that_tells_most_students_apart():
    students = [
        Student(name, "", "office@example.org", {"ID number": "0", "Username": name})
        for name in ("sa", "sb")
    ]
    assert written("moodle", students)[:2] == ([["Username", "Quiz"], ["sa", "1"], ["sb", "2"]], [])


def test_canvas_gets_only_the_ids_that_name_one_student():
    ids = [("7", "S1", "same"), ("007", "n/a", "SAME"), ("8x", "S3", "own")]
    students = [
        Student(
            str(n),
            f"Sample {n}",
            "",
            dict(zip(("ID", "SIS User ID", "SIS Login ID"), own, strict=True)),
        )
        for n, own in enumerate(ids, 1)
    ]
    rows, left_out, _ = written("canvas", students)
    assert rows[2:] == [["Sample 1", "", "S1", "", "", "1"], ["Sample 3", "", "S3", "own", "", "3"]]
    assert left_out == ["2"]


def test_canvas_cannot_fall_back_on_a_shared_name_or_address():
    students = [
        Student("1", "Sample A", "a@example.org"),
        Student("2", "a, Sample", "A@example.org"),
    ]
    assert written("canvas", students)[0][2:] == [
        ["Sample A (1)", "", "1", "", "", "1"],
        ["a, Sample (2)", "", "2", "", "", "2"],
    ]


@pytest.mark.parametrize(
    ("title", "heading"),
    [
        ("Midterm (2030)", "Midterm [2030]"),
        ("Midterm (2030) resit", "Midterm (2030) resit"),
        ("Midterm (part 2)", "Midterm (part 2)"),
        ("Final Score", "Final-Score"),
        ("ID", "Quiz ID"),
        ("2.1.3", "Quiz 2.1.3"),
        ("=1+1", "Quiz =1+1"),
    ],
)
def test_a_heading_that_canvas_would_misread_is_changed_and_told(title, heading):
    rows, _, notes = written("canvas", mailed("a@example.org"), title)
    assert rows[0][-1] == heading
    assert (f"'{heading}'" in notes) == (heading != title)
