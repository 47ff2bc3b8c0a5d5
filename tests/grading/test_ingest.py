"""What several files and rows come to, and what the review list says of them."""

import shutil

import pytest

from support.terms import CLASS, HEADER, RIGHT, Term

REPLACED = ("replaced", "007", "1a")


def test_a_file_for_each_part_adds_up(term):
    first = term.grade(["007", RIGHT[0]], ["1002", RIGHT[0]], header=["id", "1a"], name="a.csv")
    assert first.review == [("no-column", None, "1b"), ("no-column", None, "1c")]
    second = term.grade(["007", "", *RIGHT[1:]], name="b.csv")
    assert second.scores == [6, 2, None]
    assert second.review == [("no-column", "1002", "1b"), ("no-column", "1002", "1c")]


def test_a_changed_answer_replaces_the_old_and_a_blank_does_not(term):
    term.grade(["007", *RIGHT])
    graded = term.grade(["007", "0.9", "", "w1"])
    assert (graded.scores[0], graded.review) == (4, [REPLACED, ("kept-answer", "007", "1b")])
    assert "answer  007  1a  9/20 → 0.9" in term.run("history").stdout
    erased = term.grade(["007", "0.9", "-", "w1"])
    assert erased.part("007", "1b")["status"] == "blank"
    assert erased.review == [("replaced", "007", "1a 1b")]


def test_replace_forgets_the_stored_answers(term):
    term.grade(["007", *RIGHT], ["1002", *RIGHT])
    assert term.grade(["007", "9/20", "", ""], options=["--replace"]).scores == [2, None, None]


@pytest.mark.parametrize(
    ("rows", "score", "review"),
    [
        ([["9/20", "", ""], ["", *RIGHT[1:]]], 6, []),
        ([RIGHT, ["", "", ""]], 6, []),
        ([RIGHT, RIGHT], 6, [("duplicate", "007", None)]),
        ([RIGHT, ["", "", "w2"]], 5, [("duplicate", "007", "1c")]),
    ],
)
def test_duplicate_rows(term, rows, score, review):
    graded = term.grade(*(["007", *row] for row in rows))
    assert (graded.scores[0], graded.review) == (score, review)
    assert term.grade().review == review
    assert term.grade(["007", *RIGHT]).review == [("replaced", "007", "1c")] * (score < 6)


@pytest.mark.parametrize(
    ("first", "second", "counts"),
    [
        ("2026-03-05 09:00:00", "2026-03-04 10:00:00", "w1"),
        ("2026/03/04 1:05:00 PM GMT+1", "2026/03/04 12:55:00 PM GMT+1", "w1"),
        ("3/4/2026 10:00:01", "3/4/2026 9:59:00", "w1"),
        ("3/15/2027 10:01:22", "3/14/2027 10:01:22", "w1"),
        ("15.03.2027 10:01:22", "14.03.2027 10:01:22", "w1"),
        ("3/5/2027 10:01:22", "3/4/2027 10:01:22", "w1"),
        # Where day and month could be swapped, the last row read counts.
        ("4/3/2027 10:01:22", "3/4/2027 10:01:22", "w2"),
        ("3/4/2026 10:00", "4/3/2026 9:00", "w2"),
        ("2026-03-05 09:00", "", "w2"),
    ],
)
def test_the_latest_row_counts(term, first, second, counts):
    rows = [first, "007", "w1"], [second, "007", "w2"]
    assert term.grade(*rows, header=["Timestamp", "id", "1c"]).part("007", "1c")["answer"] == counts


def test_a_date_is_flagged_and_not_guessed(term):
    graded = term.grade(["007", "20-Sep", *RIGHT[1:]])
    assert (graded.scores[0], graded.review) == (4, [("date", "007", "1a")])
    assert graded["review"][0]["place"].endswith("responses.csv, row 2")
    assert term.table("review.csv")[1] == list(graded["review"][0].values())


def test_an_unknown_student_stays_listed_until_added(term):
    unknown = [("unknown-student", "1004", None)]
    assert term.grade(["1004", *RIGHT]).review == unknown
    assert term.grade(["007", *RIGHT], name="other.csv").review == unknown
    term.build([*CLASS, ["1004", "Sample D"]])
    graded = term.grade(["1004", *RIGHT])
    assert (graded.scores, graded.review) == ([6, None, None, 6], [])


def test_a_dismissed_item_returns_only_with_another_answer(term):
    item = term.grade(["007", "???", *RIGHT[1:]])["review"][0]
    assert (
        term.json("grade", "--dismiss", item["id"], "--dismiss", "missing-student")["review"] == []
    )
    assert term.grade(["007", "???", *RIGHT[1:]])["review"] == []
    assert term.grade(["007", "?!", *RIGHT[1:]]).review == [("unreadable", "007", "1a")]
    assert "nothing on the review list" in term.run("grade", "--dismiss", "x", status=1).stderr


