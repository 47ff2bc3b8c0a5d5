"""Killed runs, full disks, two runs at once, damaged files and several processes."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from pencilml import _workers as workers
from pencilml._storage import database
from support.building import BAYES, build, files, keys, papers, write_quiz
from support.commands import run
from support.stores import opened, sql

DATABASE = Path("out/instructor/quiz.sqlite")
COMMAND = "build quiz.toml --versions 6 --format md --out"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


def build_in_a_process(setup):
    code = f"{setup}\nfrom pencilml._cli import main\nmain({f'{COMMAND} out'.split()})"
    # This returns only once every process that inherited the pipes has ended.
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)


def killed_at(owner, name, call):
    return f"""
import itertools, os, pathlib, pencilml._quiz.build
real, calls = {owner}.{name}, itertools.count(1)
def dying(*arguments):
    if next(calls) == {call}:
        os.kill(os.getpid(), 9)
    return real(*arguments)
{owner}.{name} = dying
"""


def assert_a_rerun_completes_the_folder():
    run(f"{COMMAND} out")
    run(f"{COMMAND} clean")
    assert papers() == papers("clean")
    assert files().keys() == files("clean").keys()


@posix
@pytest.mark.parametrize(
    "setup",
    [
        killed_at("pencilml._quiz.issuing", "draw_all", 3) + "pencilml._workers.BATCH = 2",
        killed_at("pathlib.Path", "replace", 4),
    ],
    ids=["drawing", "writing"],
)
def test_a_killed_build(setup):
    assert build_in_a_process(setup).returncode == -signal.SIGKILL
    assert_a_rerun_completes_the_folder()


@posix
def test_workers_end_with_a_killed_parent():
    setup = killed_at("pencilml._workers.deque", "popleft", 2).replace(
        "real, calls",
        "from pencilml import _workers as workers\n"
        "workers.cores, workers.SECONDS_PER_WORKER = lambda: 2, 1e-9\n"
        "workers.deque = type('Queue', (workers.deque,), {})\n"
        "real, calls",
    )
    assert build_in_a_process(setup).returncode == -signal.SIGKILL
    assert_a_rerun_completes_the_folder()


@posix
def test_a_full_disk_under_the_database():
    run("build quiz.toml --versions 1 --format md --out out")
    sql("out", "VACUUM")
    before, size = papers(), DATABASE.stat().st_size
    result = build_in_a_process(
        f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size}))"
    )
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith("Error: cannot write")
    assert papers() == before
    assert_a_rerun_completes_the_folder()


@pytest.mark.parametrize("name", ["v004.md", "print.md", "keys.csv"])
def test_a_full_disk_under_a_paper(monkeypatch, name):
    run("build quiz.toml --versions 2 --format md --out out")
    before, real = papers(), Path.open

    def full(path, mode="r", *arguments, **options):
        if "w" in mode and name in path.name:
            real(path, mode).close()
            raise OSError(28, "No space left on device")
        return real(path, mode, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", full)
        assert "No space left" in run(f"{COMMAND} out", status=1).stderr
    assert papers()["instructor/keys.csv"] == before["instructor/keys.csv"]
    assert not list(Path("out").rglob("*.tmp"))
    assert_a_rerun_completes_the_folder()


def test_no_lock_is_held_between_transactions(monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.01)
    build()
    with opened() as other:
        build("--format html")
        with other.store.writing():
            assert "kept locked by another program" in build(status=1).stderr
    build()


def test_two_first_builds_at_once():
    Path("quiz.toml").write_text(BAYES)
    command = [sys.executable, "-m", "pencilml", *f"{COMMAND} out".split()]
    runs = [subprocess.Popen(command, stderr=subprocess.PIPE, text=True) for _ in range(2)]
    outcomes = [(process.communicate()[1], process.returncode) for process in runs]
    assert [status for _, status in outcomes] == [0, 0], outcomes
    written = papers()
    for path in Path("out/students").glob("*.md"):
        path.unlink()
    run(f"{COMMAND} out")
    assert papers() == written


def test_a_newer_format_is_refused():
    build()
    sql("out", "PRAGMA user_version = 99")
    before = files()
    assert "newer PencilML" in build(status=1).stderr
    assert files() == before


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda content: b"not a database" * 99, "is damaged"),
        (lambda content: content[: len(content) // 2], "is damaged"),
        (lambda content: content[:8192] + bytes(4096) + content[12288:], "is damaged"),
        (lambda content: b"", "restore that file"),
    ],
    ids=["text", "cut", "hole", "empty"],
)
def test_a_damaged_file_is_refused(damage, message):
    build()
    DATABASE.write_bytes(damage(DATABASE.read_bytes()))
    before = files()
    assert message in build(status=1).stderr
    assert files() == before


def test_several_processes_write_what_one_does_even_with_a_redraw(monkeypatch):
    write_quiz(BAYES)
    run(f"{COMMAND} plain")
    (fourth,) = sql("plain", "SELECT givens FROM draws ORDER BY number")[3]
    for out in ("one", "two"):
        run(f"build quiz.toml --versions 1 --format md --out {out}")
        sql(out, "UPDATE draws SET givens = ?", fourth)
    run(f"{COMMAND} one")
    monkeypatch.setattr(workers, "cores", lambda: 2)
    monkeypatch.setattr(workers, "SECONDS_PER_WORKER", 1e-9)
    run(f"{COMMAND} two")
    assert papers("one") == papers("two")
    assert keys("two")["v004"] != keys("plain")["v004"]
