"""A student whose id changes."""

from support.commands import run
from support.terms import RIGHT


def enrol(term, *rows):
    roster = term.write([["id", "name", "email"], *rows], "roster.csv")
    return run("build", term.quiz, "--roster", roster, "--out", term.out).stderr


def test_a_changed_login_is_pointed_out_and_put_right(term):
    enrol(term, ["007", "Sample A", "a@example.org"])
    term.grade(["007", *RIGHT])
    warning = enrol(term, ["new", "Sample A", "A@example.org"])
    assert "A@example.org of Sample A (007)" in warning
    assert f"pencilml rename {term.out} 007 new" in warning

    term.run("rename", "007", "new")
    assert [row[:3:2] for row in term.table("grades.csv")[1:]] == [
        ["new", "6"],
        ["1002", ""],
        ["1003", ""],
    ]
    assert [row[0] for row in term.table("keys.csv")[1:]] == ["new", "1002", "1003"]
    assert {path.name for path in term.out.rglob("*.md")} == {
        "marking-key.md",
        "new.md",
        "1002.md",
        "1003.md",
        "print.md",
    }
    assert "grade  new  no grade → 6/6" in term.run("history", "new").stdout
    assert "Warning" not in enrol(term, ["new", "Sample A", "a@example.org"])
    assert term.grade(["new", *RIGHT]).scores == [6, None, None]


def test_an_id_is_never_taken_from_somebody_else(term):
    before = term.files()
    assert "Sample B (1002) already has" in term.run("rename", "007", "1002", status=2).stderr
    assert term.files() == before


def test_an_address_that_fits_two_names_both(term):
    assert "share the e-mail" in enrol(term, *([id, "", "x@example.org"] for id in ("007", "1002")))
    both = "Sample A (007)", "Sample B (1002)"
    refusal = term.run("override", "x@example.org", "1a", "--undo", status=2).stderr
    graded = term.grade(["x@example.org", "0.45"], header=["email", "1a"])
    assert all(name in refusal and name in graded["review"][0]["message"] for name in both)


def test_a_grade_that_no_gradebook_row_can_carry_is_listed(term):
    enrol(term, ["007", "", "x@example.org"], ["1002", "", "x@example.org"], ["1003", "", "n/a"])
    graded = term.grade(["007", *RIGHT], ["1003", *RIGHT], options=["--gradebook", "moodle"])
    assert graded.review == [("no-gradebook-row", "007", None), ("no-gradebook-row", "1003", None)]
    assert len(term.table("gradebook-moodle.csv")) == 1