def test_a_folder_with_a_file_that_cannot_be_read(term):
    term.write([HEADER[1:], RIGHT], "sent/007.csv")
    (term.home / "sent" / "1002.jpg").write_bytes(b"")
    graded = term.json("grade", term.home / "sent")
    assert (graded.scores, graded.review) == ([6, None, None], [("unread", None, None)])


def test_a_column_by_another_heading(term):
    options = ["--column", "1A=Evidence", "--column", "id=Who"]
    graded = term.grade(["007", *RIGHT], header=["Who", "Evidence", "1b", "1c"], options=options)
    assert graded.scores[0] == 6


def test_the_sheets_beside_the_responses_are_not_for_review(term):
    term.write([HEADER, ["007", *RIGHT]], "out/students/late.csv")
    for name in ("figures/007-1-a.svg", "scan.pdf"):
        term.write([], f"out/students/{name}")
    graded = term.json("grade", term.out / "students")
    (unread,) = (item["message"] for item in graded["review"] if item["kind"] == "unread")
    assert (graded.scores, "scan.pdf" in unread) == ([6, None, None], True)


def test_scores_are_not_taken_for_answers(term):
    term.grade(["007", *RIGHT])
    assert "holds scores" in term.run("grade", term.instructor / "grades.csv", status=1).stderr
    assert "holds the keys" in term.run("grade", term.instructor, status=1).stderr
    assert term.grade().scores == [6, None, None]


def test_a_corrected_id_points_out_the_answers_that_it_left_behind(term):
    term.grade(["007", "0.9", "", "w2"], ["1002", *RIGHT])
    assert term.grade(["007", "0.9", "", "w2"], ["1003", *RIGHT]).review == [
        ("kept-answer", "1002", None)
    ]
    assert term.grade(["007", "0.9", "", "w2"]).review == []


def test_an_answer_that_comes_after_an_override_is_listed_until_that_is_settled(term):
    term.run("override", "007", "1a", "0", "--reason", "absent")
    for _ in range(2):
        graded = term.grade(["007", *RIGHT])
        assert (graded.scores[0], graded.review) == (4, [("overridden", "007", "1a")])
    assert term.json("override", "007", "1a", "1", "--reason", "late").review == []
    assert term.grade(["007", *RIGHT], options=["--replace"]).review == []


def test_numbers_that_run_on_under_no_heading_are_pointed_out(term):
    header = ["id", "1a", "1b", "", "1c"]
    graded = term.grade(["007", "0.45", "2/3", "1/3", "w1"], header=header)
    assert "the column after 1b has no heading" in graded["review"][0]["message"]
    assert term.grade(["007", "0.45", RIGHT[1], "", "w1"], header=header).review == [
        ("replaced", "007", "1b")
    ]


def test_a_matrix_typed_in_one_line_is_listed(tmp_path):
    givens = '{ samples = [[0, 0], [2, 0], [4, 6], [6, 2]], divisor = "n" }'
    quiz = f'title = "Q"\n[[problems]]\nfamily = "pca"\nparts = ["covariance"]\ngivens = {givens}'
    graded = Term(tmp_path, quiz).grade(["007", "5,3,3,6"], ["1002", "5,3,3,7"], header=HEADER[:2])
    assert graded.review == [("layout", "007", "1a")]


def test_a_name_that_is_plainly_another_students_is_not_overruled_by_the_id(tmp_path):
    term = Term(tmp_path, students=[["1", "Sample One"], ["2", "Specimen Twö"]])
    header = ["id", "name", *HEADER[1:]]
    graded = term.grade(["1", "Specimen X. Two", *RIGHT], ["2", "Nickname", *RIGHT], header=header)
    assert (graded.scores, graded.review[0][0]) == ([None, 6], "unknown-student")


def test_a_quiz_file_reused_for_the_next_quiz_changes_no_grade(term):
    term.grade(["007", *RIGHT])
    term.edit('"Quiz"', '"Next quiz"')
    term.edit("points = 6", "points = 12")
    assert "another title" in term.run("grade").stderr
    assert term.grade().scores[0] == 6
    assert term.grade(options=["--quiz", term.quiz]).scores[0] == 12


def test_a_copied_course_folder_says_whose_quiz_file_it_reads(term, tmp_path_factory):
    copy = shutil.copytree(term.home, tmp_path_factory.mktemp("copy") / "course")
    assert "--quiz" not in term.run("grade", term.write([HEADER, ["007", *RIGHT]])).stderr
    term.out = copy / "out"
    assert (
        f"For those of {copy / 'quiz.toml'}"
        in term.run("grade", term.home / "responses.csv").stderr
    )
