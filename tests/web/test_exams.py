"""Mock exams, through the forms alone."""

import pytest

from pencilml._practice import Tutor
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


def send(client, part, texts, at):
    answers = [{"slot": part.slot, "texts": texts, "at": at}]
    return client.post("/outbox", json={"answers": answers}).json["answers"][0]


def test_the_answer_typed_last_holds_in_whatever_order_they_arrive(tutor, client, clock, page):
    mean = tutor.problem(page.id).part("mean")
    newer = send(client, mean, ["3", "4"], clock.now + 2)
    assert (newer["state"], newer["note"]) == ("saved", "Read as [3, 4]")
    assert send(client, mean, ["1", "2"], clock.now + 1) == newer
    assert send(client, mean, ["3", "4"], clock.now + 2) == newer
    tutor.save(page.id, "mean", "[5, 6]")
    assert send(client, mean, ["3", "4"], clock.now + 2)["texts"] == ["5", "6"]


def test_an_answer_counts_by_when_it_was_typed(tutor, client, clock, page):
    mean, start = tutor.problem(page.id).part("mean"), clock.now
    right = filled(tutor, page)["answer-mean"]
    send(client, mean, ["1234", "5678"], start + 1)
    clock.now += 3600
    assert (tutor.problem(page.id).score, tutor.progress().to_retry) == (0, 1)
    assert send(client, mean, right, start + 20 * 60)["state"] == "refused"
    assert send(client, mean, right, start + 20 * 60 - 1)["state"] == "saved"
    marked, progress = tutor.problem(page.id).part("mean"), tutor.progress()
    assert [attempt.status for attempt in marked.attempts] == ["correct"]
    assert progress.mocks[0].score == marked.marks
    assert (progress.parts, progress.mistakes, progress.days[0].accuracy) == (1, (), 0.5)


def test_an_answer_for_another_history_is_refused(tutor, client, clock, page, tmp_path, quiz):
    clock.now += 1
    other = Tutor(tmp_path / "other.sqlite", clock)
    foreign = other.problem(other.start_mock(quiz).problems[0].id)
    assert foreign.id == page.id
    assert send(client, foreign.part("mean"), ["1", "2"], clock.now)["state"] == "refused"
    assert tutor.problem(page.id).part("mean").draft == ""


@pytest.mark.parametrize(
    "message",
    [
        [],
        {"answers": [{"slot": "1", "texts": [1], "at": 1}]},
        {"answers": [{"slot": "1", "texts": [], "at": float("nan")}]},
    ],
)
def test_a_malformed_message_is_refused(client, message):
    assert client.post("/outbox", json=message).status_code == 400
