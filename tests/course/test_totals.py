"""A course's totals."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from support.commands import examples_in_help, run
from support.terms import FRUIT

COURSE = """title = "Sample course"
timezone = "Europe/Berlin"

[[groups]]
name = "Homework"
weight = 40
drop = 1
quizzes = ["hw1", "hw2", "hw3"]

[[groups]]
name = "Exams"
weight = 60
quizzes = ["exam"]
"""
ANSWERS = {100: '0.450,"2/3, 1/3",w1', 50: '-,"2/3, 1/3",-', 0: "-,-,w2"}
PERCENTS = {"hw1": (100, 50), "hw2": (50, None), "hw3": (0, 0), "exam": (50, 100)}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    home = tmp_path_factory.mktemp("course")
    (home / "quiz.toml").write_text(FRUIT)
    (home / "roster.csv").write_text("id,name,email\n1,Sample A,a@example.org\n2,=B,b@example.org")
    run(
        "build --format md",
        home / "quiz.toml",
        "--roster",
        home / "roster.csv",
        "--out",
        home / "new",
    )
    for quiz, percents in PERCENTS.items():
        shutil.copytree(home / "new", home / quiz)
        rows = (f"{id},{ANSWERS[p]}\n" for id, p in enumerate(percents, 1) if p is not None)
        (home / "answers.csv").write_text("id,1a,1b,1c\n" + "".join(rows))
        run("grade", home / quiz, home / "answers.csv")
    return home


@pytest.fixture(autouse=True)
def course(graded, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(graded, tmp_path / "course"))
    Path("course.toml").write_text(COURSE)


def totals(text=COURSE):
    Path("course.toml").write_text(text)
    return json.loads(run("totals course.toml --json").stdout)["students"]


def rows(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_weights_and_the_lowest_dropped():
    # 0.4 × (100 + 50)/2 + 0.6 × 50, and 0.4 × (50 + 0)/2 + 0.6 × 100
    assert [(s["id"], s["total"], s["missing"]) for s in totals()] == [
        ("1", 60, []),
        ("2", 70, ["hw2"]),
    ]
    assert rows("course-totals.csv")[2] == [
        "2",
        "'=B",
        "70",
        "25",
        "100",
        "50",
        "missing, dropped",
        "0",
        "100",
        "hw2",
        "",
    ]


def test_excused_work_is_left_out_and_the_weights_close_up():
    excused = '[excused]\n"A@example.org" = ["hw1", "hw2"]\n2 = "exam"'
    assert [s["total"] for s in totals(COURSE + excused)] == [30, 25]


def test_a_quiz_that_is_not_yet_held_counts_for_nobody():
    assert [s["total"] for s in totals(COURSE.replace('["exam"]', '["new"]'))] == [75, 25]
    assert "nobody has a grade there yet: new" in run("totals course.toml").stderr


def test_pending_work_and_another_id_for_one_student():
    Path("own.toml").write_text('[[problems]]\nid = "a"\ntext = "Why?"\npoints = 4')
    Path("other.csv").write_text('id,name,email\nx,"A, Sample",a@example.org')
    run("build own.toml --roster other.csv --out own --format md")
    Path("answers.csv").write_text("id,1\nx,Because.")
    run("grade own answers.csv")
    first, second = totals(COURSE.replace('["exam"]', '["exam", "own"]'))
    assert (first["total"], first["pending"], second["missing"]) == (45, ["own"], ["hw2", "own"])
    run("totals course.toml --gradebook moodle")
    assert rows("course-totals-moodle.csv")[1] == [
        "a@example.org",
        "45",
        "Provisional. Pending: own.",
    ]
    run("override own x 1 4 --reason Good.")
    totals(COURSE.replace('["exam"]', '["exam", "own"]'))
    assert rows("course-totals-moodle.csv")[1] == ["a@example.org", "75", "Fully marked."]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Berlin", "Atlantis", "line 2, 'timezone'"),
        ("weight = 60", "wieght = 60", "line 12, group 2, 'wieght': is not a known key here. Did"),
        ("weight = 60", "", "line 10, group 2, 'weight': is missing"),
        ("weight = 60", "weight = -1", "must be a number"),
        ("drop = 1", "drop = 3", "must leave at least one"),
        ('"hw3"', '"hw9"', "line 8, group 1, 'quizzes': hw9 holds no built quiz"),
        ('"hw3"', '"./hw1"', "twice"),
        ('["exam"]', '["exam"]\n[excused]\n1 = ["hw4"]', "line 14, 'excused': there is no quiz"),
        ('["exam"]', '["exam"]\n[excused]\n9 = ["hw1"]', "no single student"),
    ],
)
def test_a_bad_course_file(old, new, message):
    Path("course.toml").write_text(COURSE.replace(old, new))
    assert message in run("totals course.toml", status=1).stderr


def test_examples_in_help():
    for example in examples_in_help("totals"):
        assert "missing" in run(example).stdout


def test_a_course_file_past_a_limit():
    names = [f"q{number}" for number in range(201)]
    for name in names:
        Path(name, "instructor").mkdir(parents=True)
        Path(name, "instructor/quiz.sqlite").touch()
    for text, limit in [
        (COURSE.ljust(1_000_001), "1,000,000 bytes"),
        (COURSE.replace("Exams", "x" * 201), "200 characters"),
        (f'[[groups]]\nname = "All"\nweight = 1\nquizzes = {names}', "200 quizzes"),
    ]:
        Path("course.toml").write_text(text)
        assert limit in run("totals course.toml", status=1).stderr
