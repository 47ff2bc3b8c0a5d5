import csv
import json
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from pencilml._practice import NotFoundError, Tutor
from support.commands import run

WRITER = """
import sys
from pencilml._practice import Tutor
tutor = Tutor()
problem = tutor.next_problem(1)
print("ready", flush=True)
input()
for count in range(12):
    tutor.answer(problem.id, "evidence", f"{sys.argv[1]} {count}", 0)
"""


def typed(tutor):
    return [event["typed"] for event in json.loads(tutor.export("json"))["events"]]


@pytest.fixture
def problem(tutor):
    return tutor.next_problem(tutor.start(["bayes-rule"], seed=1).id)


def test_two_processes_at_once_lose_no_answer(tutor, problem):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    writers = [
        subprocess.Popen([sys.executable, "-c", WRITER, n], **pipes) for n in ("7 +", "99 +")
    ]
    assert [writer.stdout.readline() for writer in writers] == ["ready\n"] * 2
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda writer: writer.communicate("\n", timeout=60), writers))
    assert [writer.returncode for writer in writers] == [0, 0]
    assert sorted(typed(tutor)) == sorted(f"{n} + {i}" for n in (7, 99) for i in range(12))
    assert len(tutor.problem(problem.id).parts[0].attempts) == 3


def test_threads_agree_on_one_history_one_problem_and_one_submit(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        tutor, *_ = pool.map(Tutor, [tmp_path / "new" / "history.sqlite"] * 4)
        session = tutor.start(["bayes-rule"], level="standard")
        (problem,) = {view.id for view in pool.map(tutor.next_problem, [session.id] * 4)}
        list(pool.map(lambda _: tutor.answer(problem, "evidence", "17", 0), range(4)))
    assert typed(tutor) == ["17"]


def run_sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute(statement)


def foreign(path):
    path.unlink()
    run_sql(path, "CREATE TABLE recipes (name)")


def scribbled(path):
    content = path.read_bytes()
    path.write_bytes(content[:8192] + b"\xff" * 8192 + content[16384:])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_text("my notes\n" * 100), "is damaged"),
        (lambda path: path.write_text("x"), "practice history"),
        (lambda path: path.write_bytes(path.read_bytes()[:10_000]), "is damaged"),
        (scribbled, "is damaged"),
        (foreign, "not a PencilML practice history"),
        (lambda path: run_sql(path, "PRAGMA user_version = 3"), "newer PencilML"),
    ],
)
def test_a_file_that_cannot_be_used_is_explained_and_left_alone(tutor, problem, spoil, message):
    spoil(tutor.path)
    before = tutor.path.read_bytes()
    for command in ("practice", "progress", "progress --reset"):
        error = run(command, status=1, stdin="y\n").stderr
        assert message in error
        assert str(tutor.path) in error
    assert tutor.path.read_bytes() == before


def test_a_folder_is_not_a_history(tmp_path):
    assert "cannot use the history" in run("progress --history", tmp_path, status=1).stderr


def test_reset_asks_first_and_keeps_every_backup(tutor, problem):
    tutor.answer(problem.id, "evidence", "17", 0)
    run("progress --reset", stdin="n\n", status=1)
    assert typed(tutor) == ["17"]
    for _ in range(2):
        run("progress --reset", stdin="y\n")
    assert typed(tutor) == []
    assert typed(Tutor(tutor.path.with_suffix(".sqlite.backup-1"))) == ["17"]
    tutor.next_problem(tutor.start(["bayes-rule"]).id)
    with pytest.raises(NotFoundError):
        tutor.problem(problem.id)


def test_export(tutor, problem, tmp_path):
    tutor.answer(problem.id, "evidence", "=8+9", 0)
    run("progress --export", tmp_path / "all.json")
    run("progress --export", tmp_path / "all.CSV")
    run("progress --export", tutor.path, status=2)
    data = json.loads((tmp_path / "all.json").read_text())
    assert (data["schema"], data["events"][0]["typed"]) == (1, "=8+9")
    (row,) = csv.DictReader((tmp_path / "all.CSV").read_text().splitlines())
    assert (row["family"], row["typed"], row["status"]) == ("bayes-rule", "'=8+9", "incorrect")
