"""Mock exams, through the forms alone."""

import pytest

from support.practice import keys
from support.web import Page, as_fields


@pytest.fixture
def page(client):
    return Page.at(client, "/").press("Start")


def filled(tutor, page):
    right = keys(tutor, page.id).items()
    return {f"answer-{part}": as_fields(tutor, page.id, part, key) for part, key in right}


def test_an_exam_is_marked_only_when_handed_in(tutor, client, page):
    assert "Short <mock>" in page.text
    assert "20:00 left" in page.text
    second = page.press("Save and go on", filled(tutor, page))
    review = second.press("Save and review", filled(tutor, second))
    again = Page.at(client, second.path)
    for name, values in filled(tutor, second).items():
        assert again.values.getlist(name) == values
    for word in ("Correct", "Hint", "Worked solution", "blank"):
        assert word not in review.text + again.text
    results = review.press("Hand in and see my marks")
    most = tutor.session(results.id).max
    assert f"{most:g}/{most:g} marks" in results.text
    assert Page.at(client, page.path).text.count("Worked solution") == 2


def test_an_old_page_does_not_undo_an_answer_from_elsewhere(tutor, client, page):
    tutor.save(page.id, "mean", "1/2 (2, -4)")
    page.press("Review", {"answer-covariance": ["1", "2", "", ""]})
    page = Page.at(client, page.path)
    assert page.values.getlist("answer-covariance") == ["1", "2", "", ""]
    assert "Read as [1, -2]" in page.text
    assert "Fill in every box." in page.press("Review").text
    assert tutor.problem(page.id).part("mean").draft == "1/2 (2, -4)"
    page.press("Review", {"answer-mean": ["", ""]})
    assert tutor.problem(page.id).part("mean").draft == ""


def test_time_runs_out(tutor, client, clock, page):
    def autosave(boxes):
        form = {"answer-mean": boxes, "save": "1"}
        return client.post(f"{page.path}/parts/mean/typing", data=form).json["saved"]

    assert autosave(["1", "2"])
    clock.now += 20 * 60
    assert not autosave(["3", "4"])
    assert "too late" in page.press("Review", {"answer-mean": ["5", "6"]}).text
    assert [attempt.typed for attempt in tutor.problem(page.id).parts[0].attempts] == ["[1, 2]"]


def test_starting_twice_is_one_exam_and_two_exams_are_plotted(tutor, client, page):
    home = Page.at(client, "/")
    assert home.press("Start").path == page.path
    page.press("Review").press("Hand in and see my marks").press("Hand in anyway")
    assert client.post(home.press("Start").press("Review").path + "/hand-in").status_code == 303
    assert "Percent of the marks, by exam: 1: 0, 2: 0" in Page.at(client, "/progress").text
