import sqlite3
from contextlib import closing
from io import BytesIO
from pathlib import Path

import pytest

from pencilml._catalogue import INSTALLED
from pencilml._practice import Tutor
from pencilml._web import moving
from support.commands import run

OLD = Path(__file__).parents[1] / "data/format-1/history.sql"


def load(client, content):
    return client.post("/history", data={"history": (BytesIO(content), "mine.sqlite")})


def database(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)
    return path.read_bytes()


def test_an_old_history_is_loaded_and_the_backup_brings_this_one_back(client, tutor, tmp_path):
    tutor.reveal(tutor.next_problem(tutor.start(["bayes-rule"]).id).id, "evidence")
    before, old = tutor.export("json"), tmp_path / "old.sqlite"
    padding = "CREATE TABLE large AS SELECT zeroblob(1000000);"
    assert load(client, database(old, OLD.read_text("utf-8") + padding)).status_code == 303
    assert tutor.export("json") == Tutor(old, tutor._clock).export("json") != before
    load(client, client.get("/backup.sqlite").data)
    assert tutor.export("json") == before
    (tmp_path / "moved").write_bytes(client.get("/history.sqlite").data)
    assert Tutor(tmp_path / "moved").export("json") == before


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda whole, path: b"", "no practice history"),
        (lambda whole, path: b'{"schema": 1}', "not an export"),
        (lambda whole, path: whole[:9000], "damaged"),
        (lambda whole, path: database(path, "DROP TABLE topics"), "damaged"),
        (lambda whole, path: database(path, "PRAGMA user_version = 99"), "newer PencilML"),
    ],
)
def test_a_bad_file_changes_nothing(spoil, message, client, tutor, tmp_path):
    tutor.next_problem(tutor.start(["bayes-rule"]).id)
    before, copy = tutor.export("json"), tmp_path / "copy"
    copy.write_bytes(whole := tutor.history_file())
    assert message in load(client, spoil(whole, copy)).text
    assert tutor.export("json") == before


def test_a_file_past_the_limit_is_refused(client, monkeypatch):
    monkeypatch.setattr(moving, "MOST_BYTES", 1000)
    assert "limit of 1,000 bytes" in load(client, b"x" * 1001).text


def test_a_loaded_history_names_no_code_to_run(client, tutor, tmp_path):
    run("new own-loss --python --families", folder := tmp_path / "their-code")
    other = Tutor(tmp_path / "other.sqlite", catalogue=INSTALLED.including(folder))
    other.start(["own-loss"])
    assert b"their-code" in other.history_file()
    load(client, other.history_file())
    assert b"their-code" not in b"".join(line.encode() for line in dump(tutor.path))


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return list(db.iterdump())
