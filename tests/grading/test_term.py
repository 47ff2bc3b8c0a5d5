"""Grading and regrading, through the commands."""

import re
import shlex
from dataclasses import replace

import pytest

from pencilml._quiz import Issued
from pencilml.generator.marking import Marking
from support.commands import examples_in_help, run
from support.stores import sql
from support.terms import CLASS, FRUIT, RIGHT, Term

AVERAGED = ["0.5", "0.6, 0.3", "w1"]
INVENTED = ["0.42", "0.714, 0.357", "w1"]


def test_a_whole_term(term):
    first = term.grade(["007", *RIGHT], ["1002", "0.457", "two thirds or so", "w1"])
    assert first.scores == [6, 1, None]
    kinds = [(item["kind"], item["student"]) for item in first["review"]]
    assert kinds == [("unreadable", "1002"), ("missing-student", "1003")]

    term.build([*CLASS, ["1004", "Sample D"]])
    assert term.grade(["1004", *AVERAGED], name="late.csv").scores == [6, 1, None, 4]

    overridden = term.json("override", "1002", "1b", 1.5, "--reason", "Right in words.")
    assert (overridden.scores, overridden.review) == ([6, 2.5, None, 4], [])
    assert term.json("void", "1c").scores == [5, 1.5, None, 3]

    term.edit("points = 6", 'points = 12\ntolerance = "2%"')
    before = term.files()
    preview = term.run("grade", "--dry-run").stdout
    assert "1002 Sample B: 1.5/5 → 7/10 (1a 0/2 → 4/4, 1b 1.5/3 → 3/6)" in preview
    assert term.files() == before
    assert term.grade().scores == [10, 7, None, 6]
    assert term.table("grades.csv") == [
        ["id", "name", "score", "max", "1a", "1b", "1c"],
        ["007", "Sample A", "10", "10", "4", "6", "0"],
        ["1002", "Sample B", "7", "10", "4", "3", "0"],
        ["1003", "Sample C", "", "10", "", "", ""],
        ["1004", "Sample D", "6", "10", "0", "6", "0"],
    ]
    sheet = (term.instructor / "feedback" / "1002.md").read_text("utf-8")
    for told in ("7 of 10 marks", "You wrote: two thirds or so", "Right in words.", "voided"):
        assert told in sheet
    assert not (term.instructor / "feedback" / "1003.md").exists()

    assert term.json("void", "fruit.decision", "--undo").scores == [12, 9, None, 8]
    undone = term.json("override", "1002", "1B", "--undo")
    assert (undone.scores[1], undone.review) == (6, [("unreadable", "1002", "1b")])
    history = term.run("history", "1002").stdout
    assert re.search(r"\dZ  override  1002  1b  none → 1.5/3  Right in words.", history)
    assert "setting  6 → 12  points of fruit" in history
    assert "grade  1002  9/12 → 6/12" in history
    assert "grade  1004" not in history


def test_feedback_tells_the_reading_the_mistake_and_the_solution(term):
    graded = term.grade(["007", "1/2", *AVERAGED[1:]])
    part = graded.part("007", "1a")
    assert (part["id"], part["status"], part["read_as"]) == ("fruit.evidence", "incorrect", "0.5")
    sheet = (term.instructor / "feedback" / "007.md").read_text("utf-8")
    for told in ("1/2 (read as 0.5)", part["feedback"], "Follow-through", "**Answer:**"):
        assert told in sheet


def test_the_blank_workbook_grades_nobody(term):
    graded = term.json("grade", term.out / "students" / "responses.xlsx")
    assert graded.scores == [None] * 3
    assert [item["kind"] for item in graded["review"]] == ["missing-student"] * 3
    assert term.json("override", "007", "1a", 0, "--reason", "Blank.").scores == [0, None, None]


def test_shares_are_read_again(term):
    graded = term.grade(["007", *INVENTED], ["1002", *AVERAGED])
    assert (graded.scores[:2], graded.review) == ([2.5, 4], [("half-marks", "007", "1b")])
    term.edit("title", "undiagnosed_follow_through = 0\ndiagnosed_follow_through = 0.5\ntitle")
    assert term.grade().scores[:2] == [1, 2.5]


def test_entries_earn_credit_unless_the_quiz_file_says_otherwise(term):
    part = term.grade(["007", "0.45", "2/3, 0.9", "w1"]).part("007", "1b")
    assert (part["status"], part["score"]) == ("incorrect", 1.5)
    term.edit("title", "partial_credit = false\ntitle")
    assert term.grade().part("007", "1b")["score"] == 0
    term.edit("partial_credit = false", "")
    assert term.grade().part("007", "1b")["score"] == 1.5


