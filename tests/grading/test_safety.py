"""Users' text stays text, and a run that fails loses nothing."""

import subprocess
import sys

import pytest

from support.terms import FRUIT, HEADER, RIGHT, Term

NAMES = ["O'Neil & Søn_#1", "=1+1", "<b>", "../x", "Nguyễn"]
HOSTILE = [
    "<script>alert(1)</script>",
    "=HYPERLINK(1)",
    r"$\input{x}$ #read(`x`)",
    "![a](figure:none) \x1b[2J",
    "__import__('os') " * 500,
]


def test_names_and_answers_stay_text(tmp_path):
    term = Term(tmp_path, FRUIT.replace('"Quiz"', '"<b>"'), [[name, name] for name in NAMES])
    rows = [[name, typed, typed, typed] for name, typed in zip(NAMES, HOSTILE, strict=True)]
    responses = term.write([HEADER, *rows, ["@<b>", *RIGHT]])
    formats = [f"--format={format}" for format in ("md", "html", "tex", "pdf")]
    term.run("override", "<b>", "1c", 1, "--reason", r"<script> $\bad")
    assert "\x1b" not in term.run("grade", responses, *formats).output

    sheets = list((term.instructor / "feedback").iterdir())
    assert len(sheets) == 4 * len(NAMES)
    assert {path.name for path in tmp_path.iterdir()} == {
        *("out", "quiz.toml", "roster.csv", "responses.csv")
    }
    for path in [term.instructor / "report.html", *sheets]:
        if path.suffix == ".html":
            assert "<script" not in path.read_text("utf-8")
        elif path.suffix == ".tex":
            assert r"\input{x}" not in path.read_text("utf-8")
    report = (term.instructor / "report.html").read_text("utf-8")
    assert "<b>" not in report
    assert "O&#39;Neil &amp; Søn_#1" in report
    names = [row[1] for row in term.table("grades.csv")[1:]]
    assert names == [name.replace("=", "'=") for name in NAMES]
    cells = [cell for row in term.table("review.csv") for cell in row]
    assert not [cell for cell in cells if cell.startswith(("=", "@"))]


def test_a_name_that_the_pdf_fonts_lack_is_reported(tmp_path):
    term = Term(tmp_path, students=[["1", "样本"]])
    responses = term.write([HEADER, ["1", *RIGHT]])
    assert "on the feedback for 1 (样本)" in term.run("grade", responses, "--format=pdf").stderr


def grade_in_a_process(term, responses, prelude):
    script = f"{prelude}\nfrom pencilml._cli import main\nmain()"
    command = [sys.executable, "-B", "-c", script, "grade", term.out, responses]
    return subprocess.run(command, capture_output=True, text=True)


KILL = """
import os, pathlib
from pencilml._storage.quiz import responses, results
real = {target}
def dying(self, *arguments):
    real(self, *arguments)
    if {condition}:
        os._exit(9)
{target} = dying
"""


@pytest.mark.parametrize(
    ("target", "condition", "score"),
    [
        ("responses.Responses.add", "True", 6),
        ("results.Results.add_verdicts", "True", 5),
        ("results.Results.set_scores", "True", 5),
        ("pathlib.Path.write_bytes", "'grades.csv' in self.name", 5),
        ("pathlib.Path.replace", "'007.md' in self.name", 5),
    ],
)
def test_a_killed_run_is_all_or_nothing(term, target, condition, score):
    term.grade(["007", *RIGHT])
    responses = term.write([HEADER, ["007", *RIGHT[:2], "w2"]], "second.csv")
    killed = grade_in_a_process(term, responses, KILL.format(target=target, condition=condition))
    assert killed.returncode == 9
    assert len(term.table("grades.csv")) == 4
    assert term.grade(options=["--dry-run"]).scores[0] == score
    term.grade(["007", *RIGHT])
    assert "6 of 6 marks" in (term.instructor / "feedback" / "007.md").read_text("utf-8")
    assert not list(term.out.rglob("*.tmp"))


def test_a_full_disk_loses_nothing(term):
    pytest.importorskip("resource")
    term.grade(["007", *RIGHT])
    size = (term.instructor / "quiz.sqlite").stat().st_size
    responses = term.write([HEADER, *([who, *["1" * 60_000] * 3] for who in ("007", "1002"))])
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size}))"
    failed = grade_in_a_process(term, responses, limit)
    assert (failed.returncode, "Nothing is lost" in failed.stderr) == (1, True)
    assert term.grade().scores == [6, None, None]


def test_files_that_cannot_be_written_are_written_by_the_next_run(term):
    (term.instructor / "report.html").mkdir()
    responses = term.write([HEADER, ["007", *RIGHT]])
    assert "grades are stored" in term.run("grade", responses, status=1).stderr
    (term.instructor / "report.html").rmdir()
    assert term.grade().scores[0] == 6
    assert (term.instructor / "feedback" / "007.md").exists()
