"""Written and choice questions from the quiz file, from the build to the last regrade."""

import re
import shutil

import pytest

from pencilml._catalogue import INSTALLED
from pencilml._grading.decisions import judge
from pencilml._grading.gradebook import open_gradebook
from pencilml._grading.work import load_work
from pencilml._storage.quiz import Judgement
from support.commands import run
from support.own import OWN, SECRETS, letters
from support.terms import CLASS, FRUIT, RIGHT, Term

IDS = [id for id, _ in CLASS]


@pytest.fixture
def own(tmp_path):
    return Term(tmp_path, OWN)


@pytest.fixture
def sat(own):
    own.json("grade", shutil.copy(own.instructor / "keys.csv", own.home / "copy.csv"))
    return own


def sheet(term, id):
    return (term.out / "students" / f"{id}.md").read_text("utf-8")


def feedback(term, id):
    return (term.instructor / "feedback" / f"{id}.md").read_text("utf-8")


def marks(term, *rows, header=("id", "2", "2 comment"), name="marks.csv"):
    return term.json("grade", "--marks", term.write([header, *rows], name))


def build(term, *options, status=0):
    return run("build", term.quiz, "--out", term.out, *options, status=status).output


def test_sheets_differ_in_order_and_hold_no_answer(own):
    sheets = [sheet(own, id) for id in IDS]
    assert len({letters(text, "More data", "Bagging", "A deeper tree") for text in sheets}) == 3
    assert {letters(text, "None of the above") for text in sheets} == {"D"}
    assert all("minus the share of the wrong options" in text for text in sheets)
    assert not [word for word in SECRETS for text in sheets if word in text]
    solution = (own.instructor / "solutions" / "007.md").read_text("utf-8")
    assert all(word in solution for word in SECRETS)
    header, *rows = own.table("keys.csv")
    assert header == ["id", "1a", "1b", "1c", "1w", "2", "3", "4"]
    for row, text in zip(rows, sheets, strict=True):
        assert row[4:6] == ["", ""] and row[7] == letters(text, "Hinge")
        assert set(row[6]) == set(letters(text, "More data", "Bagging"))


def test_a_copy_of_the_keys_leaves_the_written_parts_pending_everywhere(sat):
    graded = sat.json("grade", "--gradebook", "moodle", "--gradebook", "canvas")
    assert graded.scores == [9, 9, 9] and graded["students"][0]["max"] == 17
    assert graded["students"][0]["pending"] == ["1w", "2"]
    assert (graded.part("007", "2")["status"], graded.part("007", "2")["score"]) == ("pending", 0)
    assert graded.review[:2] == [("pending", None, "1w"), ("pending", None, "2")]
    assert sat.table("grades.csv")[1][2:] == ["9", "17", "2", "3", "1", "0", "0", "2", "1", "1w 2"]
    for name in ("gradebook-moodle.csv", "gradebook-canvas.csv"):
        assert sat.table(name)[-1][-2:] == ["9", "Provisional. Pending: 1w, 2."]
    assert "3 provisional grades" in sat.run("grade").stdout
    assert "9/17 with 2 pending" in sat.run("history").stdout
    assert "not in this score: 1w, 2" in feedback(sat, "007")
    report = (sat.instructor / "report.html").read_text("utf-8")
    assert "provisional" in report and "<dt>Mean</dt><dd>100%" in report


def test_marks_come_in_steps_and_go_back_in_steps(sat):
    graded = marks(sat, ["007", "4,5", "No <b>sign</b>"], ["1002", "0", ""], ["1003", "", "See me"])
    assert graded.scores == [13.5, 9, 9]
    assert [graded.part(id, "2")["status"] for id in IDS] == ["marked", "marked", "pending"]
    assert [change["id"] for change in graded["changes"]] == ["007", "1002"]
    assert "See me" in feedback(sat, "1003") and "Argues" not in feedback(sat, "007")
    graded = marks(
        sat,
        ["007", "", "2"],
        ["1003", "６．０/6", ""],
        header=["id", "Q2a", "1w score"],
        name="b.csv",
    )
    assert graded.scores == [15.5, 9, 15] and graded["students"][0]["pending"] == []
    assert [graded.part(id, "2")["comment"] for id in IDS] == ["No <b>sign</b>", None, "See me"]
    assert sat.json("grade", "--marks", sat.home / "b.csv")["changes"] == []
    assert sat.json("grade", "--undo").scores == [13.5, 9, 9]
    assert sat.json("grade", sat.home / "copy.csv", "--replace").scores == [13.5, 9, 9]


