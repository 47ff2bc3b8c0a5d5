"""What users stored with a release opens in every later one. Never regenerate these dumps."""

import json
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from support.commands import run

FORMAT_1 = Path(__file__).parent / "data/format-1"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def restore(dump, path):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database:
        database.executescript((FORMAT_1 / dump).read_text("utf-8"))


def test_a_graded_quiz_keeps_its_grades_papers_and_history():
    restore("quiz.sql", "q/instructor/quiz.sqlite")
    shutil.copy(FORMAT_1 / "quiz.toml", ".")
    graded = json.loads(run("grade q --json --format html").stdout)
    assert [(s["score"], s["max"]) for s in graded["students"]] == [(12.5, 15), (7.25, 15)]
    assert graded["changes"] == []
    feedback = Path("q/instructor/feedback/001.html").read_text("utf-8")
    assert "averaged the likelihoods" in feedback
    assert "<svg" in feedback
    assert "A sample reason." in run("history q 002").stdout
    run("build quiz.toml --out q")
    assert "$0.75$" in Path("q/students/001.md").read_text("utf-8")


def test_a_practice_history_keeps_its_answers_and_its_open_problem():
    restore("history.sql", "history.sqlite")
    assert "without weighting them" in run("progress --history history.sqlite").stdout
    assert "Find the posteriors" in run("practice --history history.sqlite", stdin="").stdout


def restore_course(name):
    """The release's own grades and history lie beside each dump."""
    shutil.copytree(FORMAT_1 / "course", ".", dirs_exist_ok=True)
    restore(f"course/{name}.sql", f"{name}/instructor/quiz.sqlite")


def assert_as_the_release_had_it(name, options=""):
    graded, then = json.loads(run(f"grade {name} --json {options}").stdout), Path(f"{name}.json")
    assert_holds(graded, json.loads(then.read_text("utf-8")))
    assert run(f"history {name}").stdout == Path(f"{name}.txt").read_text("utf-8")


def assert_holds(now, then):
    """Later releases may add fields."""
    if isinstance(then, dict):
        for name, value in then.items():
            assert_holds(now[name], value)
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_holds(*pair)
    else:
        assert now == then


def dump(path):
    with closing(sqlite3.connect(path)) as database:
        return list(database.iterdump())


@pytest.mark.parametrize("name", ["term", "canvas", "moodle"])
def test_grades_review_items_and_events_are_the_same(name):
    restore_course(name)
    before = dump(store := f"{name}/instructor/quiz.sqlite")
    assert_as_the_release_had_it(name, "--dry-run")
    assert dump(store) == before
    assert_as_the_release_had_it(name)
    assert dump(f"{store}.format-1.backup-1") == before
    assert json.loads(run(f"grade {name} --json --new-keys").stdout)["changes"] == []
    assert "earlier release" in run(f"grade {name} --undo", status=1).stderr


def test_an_old_quiz_has_partial_credit_only_when_asked():
    def score():
        return json.loads(run("grade term late.csv --json").stdout)["students"][3]["score"]

    restore_course("term")
    Path("late.csv").write_text('id,1b\n004,"2/11, 3/11, 0.9"')
    run("build term.toml --out term")
    assert score() == 0
    Path("term.toml").write_text("partial_credit = true\n" + Path("term.toml").read_text())
    assert score() == 2


def test_an_old_report_read_again_changes_nothing():
    restore_course("canvas")
    graded = json.loads(run("grade canvas canvas.csv --json").stdout)
    assert_holds(graded["students"], json.loads(Path("canvas.json").read_text("utf-8"))["students"])


DYING = """
import os, sqlite3
real = sqlite3.connect
def connect(*arguments, **options):
    database = real(*arguments, **options)
    database.execute("PRAGMA cache_size = 1")  # So that the file itself is half changed.
    database.set_trace_callback(lambda statement: {statement!r} in statement and os._exit(9))
    return database
sqlite3.connect = connect
from pencilml._cli import main
main(["grade", "term"])
"""


@pytest.mark.parametrize("statement", ["journal_mode", "INTO responses", "user_version = 2"])
def test_a_kill_in_the_middle_of_a_migration_loses_nothing(statement):
    restore_course("term")
    before = dump("term/instructor/quiz.sqlite")
    assert subprocess.run([sys.executable, "-c", DYING.format(statement=statement)]).returncode == 9
    assert dump("term/instructor/quiz.sqlite") == before
    assert_as_the_release_had_it("term")


def test_an_authors_family_and_the_practice_on_it_carry_on():
    restore_course("term")
    restore("course/own-history.sql", "own.sqlite")
    run("progress --history own.sqlite --families families --export now.json")
    now, then = (json.loads(Path(n).read_text("utf-8")) for n in ("now.json", "own-history.json"))
    assert_holds(now, then)
    run("vet squared-loss --families families --draws 20")


def test_an_old_quiz_keeps_its_finer_shares_of_points_and_gets_no_codes():
    restore_course("term")
    text = Path("term.toml").read_text()
    Path("term.toml").write_text(re.sub(r"points = .*", "points = 2", text, count=1))
    run("build term.toml --out term")
    parts = json.loads(run("grade term --json").stdout)["students"][0]["parts"]
    assert [part["max"] for part in parts[:2]] == [0.7, 1]
    run("build term.toml --out term --format pdf")
    assert "codes = true" in run("scan term --layout", status=1).stderr
