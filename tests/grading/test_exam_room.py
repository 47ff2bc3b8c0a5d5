"""Shared versions, spares, make-ups and dropped students."""

import shlex
from itertools import pairwise

import pytest

from support.building import BAYES, UPDATE
from support.commands import examples_in_help, run
from support.terms import Term

QUIZ = f'title = "Quiz"\nsecret = "tests"\n{BAYES}{UPDATE}'


@pytest.fixture
def term(tmp_path):
    return Term(tmp_path, QUIZ)


def build(term, *options, ids=None, status=0):
    roster = ids and term.write([["id", "name"], *([id, "Sample"] for id in ids)], "roster.csv")
    listed = ["--roster", roster] if ids else []
    return run("build --format md", term.quiz, "--out", term.out, *listed, *options, status=status)


def keys(term):
    return {id: tuple(row) for id, *row in term.table("keys.csv")[1:]}


def answer(term, name="responses.csv", **rows):
    """In brackets, so that they are not the keys' own text."""
    typed = ([id.lstrip("_"), f"({row[0]})", *row[1:]] for id, row in rows.items())
    return term.grade(*typed, header=term.table("keys.csv")[0], name=name)


def full_marks(graded):
    return [student["id"] for student in graded["students"] if student["score"] == student["max"]]


def test_neighbours_on_the_list_never_share_a_version(term):
    term.out, term.instructor = term.home / "room", term.home / "room/instructor"
    build(term, "--versions", 3, ids="abcdefg")
    build(term, ids="abXcdefg")
    build(term, ids="Y")
    rows = keys(term)
    assert (list(rows), len(set(rows.values()))) == (list("abcdefgXY"), 3)
    assert all(rows[a] != rows[b] for a, b in (*pairwise("abXcdefg"), "XY"))
    assert "v002" in (term.out / "students/b.md").read_text("utf-8")

    swapped = answer(term, a=rows["b"], b=rows["b"], e=rows["e"])
    assert full_marks(swapped) == ["b", "e"]
    assert any("that of v002" in item["message"] for item in swapped["review"])
    assert "grade their file again" in term.run("assign", "a", "v002").stdout
    assert full_marks(term.json("grade", term.home / "responses.csv")) == ["a", "b", "e"]
    refusal = run("export --to moodle --versions 3", term.quiz, "--out", term.out, status=1)
    assert "share the versions" in refusal.stderr


def test_a_spare_is_nobody_until_it_is_given_to_a_student(term):
    assert "3 students and 2 spares" in build(term, "--spares", 2).stdout
    rows = keys(term)
    assert len(set(rows.values())) == 5
    graded = answer(term, **{"spare-1": rows["spare-1"]})
    assert (len(graded["students"]), graded.review) == (4, [("spare", "spare-1", None)])

    term.run("assign", "1002", "spare-1")
    graded = term.json("grade", term.home / "responses.csv")
    assert ([s["id"] for s in graded["students"]], graded.review) == (["007", "1002", "1003"], [])
    assert full_marks(graded) == ["1002"]
    assert [path.name for path in term.instructor.glob("feedback/*")] == ["1002.md"]
    assert "belongs to Sample B" in term.run("assign", "007", "spare-1", status=2).stderr
    assert "--name" in term.run("assign", "9", "spare-2", status=2).stderr
    term.run("assign", "9", "spare-2", "--name", "Sample Z")
    assert full_marks(answer(term, _9=rows["spare-2"])) == ["1002", "9"]
    assert "(0 new)" in build(term, "--spares", 2).stdout


def test_a_make_up_counts_and_the_first_paper_is_kept(term):
    first = keys(term)
    answer(term, "first.csv", _007=first["007"], _1002=first["1002"])
    for _ in range(2):
        build(term, "--makeup", "007")
    second = keys(term)
    assert [id for id in first if first[id] != second[id]] == ["007"]
    assert {path.name for path in term.out.glob("students/007*")} == {"007.md", "007-paper-1.md"}
    assert full_marks(term.json("grade", term.home / "first.csv")) == ["1002"]
    assert full_marks(answer(term, _007=second["007"])) == ["007", "1002"]
    again = term.json("grade", term.home / "first.csv")
    assert (full_marks(again), again.review) == (["007", "1002"], [])

    term.quiz.write_text(QUIZ + '[[problems]]\nfamily = "markov-chain"\n')
    build(term)
    term.run("assign", "007", "paper-1")
    assert keys(term)["007"][:8] == first["007"]
    assert term.grade().part("007", "1b")["answer"] == first["007"][1]


def test_a_dropped_student_leaves_every_file_and_can_come_back(term):
    rows = keys(term)
    answer(term, _007=rows["007"], _1002=rows["1002"])
    term.run("drop", "1002")
    assert "but dropped" in build(term, ids=["007", "1002"]).stderr
    texts = (path.read_bytes() for path in term.out.rglob("*.*") if path.suffix != ".sqlite")
    assert not any(b"1002" in text for text in texts)
    assert not list(term.out.rglob("1002*"))
    assert "was dropped" in term.json("grade", term.home / "responses.csv")["review"][0]["message"]
    term.run("drop", "1002", "--undo")
    assert full_marks(term.grade()) == ["007", "1002"]
    assert keys(term) == rows


def test_examples_in_help(term, monkeypatch):
    monkeypatch.chdir(term.home)
    build(term, "--spares", 1, ids=["1001", "1002"])
    term.out.rename("midterm")
    for example in (*examples_in_help("assign"), *examples_in_help("drop")):
        run("", *shlex.split(example))
