import json
import shutil
from pathlib import Path

import pytest

from pencilml._catalogue import Catalogue
from pencilml._tables import read_grids, xlsx_bytes
from support.building import BAYES, ROSTER, UPDATE, build, files, keys, papers, sheet, write_quiz
from support.commands import run
from support.stores import opened

WORKBOOK = Path("out/students/responses.xlsx")


@pytest.fixture(autouse=True)
def built(quiz_folder):
    build()


def labels_answered():
    students = json.loads(run("grade out --json --dry-run").stdout)["students"]
    return {part["label"] for student in students for part in student["parts"] if part["answer"]}


def test_the_same_build_touches_no_paper():
    def times():
        return {name: Path("out", name).stat().st_mtime_ns for name in files(but=["quiz.sqlite"])}

    before = times()
    assert "(0 new)" in build().stdout
    assert times() == before


@pytest.mark.parametrize("roster", [ROSTER + "009,Sample C\n", "id,name\n009,Sample C\n"])
def test_a_late_student(roster):
    result = build("", roster=roster)
    assert ("Sample A (007)" in result.stderr) == ("007" not in roster)
    build(roster=ROSTER + "009,Sample C\n", out="at-once")
    assert papers() == papers("at-once")
    assert read_grids(WORKBOOK)[0].rows[-1].texts[0] == "009"


def test_a_corrected_name_and_an_id_that_lost_its_zeros():
    before, text = keys(), sheet()
    result = build(roster="id,name\n007,Sample Z\n8,Sample B\n")
    assert "is now named Sample Z" in result.stderr
    assert "8 is taken to be Sample B (008)" in result.stderr
    assert keys() == before
    assert sheet() == text.replace("Sample A", "Sample Z")


def test_an_id_number_that_is_filled_in_later_makes_no_second_student():
    roster = "First name,Last name,ID number,Email address\nSample,C,{},c@example.edu\n"
    build(roster=roster.format(""), out="moodle")
    assert "11 is taken to be Sample C" in build(roster=roster.format(11), out="moodle").stderr
    assert list(keys("moodle")) == ["c@example.edu"]
    Path("answers.csv").write_text("id,1a\n11,0.5\n", "utf-8")
    assert "Graded 1 of 1" in run("grade moodle answers.csv").stdout


def test_ids_that_differ_only_in_case_get_their_own_files():
    build(roster="id,name\nab,Sample C\n")
    build(roster="id,name\nAB,Sample D\n")
    assert len({path.name.lower() for path in Path("out/students").glob("*.md")}) == 4


def test_new_formats_and_settings_need_only_the_store(monkeypatch):
    before = keys()
    write_quiz(BAYES + "points = 16\ntolerance = 0.001\n" + UPDATE, 'title = "Renamed"')
    monkeypatch.setattr(Catalogue, "load", None)
    assert "tighter than its issued text" in build("--format html").stderr
    assert keys() == before
    for text in (sheet(), Path("out/students/007.html").read_text("utf-8")):
        assert "Renamed" in text
        assert "16 marks" in text


def test_deleted_files_come_back():
    before = papers()
    shutil.rmtree("out/students")
    Path("out/instructor/print.md").unlink()
    run("build quiz.toml --out out")
    assert papers() == before


def test_an_added_problem_moves_no_label():
    before = keys()["007"]
    write_quiz(BAYES + UPDATE + BAYES + 'id = "second"')
    assert "Warning" not in build().stderr
    assert before.items() < keys()["007"].items()


def test_moved_labels_are_announced_and_remembered_for_grading():
    before = keys()["007"]
    write_quiz(UPDATE + BAYES)
    assert "problem 1 (bayes-rule) becomes 2" in build().stderr
    assert (keys()["007"]["2b"], keys()["007"]["1b"]) == (before["1b"], before["2b"])
    with opened() as built:
        assert built.store.papers.earlier_orders() == [["bayes-rule", "gaussian-mean-update"]]


@pytest.mark.parametrize(
    ("problems", "reason"),
    [
        (BAYES + 'level = "hard"\n' + UPDATE, "has changed its level"),
        (BAYES + 'parts = ["evidence"]\n' + UPDATE, "has changed its parts"),
        ('[[problems]]\nfamily = "hmm-paths"\nid = "bayes-rule"\n' + UPDATE, "its family"),
        (
            BAYES + "givens = {priors=[0.4,0.6], table=[[1,0],[0,1]], observed=1}\n" + UPDATE,
            "givens",
        ),
        (UPDATE, "is no longer in the file"),
    ],
    ids=["level", "parts", "family", "givens", "removed"],
)
def test_a_change_to_an_issued_problem_must_be_asked_for(problems, reason):
    before, old = files(), list(keys()["007"].values())
    write_quiz(problems)
    message = build(status=1).stderr
    assert reason in message
    assert "--reissue bayes-rule" in message
    build("--reissue gaussian-mean-update", status=1)
    assert files() == before
    build("--reissue bayes-rule")
    new = list(keys()["007"].values())
    assert new[-4:] == old[-4:]
    assert new != old
    build()


def test_a_reissue_draws_afresh_and_keeps_stored_answers_aside():
    before = keys()["007"]
    run("grade out out/instructor/keys.csv")
    assert "Did you mean 'bayes-rule'" in build("--reissue bayes", status=1).stderr
    message = build("--reissue bayes-rule").stderr
    assert "stored answers no longer count" in message
    assert keys()["007"]["1b"] != before["1b"]
    assert labels_answered() == {"2a", "2b", "2c", "2d"}
    shutil.copy("out/instructor/before-reissue-1.sqlite", "out/instructor/quiz.sqlite")
    assert len(labels_answered()) == 8


def test_moving_problems_after_grading_changes_no_grade():
    run("grade out out/instructor/keys.csv")
    write_quiz(UPDATE + BAYES)
    build()
    students = json.loads(run("grade out --json").stdout)["students"]
    assert [student["score"] for student in students] == [16, 16]


@pytest.mark.parametrize(
    "content",
    [xlsx_bytes([["id", "1a"], ["007", "3/7"]]), xlsx_bytes([["id", "1a"], ["mine"]]), b"PK\3\4"],
    ids=["answer", "row", "unreadable"],
)
def test_a_workbook_that_was_typed_into_is_kept_and_pins_the_labels(content):
    WORKBOOK.write_bytes(content)
    assert "typed into" in build(roster="id\n009\n").stderr
    write_quiz(UPDATE + BAYES)
    assert "holds answers under the printed labels" in build(status=1).stderr
    assert WORKBOOK.read_bytes() == content


def test_another_quiz_or_secret_is_refused():
    before = files()
    Path("final.toml").write_text('title = "Final"\n' + BAYES + UPDATE)
    assert "another quiz" in run("build final.toml --out out", status=1).stderr
    Path("quiz.toml").write_text('secret = "other"\n' + BAYES + UPDATE)
    assert "'secret'" in build(status=1).stderr
    assert files() == before


def test_a_folder_with_other_things_loses_nothing():
    for name in ("mine/notes.txt", "theirs/students/007.md"):
        Path(name).parent.mkdir(parents=True)
        Path(name).write_text("precious")
    build(out="mine")
    assert files("mine")["notes.txt"] == b"precious"
    assert "already holds 007.md" in build(out="theirs", status=1).stderr
    assert files("theirs") == {"students/007.md": b"precious"}
    assert "cannot write" in build(out="mine/notes.txt", status=1).stderr
