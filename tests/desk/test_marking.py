"""Written parts: rubric items, comments, several markers, and the rubric's two homes."""

import re
from pathlib import Path

import pytest

from support.commands import run
from support.desk import open_desk
from support.scanned import gradebook, graded


@pytest.fixture(autouse=True)
def typed_answers(in_a_copy_of_the_quiz):
    rows = ["id,1a,1b,1c,2", *(f'00{n},0.35,"4/7, 3/7",w1,<i>Proof {n}</i>' for n in (7, 8, 9))]
    Path("answers.csv").write_text("\n".join(rows))
    run("grade out answers.csv --quiz quiz.toml")


def starts_marking(marker):
    marker.opens("/")
    marker.presses("Enter")
    return whose(marker)


def whose(marker):
    return "00" + re.search(r"<i>Proof (\d)</i>", marker.screen.text)[1]


def proof(student):
    part = graded()[0][student]["2"]
    return part["status"], part["score"], part["comment"]


def edit_quiz(old, new):
    text = Path("quiz.toml").read_text("utf-8")
    assert old in text
    Path("quiz.toml").write_text(text.replace(old, new), "utf-8")


def test_a_save_says_what_it_changed_on_the_screen_that_was_fetched_ahead(instructor):
    starts_marking(instructor)
    ahead = instructor.looks_ahead()
    fresh = instructor.types("1", comment="Say <why>.")["fresh"]
    assert instructor.screen.url == ahead.url
    assert "2 of 3 left" in fresh and "Say &lt;why&gt;." in fresh
    assert [f'id="{id}"' in ahead.html for id in re.findall(r' id="(\w+)"', fresh)] == [True] * 2
    instructor.types("0")
    assert not instructor.types("0")["fresh"]  # The first screen is always fetched anew.


def test_digits_mark_and_enter_goes_to_the_next_unmarked(instructor):
    first = starts_marking(instructor)
    assert "Choose what applies" in instructor.types("")["refused"]
    instructor.types("1", comment="Say <why>.")
    second = whose(instructor)
    assert "Say <why>." in instructor.screen.text and "2 of 3 left" in instructor.screen.text
    instructor.types("0")
    third = whose(instructor)
    for wrong in ("7", "x", "-1", "2/5"):
        assert "from 0 to 6" in instructor.types("", score=wrong)["refused"]
    instructor.types("", score="4,5")
    assert "Written parts to mark 0 of 3 left" in instructor.screen.text
    assert [proof(first), proof(second), proof(third)] == [
        ("marked", 4, "Say <why>."),
        ("marked", 0, None),
        ("marked", 4.5, None),
    ]
    assert "(by Instructor)" in run("history out", first).stdout


def test_undo_goes_back_step_by_step(instructor):
    student, url = starts_marking(instructor), instructor.screen.url
    instructor.types("1")
    instructor.opens(url)
    instructor.types("2", comment="Better.")
    instructor.undoes()
    assert proof(student) == ("marked", 4, None)
    instructor.undoes()
    assert proof(student) == ("pending", 0, None)


def test_markers_get_different_answers_and_a_stale_save_is_refused(instructor):
    assistant = instructor.assistant()
    student = starts_marking(instructor)
    assert starts_marking(assistant) != student
    assert "Instructor has this answer open too" in assistant.opens(instructor.screen.url).text
    repeat = assistant.another_tab()
    assistant.types("12")
    reply = instructor.types("2")
    assert reply["is_stale"] and "Assistant" in reply["refused"]
    assert repeat.types("12")["said"] == "Nothing was changed."
    assert proof(student) == ("marked", 6, None)
    assert re.search(
        r"Stored: 6/6, by Assistant, 20\d\d-", instructor.opens(instructor.screen.url).text
    )


def test_a_mark_for_an_answer_that_has_changed_is_refused(instructor):
    student = starts_marking(instructor)
    Path("later.csv").write_text(f"id,2\n{student},Another proof")
    run("grade out later.csv")
    assert instructor.types("1")["is_stale"]


