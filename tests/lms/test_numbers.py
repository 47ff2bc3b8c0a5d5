"""Numbers as students type them into a platform's boxes."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from pencilml._lms.numerals import either_way, meant
from pencilml.grader import make_kind
from support import lms
from support.commands import run

REAL = Path(__file__).parents[1] / "data/moodle"


@pytest.fixture
def exported(tmp_path):
    """The folder of the real report's quiz."""
    (tmp_path / "quiz/instructor").mkdir(parents=True)
    with closing(sqlite3.connect(tmp_path / "quiz/instructor/quiz.sqlite")) as database:
        database.executescript((REAL / "quiz.sql").read_text("utf-8"))
    return tmp_path / "quiz"


def graded(folder, report):
    return json.loads(run("grade --json --dry-run", folder, report).stdout)


@pytest.mark.parametrize(
    ("typed", "key", "number"),
    [
        ("1,260", 1260, 1260),
        ("1,260", 1.26, 1.26),
        ("-1,260", -1260, -1260),
        ("1,342", 0.45, 1.342),
        ("2,520", 1260, 2520),
        ("1 260", 1.26, 1260),
        ("1\N{NARROW NO-BREAK SPACE}260", 1260, 1260),
        ("1, 260", 1260, 1260),
        ("1,260.5", 1.26, 1260.5),
        ("1.260,5", 1.26, 1260.5),
        ("1,77,147", 177147, 177147),
        ("1.234.567", 1.234, 1234567),
        ("1.260", 1260, 1.26),
        ("0,18", 18, 0.18),
        ("0,180", 180, 0.18),
        ("12,60", 1260, 12.6),
        (",18", 18, 0.18),
        ("-,5", -0.5, -0.5),
        ("0. 5", 0.5, 0.5),
        ("0.000 187 5", 0.0001875, 0.0001875),
        ("0.000,187,5", 0.0001875, 0.0001875),
        ("6.9E- 5", 0.000069, 0.000069),
        ("1,260 x 10^ 3", 1260000, 1260000),
        ("3/8", 3, 0.375),
        ("3 1/2", 15.5, 3.5),
        ("1,260/7", 180, 180),
        ("1,260 paths", 1260, 1260),
        ("max(1,200)", 1200, 200),
        ("1,2,3", 123, None),
        ("0.2 or 0.4", 0.2, None),
        pytest.param("1," * 100_000, 1, None, id="endless"),
    ],
)
def test_the_key_decides_only_between_real_readings(typed, key, number):
    assert meant(typed, make_kind("number").read, [key]) == pytest.approx(number)


def test_only_a_box_that_holds_one_number_can_be_read_either_way():
    response = "Teil 1: -1.260; Teil 2: ln(1.260); Teil 3: 0.260; Teil 4: 1.2600; Teil 5: 12.600"
    assert either_way(response) == response.replace("-1.", "-1,").replace("12.6", "12,6")


def test_every_spelling_in_a_real_moodle_report_earns_full_marks(exported):
    result = graded(exported, REAL / "responses.csv")
    assert ([student["score"] for student in result["students"]], result["review"]) == (
        [65] * 8,
        [],
    )


@pytest.mark.parametrize(
    ("edit", "score"),
    [(("", ""), 64), (("Grade/10.00", '"Grade/10,00"'), 65), (("1: 0.06;", "1: 0,06;"), 65)],
)
def test_a_point_separates_thousands_only_among_decimal_commas(edit, score, exported, tmp_path):
    text = (REAL / "responses.csv").read_text("utf-8").replace("6,561", "6.561").replace(*edit)
    (tmp_path / "report.csv").write_text(text, "utf-8")
    scores = {s["id"]: s["score"] for s in graded(exported, tmp_path / "report.csv")["students"]}
    assert (scores["odd@example.com"], scores["right@example.com"]) == (score, 65)


def test_canvas_reads_thousands_as_each_student_writes_them(tmp_path):
    quiz = 'title = "Q"\nsecret = "tests"\n[[problems]]\nfamily = "hmm-forward"\n'
    (tmp_path / "quiz.toml").write_text(quiz)
    run("export --to canvas --versions 1", tmp_path / "quiz.toml", "--out", tmp_path / "out")
    groups = lms.import_canvas(tmp_path / "out/instructor/canvas.zip").values()
    *others, (large, key) = ((question, question.boxes[0].right) for (question,) in groups)
    commas = f"{int(key):,}"
    assert commas.count(",") == 1
    points = commas.replace(",", ".")
    german = [(question, text.replace(".", ",")) for question, text in others]
    rows = lms.canvas_rows(
        ("A", [*others, (large, commas)]),
        ("B", [*german, (large, points)]),
        ("C", [*others, (large, points)]),
        ("D", [*others, (large, points)]),
    )
    rows[3][-4] = "1.0"  # Canvas gave C the marks.
    students = graded(tmp_path / "out", lms.write_csv(tmp_path / "report.csv", rows))["students"]
    assert [s["score"] == s["max"] for s in students] == [True, True, True, False]
