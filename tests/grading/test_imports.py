"""Nothing is overwritten or misplaced unnoticed, and every import can be taken back."""

import sqlite3

import pytest
import xlsxwriter

from support.building import BAYES, UPDATE
from support.stores import sql
from support.terms import FRUIT, HEADER, RIGHT, Term

WRONG = ["0.9", RIGHT[1], "w2"]


def test_real_responses_end_a_trial_with_the_keys(term):
    assert term.json("grade", term.instructor / "keys.csv").scores == [6, 6, 6]
    term.out = term.out.rename(term.home / "moved")
    responses = term.write([HEADER, ["007", "9/20", "", ""], ["1002", "", "", ""]])
    assert "were a trial" in term.run("grade", responses).stderr
    graded = term.grade()
    assert (graded.scores, graded.review) == ([2, None, None], [])
    assert [path.name for path in term.out.glob("instructor/feedback/*")] == ["007.md"]


@pytest.mark.parametrize("options", [[], ["--replace"]])
@pytest.mark.parametrize("name", ["out/instructor/keys.csv", "keys.csv", "copy.csv"])
def test_the_keys_are_never_stored_over_real_answers(term, name, options):
    term.grade(["007", *WRONG])
    keys = term.write(term.table("keys.csv"), name)
    before = term.files()
    assert "nothing was stored" in term.run("grade", keys, *options, status=1).stderr
    assert term.json("grade", keys, "--dry-run").scores == [6, 6, 6]
    assert term.files() == before
    assert term.grade().scores == [3, None, None]


def test_an_edited_copy_of_the_keys_leaves_no_absent_student_with_full_marks_unnoticed(term):
    header, *rows = term.table("keys.csv")
    assert "--undo" in term.run("grade", term.write([header, *rows], "trial.csv")).stderr
    rows[0][1] = "0.9"
    term.grade(*rows, name="trial.csv")
    graded = term.grade(["007", *RIGHT], ["1002", *RIGHT])
    assert [item for item in graded.review if item[0] != "replaced"] == [
        ("same-as-key", "1003", None)
    ]


def test_a_later_file_shows_both_answers_and_is_taken_back_without_deleting(term):
    term.grade(["007", *RIGHT], name="first.csv")
    later = term.grade(["007", *WRONG], ["1002", *RIGHT], ["999", *RIGHT], name="later.csv")
    (item,) = (item for item in later["review"] if item["kind"] == "replaced")
    assert (item["student"], item["label"], later.scores) == ("007", "1a 1c", [3, 6, None])
    assert (
        "first.csv, row 2: 1a was '9/20' and is '0.9'; 1c was 'w1' and is 'w2'" in item["message"]
    )
    assert item["place"].endswith("later.csv, row 2")

    term.run("grade", term.home / "later.csv")  # Nothing is new, so there is no more to take back.
    stored = sql(term.out, "SELECT * FROM responses")
    assert term.grade(options=["--undo", "--dry-run"]).scores == [6, None, None]
    undone = term.grade(options=["--undo"])
    assert (undone.scores, undone.review) == ([6, None, None], [])
    assert not (term.instructor / "feedback" / "1002.md").exists()
    assert term.grade(options=["--undo"]).scores == [None] * 3
    assert "no import to take back" in term.run("grade", "--undo", status=1).stderr
    assert sql(term.out, "SELECT * FROM responses") == stored
    assert term.json("grade", term.home / "later.csv").scores == [3, 6, None]


def test_taking_back_a_replacement_restores_what_it_set_aside(term):
    term.grade(["007", *RIGHT], ["1002", *RIGHT])
    assert term.grade(["007", *WRONG], options=["--replace"]).review == []
    assert term.grade(options=["--undo"]).scores == [6, 6, None]


def test_retyping_an_unreadable_cell_needs_no_second_look(term):
    term.grade(["007", "20-Sep", "??", "w1"])
    assert term.grade(["007", *RIGHT]).review == []


def test_a_refused_dismissal_stores_no_answer(term):
    responses = term.write([HEADER, ["007", *RIGHT]])
    term.run("grade", responses, "--dismiss", "nothing", status=1)
    assert term.grade().scores == [None] * 3


@pytest.mark.parametrize("table", ["responses", "judgements", "imports"])
@pytest.mark.parametrize("change", ["DELETE FROM {}", "UPDATE {} SET number = number + 99"])
def test_the_store_itself_refuses_to_change_them(term, table, change):
    term.grade(["007", *RIGHT])
    term.run("void", "1a")
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        sql(term.out, change.format(table))


def test_a_file_for_another_quiz_is_flagged(tmp_path):
    terms = []
    for secret in ("one", "two"):
        (tmp_path / secret).mkdir()
        terms.append(Term(tmp_path / secret, f'secret = "{secret}"\n{BAYES}{UPDATE}'))
    header, *rows = terms[1].table("keys.csv")
    assert ("other-quiz", None, None) in terms[0].grade(*rows, header=header).review
    assert ("other-quiz", None, None) not in terms[1].grade(*rows, header=header).review


@pytest.mark.parametrize(
    ("value", "format", "status", "kind"),
    [
        (1333, "#,##0", "invalid", "converted"),
        (1333, "General", "invalid", "converted"),
        (13333, "General", "invalid", "converted"),
        (2777, "#,##0", "invalid", "converted"),
        (46115, "General", "invalid", "date"),
        (46115, "d-mmm", "invalid", "date"),
        (2777, "General", "incorrect", None),
        (1.333, "#,##0.000", "correct", None),
    ],
)
def test_a_converted_cell_goes_to_review(tmp_path, value, format, status, kind):
    givens = "{ samples = [1, 1, 2] }"
    quiz = f'[[problems]]\nfamily = "mle-gaussian"\nparts = ["mean"]\ngivens = {givens}'
    term = Term(tmp_path, quiz)
    with xlsxwriter.Workbook(tmp_path / "answers.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, HEADER[:2])
        sheet.write(1, 0, "007")
        sheet.write(1, 1, value, workbook.add_format({"num_format": format}))
    graded = term.json("grade", tmp_path / "answers.xlsx")
    assert graded.part("007", "1a")["status"] == status
    assert graded.review == [(kind, "007", "1a")] * bool(kind)


def test_a_file_that_points_at_two_students_is_stored_for_neither(tmp_path):
    term = Term(tmp_path, FRUIT, [[f"00{n}", f"Sample {n}"] for n in range(1, 5)])
    (tmp_path / "sent").mkdir()
    term.write([HEADER, ["001", *RIGHT]], "sent/003/answers.csv")
    graded = term.json("grade", tmp_path / "sent")
    assert graded.scores == [None] * 4
    assert "Sample 1 (001) or Sample 3 (003)" in graded["review"][0]["message"]