def test_marks_end_no_trial_and_alone_are_reviewed(own):
    assert ("marks-only", "007", None) in marks(own, ["007", "6", ""]).review
    own.run("grade", own.instructor / "keys.csv")
    assert marks(own, ["1002", "1", ""]).scores == [15, 10, 9]


def test_scores_that_look_like_labels_are_scores(tmp_path):
    written = '[[problems]]\nid = "q{}"\ntext = "Why?"\npoints = 3\n'
    term = Term(tmp_path, "".join(map(written.format, "123")), [[n, f"Sample {n}"] for n in "123"])
    rows = [["1", "2", "3"], ["2", "1", "2"], ["3", "2", "1"]]
    assert marks(term, *rows, header=["id", "1", "2"]).scores == [5, 3, 3]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (["1002", "7", ""], "row 3, column 2: '7' is more than the part is worth"),
        (["1002", "-1", ""], "is not a score. Type a number from 0 to 6"),
        (["1002", "1/2", ""], "is not out of 6"),
        (["1002", "4-Jun", ""], "a spreadsheet's date"),
        (["1002", "-", ""], "could be 0 or no mark yet"),
        (["1002", "4", "5"], "decimal comma"),
        (["007", "2", ""], "disagrees with .*row 2"),
    ],
)
def test_a_bad_score_refuses_the_whole_file(sat, row, message):
    path = sat.write([["id", "2", "2 comment"], ["007", "1", ""], row], "marks.csv")
    assert re.search(message, sat.run("grade", "--marks", path, status=1).output)
    assert sat.json("grade").scores == [9, 9, 9]


def test_unknown_students_and_labels_are_listed_and_grades_csv_is_refused(sat):
    graded = marks(sat, ["007", "1", "1", "3"], ["999", "2"], header=["id", "2", "7", "proof"])
    assert graded.scores == [10, 9, 9]
    assert graded.review[:2] == [("unread", None, None), ("unknown-student", "999", None)]
    assert "no part 7, proof" in graded["review"][0]["message"]
    refusal = sat.run("grade", "--marks", sat.instructor / "grades.csv", status=1).output
    assert "not marked yet has 0" in refusal


def test_the_blank_table_of_marks_is_kept_once_it_is_filled(sat):
    header, first, *_ = sat.table("marks.csv")
    assert header == ["id", "name", "1w", "1w comment", "2", "2 comment"]
    path = sat.write([header, [*first[:2], "2", "", "5", "Good"]], "out/instructor/marks.csv")
    build(sat)
    assert sat.json("grade", "--marks", path).scores == [16, 9, 9]
    sat.write([["id", "2"], ["007", "6"]], "out/instructor/marks.csv")
    build(sat)
    assert sat.table("marks.csv")[1] == ["007", "6"]


def test_override_and_void_take_either_spelling(sat):
    graded = sat.json("override", "007", "2a", "3", "--reason", "Half")
    assert (graded.scores[0], graded.part("007", "2")["status"]) == (12, "marked")
    assert ("replaced", "007", "2") in marks(sat, ["007", "4", ""]).review
    assert sat.json("override", "007", "2", "--undo").part("007", "2")["status"] == "pending"
    assert sat.json("void", "proof")["students"][0]["pending"] == ["1w"]


def test_a_generated_problem_with_one_part_takes_either_spelling(tmp_path):
    term = Term(tmp_path, FRUIT.replace(', "posteriors", "decision"', ""))
    assert term.grade(["007", RIGHT[0]], header=["id", "1"]).part("007", "1a")["score"] == 6
    assert marks(term, ["007", "2"], header=["id", "1"]).scores[0] == 2
    assert term.json("override", "007", "1", "3", "--reason", "Seen").scores[0] == 3
    assert term.json("void", "1").scores[0] == 0
    own_file = term.write([["1a", "1"]], "1002.csv")
    assert term.json("grade", own_file).part("1002", "1a")["answer"] == "1"