def test_a_quiz_file_that_moves_or_asks_for_other_papers(term):
    term.grade(["007", *RIGHT])
    term.edit("points = 6", "points = 12")
    term.edit("observed = 1", "observed = 2")
    assert "ignores the change of givens of fruit" in term.run("grade").stderr
    moved = term.quiz.rename(term.home / "moved.toml")
    assert "is gone" in term.run("grade").stderr
    assert term.grade().scores[0] == 12
    moved.write_text(FRUIT.replace("points = 6", "points = 3"))
    assert term.json("grade", "--quiz", moved).scores[0] == 3
    moved.write_text(FRUIT)
    assert term.grade().scores[0] == 6


def test_an_upgrade_changes_no_grade_until_new_keys(term, monkeypatch):
    term.grade(["007", *RIGHT])
    honest = Issued.mark

    def harsher(*arguments, **options):
        return Marking(
            tuple(replace(part, score=0) for part in honest(*arguments, **options).parts)
        )

    monkeypatch.setattr(Issued, "mark", harsher)
    assert term.grade(["007", *RIGHT]).scores[0] == 6
    term.edit("points = 6", "points = 12")
    assert term.grade().scores[0] == 12
    assert term.json("grade", "--new-keys").scores[0] == 0


def test_new_keys_correct_a_wrong_key(term):
    sql(term.out, """UPDATE draws SET keys = replace(keys, '"0.45"', '"0.2"')""")
    graded = term.grade(["007", *RIGHT])
    assert (graded.scores[0], graded.review) == (4, [("no-family", None, None)])
    before = term.files()
    assert term.json("grade", "--new-keys", "--dry-run")["changes"] == [
        {
            "id": "007",
            "before": {"score": 4, "max": 6},
            "after": {"score": 6, "max": 6},
            "labels": ["1a"],
        }
    ]
    assert term.files() == before
    assert term.json("grade", "--new-keys").scores[0] == 6
    assert term.grade(["1002", *RIGHT]).scores[:2] == [6, 6]


def test_marks_given_without_the_family_are_listed_and_made_good(term, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Issued, "graph", None)
        graded = term.grade(["007", *AVERAGED], ["1002", *RIGHT])
    assert (graded.scores[:2], graded.review) == ([1, 6], [("no-family", None, None)])
    graded = term.grade()
    assert (graded.scores[:2], graded.review) == ([4, 6], [])


def test_a_reissued_problem_is_not_marked_with_the_old_answers(term):
    term.grade(["007", *RIGHT])
    term.run("override", "007", "1a", 1, "--reason", "Copied.")
    term.edit("observed = 1", "observed = 2")
    run("build", term.quiz, "--out", term.out, "--reissue", "fruit")
    assert term.grade().scores == [None] * 3
    assert not list((term.instructor / "feedback").iterdir())


def test_formats_are_remembered_and_only_changed_sheets_are_written(term):
    term.grade(["007", *RIGHT], ["1002", *RIGHT], options=["--format", "html"])
    before = term.files()
    term.run("override", "007", "1a", 1, "--reason", "Copied.")
    changed = {path.name for path, state in term.files().items() if state != before.get(path)}
    assert changed == {"007.html", "grades.csv", "review.csv", "report.html", "quiz.sqlite"}


def test_a_pool_has_a_maximum_in_common_and_labels_of_its_own(tmp_path):
    quiz = 'secret = "tests"\n[[problems]]\nid = "any"\nfamily = ["bayes-rule", "hmm-paths"]'
    term = Term(tmp_path, quiz, [[n, "Sample"] for n in range(1, 13)])
    graded = term.json("grade", term.instructor / "keys.csv")
    assert {(s["score"], s["max"]) for s in graded["students"]} == {(10, 10)}
    assert graded["review"] == []
    assert "not the same part on every sheet" in term.run("void", "1a", status=2).stderr


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("override 007 1a 1", "needs a reason"),
        ("override 007 1a", "either a SCORE or --undo"),
        ("override 007 1a 2.5 --reason x", "from 0 to 2"),
        ("override 007 1a nan --reason x", "from 0 to 2"),
        ("override 9 1a 1 --reason x", "no single student"),
        ("override 007 1a --undo", "has no override"),
        ("void fruit.evidense", "Did you mean 'fruit.evidence'?"),
        ("grade --replace", "need RESPONSES"),
        ("grade x.csv --column 1a", "NAME=HEADING"),
    ],
)
def test_wrong_usage_changes_nothing(term, command, message):
    before = term.files()
    assert message in term.run(*command.split(), status=2).stderr
    assert term.files() == before


def test_examples_in_help(term, monkeypatch):
    monkeypatch.chdir(term.home)
    term.build([["1001", "Sample"]])
    term.write([["id", "1a"], ["1001", "0.45"]])
    term.out.rename("midterm")
    for command in ("override", "void", "grade", "history", "rename"):
        examples = examples_in_help(command)
        assert examples
        for example in examples:
            run("", *shlex.split(example))
