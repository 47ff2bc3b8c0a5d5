"""A mock exam loses no answer."""

import pytest
from selenium.webdriver import Keys

from support.own import OWN

PASS_TIME = "const now = Date.now; Date.now = () => now() + 1000 * arguments[0];"
EXAM_SECONDS = 20 * 60


@pytest.fixture
def problem(student, site):
    """The first, which the student has open."""
    problem = site.tutor.start_mock(site.quiz, seed=1).problems[0].id
    student.opens(site.url(f"problems/{problem}"))
    return problem


def drafts(site, problem):
    return [part.draft for part in site.tutor.problem(problem).parts]


def test_an_answer_outlives_a_reload_and_is_sent_from_any_page(student, site, problem):
    site.close()
    student.types("0.45")
    student.sees("Not saved yet. It is kept in this browser.")
    student.browser.refresh()
    site.start()
    assert drafts(site, problem)[0] == ""
    student.opens(site.url("sessions/1"))
    student.sees("a 0.45 b blank")


def test_time_runs_out_while_the_server_is_down(student, site, problem):
    site.close()
    student.types("0.45", Keys.ENTER, "2/3", Keys.ENTER, "1/3")
    student.run(PASS_TIME, EXAM_SECONDS)
    student.sees("Time is up.")
    student.types("9")
    site.seconds_ahead = EXAM_SECONDS
    assert site.tutor.session(1).finished
    site.start()
    student.sees("The time ran out")
    evidence, posteriors, _ = site.tutor.problem(problem).parts
    assert (evidence.score, posteriors.score) == (evidence.marks, posteriors.marks)


def test_an_answer_typed_in_the_last_second_counts(student, site, problem):
    site.may_answer.clear()
    student.types("0.45")
    site.seconds_ahead = EXAM_SECONDS
    student.run(PASS_TIME, EXAM_SECONDS)
    site.may_answer.set()
    student.sees("The time ran out")
    assert site.tutor.problem(problem).parts[0].attempts[0].status == "correct"


def test_an_answer_typed_after_the_hand_in_is_shown_as_not_saved(student, site, problem):
    site.seconds_ahead = -5
    site.tutor.hand_in(1)
    student.types("7")
    student.sees("Not saved 1a: 7 The exam was over when this was typed.")
    student.clicks("Dismiss")
    student.browser.refresh()
    assert "Not saved" not in student.text
    assert drafts(site, problem)[0] == ""


def test_two_tabs_keep_to_the_newest_answers(student, site, problem):
    student.types("1", Keys.ENTER, "2", Keys.ENTER, "3")
    student.sees("Saved. Read as [2, 3]")
    with student.another_tab():
        student.opens(site.url(f"problems/{problem}"))
        student.types("0", Keys.ENTER, Keys.END, "0")
        student.waits_for(lambda: "Saved. Read as [20, 3]" in student.text)
    assert student.boxes == ["10", "20", "3"]
    student.types("0")
    student.clicks("Save and go on")
    student.sees("Problem 2 of 2")
    assert drafts(site, problem) == ["10", "[20, 30]", ""]


def test_an_unsent_answer_does_not_undo_a_later_one_from_the_terminal(student, site, problem):
    site.close()
    student.types("1")
    student.sees("Not saved yet")
    site.tutor.save(problem, "evidence", "2")
    site.start()
    student.run("dispatchEvent(new Event('online'))")
    student.sees("Saved. Read as 2")
    assert student.boxes[0] == drafts(site, problem)[0] == "2"


def test_a_browser_that_stores_nothing_says_so(student, site, problem):
    student.run("Storage.prototype.setItem = () => { throw new Error('full') }")
    site.close()
    student.types("1")
    student.sees("Not saved yet. Keep this page open.")
    site.start()
    student.run("dispatchEvent(new Event('online'))")
    student.sees("Saved. Read as 1")


def test_down_scrolls_and_a_choice_can_be_cleared(student, site, problem):
    student.run("document.querySelector('[type=radio]').focus()")
    student.types(Keys.SPACE)
    student.sees("Saved. Read as w1")
    top = student.run("return scrollY")
    student.types(Keys.UP, Keys.UP, Keys.DOWN)
    assert (student.boxes[-1], student.run("return scrollY")) == ("w1", top - 40)
    student.presses("Clear")
    student.waits_for(lambda: drafts(site, problem)[2] == "")
    assert "w1" not in student.boxes


def test_results_show_a_half_filled_vector_and_explain_half_marks(student, site, problem):
    student.types("0.42", Keys.ENTER, "3 1/2", Keys.ENTER, Keys.ENTER, Keys.SPACE)
    student.clicks("Review")
    student.sees("[3 1/2, blank] Fill in every box.")
    site.tutor.hand_in(1)
    student.opens(site.url(f"problems/{problem}"))
    student.sees("Cannot be read [3 1/2, blank] Fill in every box.")
    again = site.tutor.start_mock(site.quiz)
    site.tutor.save(again.problems[0].id, "evidence", "0.42")
    site.tutor.save(again.problems[0].id, "posteriors", "0.714, 0.357")
    site.tutor.hand_in(again.id)
    student.opens(site.url(f"problems/{again.problems[0].id}"))
    student.sees("the earlier error is no known mistake, so it earns 50% of the marks")


def test_a_mock_takes_a_mistake_off_the_list(student, site):
    tutor = site.tutor
    tutor.save(tutor.start_mock(site.quiz).problems[0].id, "evidence", "0.5")
    tutor.hand_in(1)
    student.opens(site.url("progress"))
    student.sees("You averaged the likelihoods")
    student.opens(site.url(f"problems/{tutor.start_mock(site.quiz).problems[0].id}"))
    student.types("0.45")
    student.sees("Saved.")
    tutor.hand_in(2)
    student.opens(site.url("progress"))
    assert "Mistakes to watch" not in student.text


def test_ticks_and_written_text_are_kept(student, site, tmp_path):
    (tmp_path / "own.toml").write_text(OWN, "utf-8")
    _, proof, variance, _ = site.tutor.start_mock(tmp_path / "own.toml", seed=1).problems
    student.opens(site.url(f"problems/{proof.id}"))
    student.types(Keys.ENTER, "It <b>curves", Keys.ENTER, "up.")
    student.sees("Saved. Read as 3 words")
    student.browser.refresh()
    assert student.boxes == ["\nIt <b>curves\nup."]
    student.opens(site.url(f"problems/{variance.id}"))
    student.types(Keys.SPACE, Keys.TAB, Keys.TAB, Keys.SPACE)
    student.sees("Saved. Read as A, C")
    student.browser.refresh()
    assert student.boxes == ["A", "C"]
    student.types(Keys.DELETE)
    student.waits_for(lambda: drafts(site, variance.id) == [""])
