"""Several processes work on one quiz at once."""

import subprocess
import sys

from pencilml._catalogue import INSTALLED
from pencilml._grading import regrade
from pencilml._grading.gradebook import open_gradebook
from pencilml._grading.marks import mark_students
from pencilml._storage import database
from support.terms import CLASS, FRUIT, HEADER, RIGHT, Term


def test_commands_in_several_processes_all_count(tmp_path):
    term = Term(tmp_path, students=[[n, "Sample"] for n in range(1, 41)])
    files = [
        term.write([HEADER, *([n, *RIGHT] for n in range(at, 41, 2))], f"{at}.csv") for at in (1, 2)
    ]
    commands = [
        *(["grade", term.out, file] for file in files),
        ["override", term.out, "1", "1a", "0", "--reason", "Copied."],
        ["build", term.quiz, "--out", term.out, "--format", "html"],
    ]
    runs = [
        subprocess.Popen([sys.executable, "-m", "pencilml", *command], stderr=-1, stdout=-1)
        for command in commands
    ]
    assert [(run.communicate()[1], run.returncode)[1] for run in runs] == [0] * 4
    assert [row[2] for row in term.table("grades.csv")[1:]] == ["4"] + ["6"] * 39
    assert "4 of 6 marks" in (term.instructor / "feedback" / "1.md").read_text("utf-8")
    assert term.grade()["changes"] == []


def meanwhile(monkeypatch, owner, name, interruption):
    """Once, just before this function is first called."""
    real = getattr(owner, name)

    def interrupted(*arguments):
        monkeypatch.setattr(owner, name, real)
        interruption()
        return real(*arguments)

    monkeypatch.setattr(database, "WAIT_SECONDS", 0.01)
    monkeypatch.setattr(owner, name, interrupted)


def test_an_earlier_run_that_ends_later_leaves_the_latest_grades(term, monkeypatch):
    def override():
        term.run("override", "007", "1a", 0, "--reason", "Copied.")

    meanwhile(monkeypatch, regrade.Publisher, "publish", override)
    assert term.grade(["007", *RIGHT]).scores[0] == 4
    assert term.table("grades.csv")[1][2] == "4"
    assert "4 of 6 marks" in (term.instructor / "feedback" / "007.md").read_text("utf-8")


def test_a_build_in_the_middle_of_grading_is_taken_in(term, monkeypatch):
    meanwhile(monkeypatch, regrade, "review_list", lambda: term.build([*CLASS, ["4", "Sample D"]]))
    assert term.grade(["007", *RIGHT]).scores == [6, None, None, None]


def test_one_student_is_marked_with_as_much_reading_in_any_class(tmp_path):
    def steps_in_the_database(size):
        (home := tmp_path / str(size)).mkdir()
        term = Term(home, FRUIT, [[n, "Sample"] for n in range(size)])
        term.grade(*([n, *RIGHT] for n in range(size)))
        with open_gradebook(term.out, INSTALLED) as book:
            steps = []
            book.store._db.set_progress_handler(lambda: steps.append(1), 1)
            (marked,) = mark_students(book, [book.store.sittings.find("1")])
        assert marked.grade.score == 6
        return len(steps)

    assert steps_in_the_database(30) == steps_in_the_database(3)
