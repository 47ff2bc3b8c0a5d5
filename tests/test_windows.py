"""What Windows does otherwise, as far as any system can show it."""

import sys
from pathlib import Path

import pytest

from pencilml.render import typesetter
from support.building import write_quiz
from support.commands import run


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_history_opens_by_a_path_that_starts_like_a_share(tmp_path):
    history = f"/{tmp_path}/50% #1?/history.sqlite" if sys.platform != "win32" else "history.sqlite"
    run("practice bayes-rule --seed 1 --history", history, stdin="0.123\nquit\n")
    run("progress --export answers.json --history", history)
    assert "0.123" in Path("answers.json").read_text("utf-8")


def test_everything_but_pdf_works_without_typst(monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    typesetter.compiler.cache_clear()
    write_quiz('[[problems]]\nfamily = "k-means"\n')
    assert "--format html" in run("build quiz.toml --versions 1 --out out", status=1).stderr
    assert not Path("out").exists()
    run("build quiz.toml --versions 1 --out out --format html --format tex")
    assert "needs the typst" in run("grade out --format pdf", status=1).stderr
    run("grade out out/instructor/keys.csv --format html")
    assert "as SVG" in run("export quiz.toml --to moodle --versions 1 --out online").stderr
    assert ".svg" in Path("online/instructor/moodle.xml").read_text("utf-8")
