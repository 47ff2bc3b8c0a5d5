import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from pencilml._grading.confirming import StaleError, attach, confirm, discard, restore, sorting
from pencilml._grading.scanned import scanned_paper, unnamed_copies
from pencilml._storage.quiz import Person
from pencilml.generator.errors import PencilMLError
from support.building import build, write_quiz
from support.commands import run
from support.scanned import add_page, as_read, gradebook, graded

QUIZ = """[[problems]]
family = "bayes-rule"
givens = { priors = [0.4, 0.6], table = [[0.5, 0.5], [0.25, 0.75]], observed = 1 }
[[problems]]
id = "proof"
text = "Prove it."
"""
RIGHT = {"1a": ["0.35"], "1b": ["0.5714", "0.4286"], "1c": ["x", ""]}


@pytest.fixture
def book():
    write_quiz(QUIZ)
    build("--format md --spares 1")
    with gradebook() as opened:
        yield opened


def statuses(student="007", options=""):
    parts = graded(options)[0][student]
    return [parts[label]["status"] for label in RIGHT]


def kinds():
    return {item["kind"] for item in graded()[1]} - {"missing-student", "pending"}


def accept(book, student="007"):
    with sorting(book) as changes:
        return changes.accept_sure(book.store.sittings.find(student).number)


def test_a_reading_earns_nothing_until_it_is_confirmed(book):
    add_page(book, "007", {**RIGHT, "2": [""]})
    assert statuses() == ["pending"] * 3 and kinds() == {"unconfirmed"}
    assert "1 provisional grade" in run("grade out").stdout
    assert "pending" in Path("out/instructor/grades.csv").read_text("utf-8-sig")
    assert graded()[0]["007"]["2"]["answer"].startswith("(handwritten")
    first, second = as_read(book, "007", "1b")
    confirm(book, [*as_read(book, "007", "1a", "1c"), first], who="Assistant")
    assert statuses() == ["correct", "pending", "correct"]
    confirm(book, [second._replace(text="0,4286")])
    assert statuses() == ["correct"] * 3
    assert statuses(options="--undo") == ["correct", "pending", "correct"]


def test_a_stale_save_is_refused_whole(book):
    add_page(book, "007", RIGHT)
    seen = as_read(book, "007", "1a", "1c")
    confirm(book, seen[-1:], who="Assistant")
    with pytest.raises(StaleError, match="Assistant"):
        confirm(book, seen)
    assert statuses() == ["pending"] * 3
    with (
        closing(sqlite3.connect("out/instructor/quiz.sqlite")) as database,
        pytest.raises(sqlite3.IntegrityError),
    ):
        database.execute("UPDATE readings SET text = '1'")


def test_retyping_and_unconfirming(book):
    add_page(book, "007", {**RIGHT, "1a": ["0.85"]})
    for text, status in (
        ("0.85", "incorrect"),
        ("7/20", "correct"),
        ("", "blank"),
        (None, "pending"),
    ):
        confirm(book, [as_read(book, "007", "1a")[0]._replace(text=text)])
        assert statuses()[0] == status
    assert accept(book) == 2 and kinds() == {"unconfirmed"}
    with pytest.raises(PencilMLError, match="tick box"):
        confirm(book, [as_read(book, "007", "1c")[0]._replace(text="yes")])


def test_accepting_leaves_out_doubtful_parts_and_typed_answers_stand(book):
    add_page(book, "007", {**RIGHT, "1b": ["0.5714", "0.4286?"]})
    assert (accept(book), accept(book)) == (2, 0)
    assert statuses() == ["correct", "pending", "correct"]
    Path("typed.csv").write_text("id,1a,1b\n007,0.9,0.5714 0.4286\n")
    assert statuses(options="typed.csv") == ["incorrect", "correct", "correct"]
    accept(book)
    assert statuses()[0] == "incorrect"


def test_an_empty_box_among_filled_ones_and_two_ticks_go_to_review(book):
    add_page(book, "007", {**RIGHT, "1b": ["0.5714", ""], "1c": ["x", "x"]})
    confirm(book, as_read(book, "007", *RIGHT))
    assert statuses() == ["correct", "invalid", "invalid"] and "unreadable" in kinds()


def test_the_parts_of_a_missing_page_are_pending(book):
    add_page(book, "007", {"1a": ["0.35"]}, pages=2)
    accept(book)
    assert statuses() == ["correct", "pending", "pending"] and kinds() == {"missing-page"}
    run("override out 007 1b 1 --reason Lost")
    assert statuses()[1] == "marked"


def test_duplicates_that_differ_wait_for_a_choice(book):
    first = add_page(book, "007", {**RIGHT, "1a": ["0.9"]})
    accept(book)
    add_page(book, "007", RIGHT)
    assert statuses() == ["pending", "correct", "correct"] and "duplicate-page" in kinds()
    discard(book, {first: 0})
    with pytest.raises(StaleError):
        discard(book, {first: 0})
    assert statuses() == ["pending"] * 3
    accept(book)
    assert statuses() == ["correct"] * 3 and "duplicate-page" not in kinds()
    restore(book, {first: book.store.scans.numbered(first).version})
    assert statuses() == ["pending", "correct", "correct"]


def test_pages_of_a_paper_that_no_longer_counts_are_listed(book):
    add_page(book, "007", RIGHT)
    run("drop out 007")
    assert kinds() == {"old-page"}


def test_photocopies_of_a_spare_go_to_their_own_students(book):
    for evidence in ("0.35", "0.9"):
        add_page(book, "spare-1", {"1a": [evidence]}, pages=2)
    add_page(book, "spare-1", {"1c": ["x", ""]}, page=2, pages=2)
    assert "spare" in kinds()
    one, other = ({scan.number: scan.version for scan in copy} for copy in unnamed_copies(book))
    sitting = attach(book, one, "007")
    assert scanned_paper(book, sitting.number).missing == [2] and "unnamed-page" in kinds()
    attach(book, other, "008")
    accept(book, "007"), accept(book, "008")
    assert statuses("007") == ["correct", "pending", "pending"]
    assert statuses("008") == ["incorrect", "pending", "correct"]
    assert not unnamed_copies(book) and "spare-1" not in graded()[0]


def test_an_own_paper_cannot_be_given_away(book):
    scan = add_page(book, "007", RIGHT)
    with pytest.raises(PencilMLError, match="another student"):
        attach(book, {scan: 0}, "008")
    assert accept(book) == 3


def test_confirmed_readings_follow_a_copy_of_an_unnamed_version():
    write_quiz(QUIZ)
    run("build quiz.toml --versions 1 --out out --format md")
    with gradebook() as book:
        scan = add_page(book, "v001", RIGHT)
        confirm(book, as_read(book, "v001", *RIGHT))
        assert statuses("v001") == ["correct"] * 3
        attach(book, {scan: 0}, Person("2001", "Sample C", "", {}))
    assert list(graded()[0]) == ["2001"] and statuses("2001") == ["correct"] * 3
