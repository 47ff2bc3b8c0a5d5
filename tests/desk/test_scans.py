"""Readings and pages at the desk."""

import base64
from pathlib import Path

import pytest

from pencilml._desk import readings
from pencilml._grading import marks, work
from pencilml._grading.scanned import picture_of
from support.building import build
from support.commands import run
from support.own import png
from support.scanned import add_page, gradebook, graded

RIGHT = {"1a": ["0.35"], "1b": ["0.5714", "0.4286"], "1c": ["x", ""], "2": [""]}


def scan(student, **texts):
    with gradebook() as book:
        return add_page(book, student, RIGHT | {label[1:]: own for label, own in texts.items()})


def statuses(label):
    return {id: parts[label]["status"] for id, parts in graded()[0].items()}


def boxes(marker):
    return [box["name"] for box in marker.screen.named("text-")]


def test_one_key_confirms_a_screenful_and_doubtful_ones_come_singly(instructor):
    scan("007")
    scan("008", _1a=["0.55"])
    scan("009", _1a=["0.85?"], _1c=["x?", "x"])
    instructor.opens("/")
    assert "Confirm all 2" in instructor.presses("Enter").text
    assert instructor.screen.text.count("key 0.35") == 2 and "≠ key" in instructor.screen.text
    assert instructor.types("")["said"] == "Confirmed 2 answers to 1a."
    (field,) = instructor.screen.named("text-")
    assert "autofocus" in field and field["value"] == "0.85"
    instructor.types("", **{field["name"]: "0,35"})
    assert statuses("1a") == {"007": "correct", "008": "incorrect", "009": "correct"}
    assert set(statuses("1b").values()) == {"pending"}
    instructor.types("")
    instructor.types("")
    instructor.types("2")
    assert "Readings to confirm 0 of 9 left" in instructor.screen.text
    assert set(statuses("1c").values()) == set(statuses("1b").values()) == {"correct"}


@pytest.mark.parametrize(("read", "offered"), [("2.00.35", ""), ("W 0.3", ""), ("7/20", "7/20")])
def test_a_doubtful_reading_that_is_no_number_must_be_typed(instructor, read, offered):
    scan("007", _1a=[f"{read}?"])
    instructor.opens("/")
    (field,) = instructor.presses("Enter").named("text-")
    assert field["value"] == offered and "required" in field


def test_a_confirmation_is_undone_corrected_or_refused_as_stale(instructor):
    scan("007")
    scan("008")
    assistant = instructor.assistant()
    instructor.opens("/")
    url = instructor.presses("Enter").url
    assistant.opens(url)
    instructor.types("")
    reply = assistant.types("", **{boxes(assistant)[1]: "9"})
    assert reply["is_stale"] and "Instructor" in reply["refused"]
    assert "confirmed by Instructor" in assistant.opens(url).text
    assistant.types("", **{boxes(assistant)[1]: "9"})
    assert statuses("1a") == {"007": "correct", "008": "incorrect", "009": "blank"}
    assistant.undoes()
    assert statuses("1a")["008"] == "correct"
    instructor.opens("/readings/next?problem=bayes-rule&part=decision")
    instructor.types("")
    instructor.undoes()
    assert statuses("1c")["007"] == "pending"


def test_the_next_grid_holds_little_more_than_fitted_and_leaves_nobody_out(instructor):
    students = ["007", "008", "009", "010", "011"]
    roster = Path("roster.csv").read_text("utf-8") + "010,Sample Date\n011,Sample Elder\n"
    build("--format md", roster=roster)
    for student in students:
        scan(student)
    instructor.opens("/")
    instructor.presses("Enter")
    papers = [box["value"] for box in instructor.screen.named("paper")]
    first = instructor.screen.named("box")[0]["value"]
    assert "Confirmed 1 answer" in instructor.types("", paper=papers[:1], box=[first])["said"]
    for expected in (papers[1:4], papers[4:]):
        assert [box["value"] for box in instructor.screen.named("paper")] == expected
        instructor.types("")
    assert statuses("1a") == dict.fromkeys(students, "correct")