def test_typed_text_is_shown_and_options_are_counted_by_their_text(own):
    essay = "First $x_1$ *matters*.\nSecond: 1/2 " + "long " * 600
    chosen = [["More data"], ["More data", "Bagging", "A deeper tree"], ["More data", "Bagging"]]
    rows = [
        [id, essay, letters(sheet(own, id), *some), "hinge"]
        for id, some in zip(IDS, chosen, strict=True)
    ]
    graded = own.grade(*rows, header=["id", "Q2", "3. Which reduce variance?", "Question 4"])
    assert graded.scores == [2, 2, 3]
    assert graded.part("007", "2")["answer"] == essay.strip()
    assert r"First \$x\_1\$ \*matters\*." + "\n\nSecond" in feedback(own, "007")
    report = (own.instructor / "report.html").read_text("utf-8")
    counts = re.findall(
        r'"n">(\d)</td>\s*<td class="n">\d+%</td><td class="fill">.+?</strong> (.+?)<', report
    )
    assert counts[:3] == [("3", "More data"), ("1", "A deeper tree"), ("2", "Bagging")]


def test_a_wrong_key_is_corrected_after_the_exam(sat):
    before = sheet(sat, "007")
    sat.edit("correct = 1\n", "correct = 2\n")
    assert sat.json("grade", "--dry-run").scores == [8, 8, 8]
    sat.edit("correct = 2\n", "correct = [1, 2]\n")
    sat.edit("correct = [1, 3]", "correct = [1]")
    sat.edit("The Hessian is", "Its Hessian is")
    assert sat.json("grade").part("007", "3")["score"] == pytest.approx(2 * (1 - 1 / 3))
    assert sat.json("grade", "--new-keys").part("007", "4")["score"] == 1
    assert "Its Hessian" in feedback(sat, "007")
    assert "any of its right options" in build(sat)
    assert sheet(sat, "007") == before
    assert sat.table("keys.csv")[1][6] == letters(before, "More data")


def test_a_key_is_never_taken_for_options_that_were_not_printed(sat):
    sat.edit('"Hinge", "Squared"', '"Squared", "Hinge"')
    sat.edit("correct = 1\n", "correct = 2\n")
    assert sat.json("grade").scores == [9, 9, 9]
    assert "cannot be reworded" in build(sat, "--reword", "loss", status=1)
    sat.edit('"Squared", "Hinge"', '"Squared loss", "Hinge loss"')
    assert "cannot be reworded" in build(sat, "--reword", "loss", status=1)
    sat.edit('"Squared loss", "Hinge loss"', '"Absolute", "Zero-one"')
    assert "keeps its stored key" in sat.run("grade").stderr
    assert sat.json("grade").scores == [9, 9, 9]
    build(sat, "--reissue", "loss")
    assert sat.json("grade").scores == [8, 8, 8]


def test_mended_wording_keeps_answers_and_marks(sat):
    marks(sat, ["007", "5", ""])
    place = letters(sheet(sat, "007"), "Bagging")
    sat.edit('"Bagging"', '"Bagged trees"')
    sat.edit("Show that", "Prove that")
    refusal = build(sat, status=1)
    assert "--reissue proof --reissue variance" in refusal and "--reword proof" in refusal
    build(sat, "--reword", "proof", "--reword", "variance")
    assert letters(sheet(sat, "007"), "Bagged trees") == place
    assert sat.json("grade").scores == [14, 9, 9]


def test_rubric_items_keep_their_identity_and_rescore_everyone(sat):
    with open_gradebook(sat.out, INSTALLED) as book, book.writing():
        ids = [item.id for item in book.quiz.problem("proof").question.rubric]
        for sitting, items in zip(book.sittings, [ids, ids[:1], []], strict=True):
            judgement = Judgement(None, 6, "", "", tuple(items))
            judge(book, load_work(book, sitting), "2", judgement, "mark", who="assistant")
        assert load_work(book, sitting).overrides["proof", "answer"].who == "assistant"
    assert sat.json("grade").scores == [15, 12, 9]
    new = '{ points = 1, text = "Defines convexity" }, { points = 2, text = "Finds a Hessian" }'
    sat.edit('{ points = 3, text = "Finds the Hessian" }', new)
    assert sat.json("grade").scores == [14, 11, 9]
    sat.edit("Argues its sign", "Shows that no eigenvalue is negative")
    build(sat)
    assert sat.json("grade").scores == [14, 11, 9]
    assert "Finds a Hessian" in feedback(sat, "1002") and "eigenvalue" not in feedback(sat, "1002")


