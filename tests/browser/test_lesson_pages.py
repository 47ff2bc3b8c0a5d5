"""Lessons, used as people use them."""

import pytest
from selenium.webdriver import Keys

from pencilml._practice.wording import COSTS
from support.practice import keys

CUT_OFF = """
const strips = [...document.querySelectorAll(".key, .key p")];
return document.fonts.ready.then(() => strips.map((each) => each.scrollWidth - each.clientWidth));
"""


@pytest.fixture
def problem(student, site):
    """The student has it open. Its first part is worth 2."""
    problem = site.lesson()
    student.opens(site.url(f"problems/{problem}"))
    return problem


def states(site, problem):
    return [part.state for part in site.tutor.problem(problem).parts]


def test_costs_are_shown_first_and_a_repeat_is_free(student, site, problem):
    student.sees("A right answer earns 2 marks now, 1.5 after the hint, and 1 after a wrong try.")
    assert COSTS in student.text
    student.types("17", Keys.ENTER)
    student.sees("earns 1 mark now, 0.5 after the hint, and 0.5 after a wrong try.")
    student.types(Keys.ENTER)
    student.sees("Tried already")
    assert "2 tries left" in student.text
    student.types(Keys.BACKSPACE * 2, keys(site.tutor, problem)["evidence"], Keys.ENTER)
    student.sees("1 wrong try cost 1 mark.")
    assert " 1/2 ✗ Incorrect" in student.text


def test_two_options_have_one_try(student, site):
    session = site.tutor.start(["bayes-rule"], level="easy", seed=1)
    problem = site.tutor.next_problem(session.id)
    while problem.current.id != "decision":
        problem = site.tutor.skip(problem.id, problem.current.id)
    (wrong,) = set(problem.current.options) - {keys(site.tutor, problem.id)["decision"]}
    student.opens(site.url(f"problems/{problem.id}"))
    student.sees("nothing after a wrong try. Check Hint Show solution Skip 1 try left")
    student.types(Keys.SPACE, Keys.RIGHT * list(problem.current.options).index(wrong), Keys.ENTER)
    student.sees("0/1 ✗ Incorrect")
    assert site.tutor.problem(problem.id).part("decision").state == "revealed"


def test_a_double_click_acts_once(student, site, problem):
    for caption, between in (("Hint", "earns 1.5 marks now"), ("Skip", "Skipped.")):
        assert not student.double_clicks(caption, between)
    assert states(site, problem) == ["skipped", "open", "waiting", "waiting"]


def test_a_problem_left_half_done_can_be_finished(student, site, problem):
    site.tutor.answer(problem, "evidence", keys(site.tutor, problem)["evidence"], 0)
    student.clicks("Another problem")
    student.sees("Problem 2")
    site.lesson("hmm-paths")
    student.opens(site.url())
    student.clicks("Bayes' rule from a table")
    student.sees("✓ Correct")
    assert (student.problem, states(site, problem)[1]) == (problem, "open")
    student.opens(site.url())
    student.clicks("Drop")
    student.waits_for(lambda: site.tutor.problem(problem).finished)


def test_an_unnamed_wrong_answer_comes_back(student, site, problem):
    site.tutor.answer(problem, "evidence", "0.987", 0)
    student.opens(site.url())
    student.clicks("Retry mistakes 1 to mend")
    student.sees("where you went wrong before")
    student.types(keys(site.tutor, student.problem)["evidence"], Keys.ENTER)
    student.sees("See the results")
    assert site.tutor.progress().to_retry == 0


def test_a_mixed_number_stays_in_its_box_and_outlives_a_lost_connection(student, site, problem):
    site.tutor.skip(problem, "evidence")
    student.browser.refresh()
    student.pastes("3 1/2")
    student.sees("Fill in every box.")
    student.types(Keys.ENTER, "3 1/2")
    site.close()
    student.types("0")
    student.sees("PencilML does not answer.")
    site.start()
    student.browser.refresh()
    assert student.boxes[:2] == ["3 1/2", "3 1/20"]


def test_a_long_answer_is_not_cut_off(student, site):
    problem = site.tutor.leave(site.lesson("linear-machine")).id
    student.opens(site.url(f"problems/{problem}"))
    student.sees("Worked solution")
    assert set(student.run(CUT_OFF)) == {0}