def test_two_markers_share_the_screenfuls_and_no_screen_loads_other_papers(instructor, monkeypatch):
    monkeypatch.setattr(readings, "SCREENFUL", 1)
    for student in ("007", "008", "009"):
        scan(student)
    loaded = []
    monkeypatch.setattr(
        work, "scanned_paper", lambda *a, real=work.scanned_paper: loaded.append(a[1]) or real(*a)
    )
    monkeypatch.setattr(marks, "_Marker", None)
    assistant = instructor.assistant()
    for marker, student in [(instructor, "007"), (assistant, "008")]:
        marker.opens("/")
        assert student in marker.presses("Enter").text
    instructor.types("")
    assert "009" in instructor.screen.text and loaded == [1]
    instructor.presses("Skip")
    assert instructor.screen.text.count("posteriors") and "3 of 3 left" in instructor.screen.text


def test_a_screen_that_is_fetched_ahead_claims_nothing_and_goes_stale_like_any(instructor):
    for student in ("007", "008", "009"):
        scan(student, _1a=["0.85?"])
    assistant = instructor.assistant()
    instructor.opens("/")
    instructor.presses("Enter")
    ahead = instructor.looks_ahead()
    assistant.opens("/")
    assert assistant.presses("Enter").url == ahead.url
    assistant.types("", **{boxes(assistant)[0]: "0.35"})
    assistant.opens("/")
    foreseen, reply = instructor.looks_ahead(), instructor.types("")
    assert instructor.screen.url == foreseen.url != ahead.url
    assert "2 of 3 left" in foreseen.text and "1 of 3 left" in reply["fresh"]
    instructor.screen = ahead
    assert instructor.types("")["is_stale"]


def test_a_paper_waits_until_its_duplicate_is_settled(instructor):
    scan("007", _1a=["0.11"])
    scan("007")
    assert "Readings to confirm" not in instructor.opens("/").text
    instructor.presses("Enter")
    instructor.presses("2")
    assert "No page waits" in instructor.screen.text
    instructor.undoes()
    assert "2 scans of page 1" in instructor.opens("/pages").text
    instructor.presses("2 scans")
    instructor.presses("2")
    instructor.opens("/")
    instructor.presses("Enter")
    instructor.types("")
    assert statuses("1a")["007"] == "correct"


def test_a_spare_gets_its_student_and_a_wrong_name_is_undone(instructor):
    scan("007")
    scan("spare-1")
    instructor.opens("/pages/next")
    assert "already has 1 scanned page" in instructor.types("", student="007")["refused"]
    assert "Sample Berry (008)" in instructor.types("", student="berry")["said"]
    instructor.undoes()
    with gradebook() as book:
        assert book.store.sittings.find("008").paper.kind == "own"
    instructor.opens("/pages/next")
    instructor.types("", student="2001", name="Late Comer")
    instructor.opens("/")
    assert "Late Comer (2001)" in instructor.presses("Enter").text


@pytest.mark.parametrize("format", ["md", "tex", "pdf"])
def test_feedback_shows_a_students_own_crops_and_nobody_elses(instructor, format):
    crops = {"007": png(60, 20), "008": png(61, 20)}
    with gradebook() as book:
        for student, crop in crops.items():
            page = book.store.scans.numbered(scan(student))
            for label in ("1a", "2"):
                path = "out" / picture_of(page, label)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(crop)
    instructor.opens("/readings/next?problem=bayes-rule&part=evidence")
    instructor.types("")
    instructor.opens("/marks/1?problem=proof/1+%26+2&part=answer")
    instructor.types("1", comment="Nearly.")
    run(f"grade out --format {format}")
    own, other = (base64.b64encode(crop).decode() for crop in crops.values())
    sheet = instructor.opens("/papers/1/feedback")
    assert sheet.html.count(own) == 2 and other not in sheet.html
    for words in ("You wrote: 0.35", "Finds the Hessian", "Nearly."):
        assert words in sheet.text
    assert "handwritten" not in sheet.text and "Argues its sign" not in sheet.text
    written = Path("out/instructor/feedback", f"007.{'html' if format == 'md' else format}")
    mark = {"md": own.encode(), "tex": b"includegraphics", "pdf": b"/Image"}[format]
    assert mark in written.read_bytes()