def test_marks_for_working_can_be_added_and_keep_follow_through(tmp_path):
    term = Term(tmp_path)
    before = term.grade(["007", "1", "0.3, 0.15", "w1"])["students"][0]["parts"]
    term.edit("points = 6", "points = 9\nworking = 3")
    assert "Print every sheet again" in build(term)
    *parts, last = term.json("grade", "--new-keys")["students"][0]["parts"]
    assert parts == before and "follow-through" in [part["status"] for part in parts]
    assert (last["id"], last["label"], last["max"]) == ("fruit.working", "1w", 3)


def rebuild(term, *options):
    return run("build", term.quiz, "--out", term.out, *options)


def left_over(graded):
    return [item[1:] for item in graded.review if item[0] == "left-over"]


def test_a_reissued_question_is_not_voided(sat):
    sat.run("void", "3")
    sat.run("void", "4")
    assert "voided any more" in rebuild(sat, "--reissue", "loss").stderr
    graded = sat.grade()
    assert [graded.part("007", label)["max"] for label in "34"] == [0, 1]


@pytest.mark.parametrize("change", [("--reissue", "proof"), ("--makeup", "007")])
def test_an_old_mark_does_not_mark_a_new_question(sat, change):
    marks(sat, ["007", "6", "Good"])
    rebuild(sat, *change)
    graded = marks(sat, ["007", "6", "Good"])
    assert (graded.part("007", "2")["status"], left_over(graded)) == ("pending", [("007", "2")])
    graded = marks(sat, ["007", "6", ""], name="again.csv")
    assert graded.part("007", "2")["score"] == 6
    assert left_over(marks(sat, ["007", "6", "Good"])) == []


def test_an_answer_from_before_a_reissue_is_listed_until_it_is_changed(own):
    def read(letter):
        return own.grade(["007", "A", letter], header=["id", "3", "4"])

    read("B")
    rebuild(own, "--reissue", "loss")
    assert [left_over(read(letter)) for letter in "BBC"] == [[("007", "4")], [("007", "4")], []]


def test_a_make_up_may_have_the_same_letters_as_the_first_paper(own):
    def read(name):
        return own.grade(["007", "B"], header=["id", "4"], name=name)

    read("first.csv")
    rebuild(own, "--makeup", "007")
    assert read("first.csv").part("007", "4")["answer"] == ""
    graded = read("second.csv")
    assert (graded.part("007", "4")["answer"], left_over(graded)) == ("B", [("007", "4")])


def test_a_spare_is_marked_under_its_own_name(own):
    rebuild(own, "--spares", 1)
    assert marks(own, ["spare-1", "5", ""]).part("spare-1", "2")["score"] == 5
    own.run("assign", "007", "spare-1")
    assert marks(own, ["spare-1", "4", ""]).part("007", "2")["score"] == 4


def test_a_score_that_is_read_again_out_of_other_points_is_listed(sat):
    marks(sat, ["007", "3", ""])
    sat.edit("points = 6", "points = 12")
    assert ("replaced", "007", "2") in marks(sat, ["007", "3", ""]).review
    assert sat.json("grade", "--undo").part("007", "2")["score"] == 6


@pytest.mark.parametrize(
    ("typed", "read_as"), [("Bad", "A"), ("A. Bad, Fair", "A, B"), ("ace", "A, C, E")]
)
def test_an_option_may_be_spelt_with_the_letters_of_others(tmp_path, typed, read_as):
    quiz = '[[problems]]\nid = "q"\ntext = "Which?"\ncorrect = [1, 2]\nshuffle = false\n'
    term = Term(tmp_path, quiz + 'options = ["Bad", "Fair", "Good", "Ace", "Poor"]')
    assert term.grade(["007", typed], header=["id", "1"]).part("007", "1")["read_as"] == read_as


def test_labels_do_not_move_under_a_table_of_marks(own):
    own.write([["id", "name", "2"], ["007", "", "5"]], "out/instructor/marks.csv")
    own.edit('id = "proof"', 'id = "first"\ntext = "Why?"\n[[problems]]\nid = "proof"')
    assert "holds marks" in run("build", own.quiz, "--out", own.out, status=1).stderr