def test_a_change_to_the_rubric_rescores_everyone_and_outlasts_the_quiz_file(instructor):
    first = starts_marking(instructor)
    instructor.types("1")
    second = whose(instructor)
    instructor.types("12")
    instructor.presses("r")
    other = instructor.another_tab()
    texts = ["Has the Hessian $H$", "Argues its sign", "Sloppy"]
    assert (
        "applies to 1 answer"
        in instructor.types("", points=["4", ""], text=[texts[0], ""])["refused"]
    )
    assert "needs both" in instructor.types("", points=["4", "2", ""], text=texts)["refused"]
    instructor.types("", points=["+3", "2", "−0,5"], text=texts)
    assert other.types("", points=["1", "2"], text=texts[:2])["is_stale"]
    third = whose(instructor)
    instructor.types("23")

    def scores():
        students = graded()[0]
        return [students[id]["2"]["score"] for id in (first, second, third)]

    assert scores() == [3, 5, 1.5]
    run("build quiz.toml --roster roster.csv --out out")
    assert "Sloppy" in Path("out/instructor/solutions/007.md").read_text("utf-8")
    edit_quiz(
        '{ points = 2, text = "Argues its sign" }', '{ points = 1, text = "Argues the sign" }'
    )
    assert scores() == [3, 4, 0.5]
    page = instructor.opens("/rubric?problem=proof/1+%26+2&part=answer").text
    old = re.search(r"rubric = .*", Path("quiz.toml").read_text("utf-8"))[0]
    edit_quiz(old, re.search(r"rubric = \[.*\]", page)[0])
    assert scores() == [3, 4, 0.5]
    with gradebook() as book:
        assert book.quiz.problems[1].question.filed is None
    edit_quiz("points = 3,", "points = 4,")
    assert scores() == [4, 5, 0.5]


def test_hidden_names_stay_off_an_assistants_screens(instructor):
    assistant = instructor.assistant()
    instructor.opens("/")
    instructor.presses("Hide names")
    student = starts_marking(assistant)
    reply = assistant.types("1")
    for text in (reply["said"], assistant.screen.text):
        assert student not in text and not re.search("Ápple|Berry|Cherry", text)
    for url in (
        "/grades",
        "/papers/1",
        "/review",
        "/pages",
        "/students?text=s",
        "/grades/grades.csv",
    ):
        assert assistant.opens(url).status == 403
        assert instructor.opens(url).status == 200


def test_a_request_is_recorded_answered_and_shown_on_the_feedback(instructor):
    instructor.opens("/requests")
    for name in ("sample", "00", "nobody"):
        assert "refused" in instructor.presses("Record", student=name, label="1a", text="Why?")
    instructor.presses("Record", student="apple", label="1a", text="I *rounded*.")
    instructor.presses("1a")
    assert "Write a reply" in instructor.types("", score="1")["refused"]
    assert graded()[0]["007"]["1a"]["override"] is None
    instructor.types("", score="1", **{"reply-1": "Too early."})
    assert "0 open, 1 answered" in instructor.screen.text
    instructor.opens("/grades")
    assert "Published 3 grades" in instructor.presses("Publish")["said"]
    assert "with every change" in instructor.screen.text
    sheet = Path("out/instructor/feedback/007.md").read_text("utf-8")
    assert r"I \*rounded\*." in sheet and "Reply: Too early." in sheet
    assert "007,Sample Ápple,5,12,1," in instructor.opens("/grades/grades.csv").text
    instructor.undoes()
    assert "1 open" in instructor.opens("/requests").text
    assert "There are changes since" in instructor.opens("/grades").text


def test_the_review_list_is_worked_item_by_item(instructor):
    Path("later.csv").write_text("id,1a\n007,0.3.5\n008,about\n009,..")
    run("grade out later.csv")
    assert "Going through the class" in instructor.opens("/review").text
    instructor.posts("/review/check", {})
    instructor.opens("/review?kind=unreadable")
    instructor.presses("unreadable · 007")
    instructor.types("", score="2", comment="A slip of the pen.")
    assert "'about' earned nothing" in instructor.screen.text
    instructor.presses("a")

    def unreadable():
        return [item["student"] for item in graded()[1] if item["kind"] == "unreadable"]

    assert "(009)" in instructor.screen.text and unreadable() == ["009"]
    instructor.undoes()
    assert unreadable() == ["008", "009"]


def test_working_gets_its_first_rubric_at_the_desk():
    edit_quiz('"decision"]\npoints = 6', '"decision"]\npoints = 8\nworking = 2')
    run("build quiz.toml --roster roster.csv --out out")
    instructor = open_desk()
    instructor.opens("/")
    assert "Nothing was handed in here" in instructor.presses("Mark 1w").text
    student = re.search(r"\((00\d)\)", instructor.screen.text)[1]
    instructor.presses("r")
    instructor.types("", points=["1.5"], text=["States the rule"])
    instructor.types("1")
    assert graded()[0][student]["1w"]["score"] == 1.5
    assert "next" in instructor.undoes() and "next" in instructor.undoes()
    with gradebook() as book:
        assert book.quiz.problems[0].working.rubric == ()
