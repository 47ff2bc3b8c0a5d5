"""What users stored with a release opens in every later one. Never regenerate these dumps."""

import json
import shutil
import sqlite3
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
