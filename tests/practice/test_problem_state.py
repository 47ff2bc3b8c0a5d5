from pathlib import Path

import pytest

from pencilml import _catalogue
from pencilml._practice import NotFoundError, Tutor
from pencilml._practice.wording import COSTS
from pencilml._quiz.reading import Reading
from support.practice import keys, mistakes


@pytest.fixture
def problem(tutor):
    return tutor.next_problem(tutor.start(["bayes-rule"], seed=1).id)


def send(tutor, problem, *answers):
    for typed in answers:
        part = tutor.problem(problem.id).current
        problem = tutor.answer(problem.id, part.id, typed, part.step)
    return problem


def test_a_wrong_answer_brings_its_mistake_then_the_hint_then_the_solution(tutor, problem):
    wrong = mistakes(tutor, problem.id)["evidence"][0]
    part = send(tutor, problem, wrong.answer).parts[0]
    assert (part.attempts[0].mistake, part.attempts[0].feedback) == (wrong.id, wrong.feedback)
    assert (part.state, part.tries_left, part.hint, part.solution) == ("open", 2, None, None)
    part = send(tutor, problem, "17").parts[0]
    assert part.hint
    assert part.solution is None
    part, following, *_ = send(tutor, problem, "18").parts
    assert (part.state, part.score, following.state) == ("revealed", 0, "open")
    assert part.solution.answer


def test_unreadable_blank_and_short_answers_cost_nothing(tutor):
    problem = next(
        problem
        for seed in range(30)
        for problem in [tutor.next_problem(tutor.start(["bayes-rule"], seed=seed).id)]
        if 0.1 < (key := value(tutor, problem)) < 0.3 and abs(round(key, 2) - key) > 0.0035
    )
    short = f"{value(tutor, problem):.2f}"
    part = send(tutor, problem, "no idea", " ", short, "9" * 5000, "\ud800").parts[0]
    assert [attempt.free for attempt in part.attempts] == [True] * 4
    assert part.tries_left == 3
    part = send(tutor, problem, keys(tutor, problem.id)["evidence"]).parts[0]
    assert part.score == part.marks
    assert tutor.progress().mistakes == ()


def value(tutor, problem):
    return tutor._state(problem.id).key("evidence").values[0]


def test_help_lowers_the_score(tutor, problem):
    right = keys(tutor, problem.id)
    tutor.hint(problem.id, "evidence")
    first, second, *_ = send(tutor, problem, right["evidence"], "7 7 7", right["posteriors"]).parts
    assert (first.score / first.marks, second.score / second.marks) == (0.75, 0.5)


def test_a_choice_ends_when_only_one_option_is_left(tutor, problem):
    right = keys(tutor, problem.id)
    part = send(tutor, problem, right["evidence"], right["posteriors"]).current
    others = [label for label in part.options if label != right["decision"]]
    assert part.tries_left == len(others)
    part = send(tutor, problem, *others).part("decision")
    assert (part.state, part.score) == ("revealed", 0)


@pytest.mark.parametrize("steps", ["", "hint", "17", "hint 17", "17 18", "17 34/2 17.0"])
def test_a_part_earns_what_was_announced(tutor, problem, steps):
    for step in steps.split():
        before = problem.current
        if step == "hint":
            problem = tutor.hint(problem.id, "evidence")
            announced = before.stakes.after_hint
        else:
            problem = send(tutor, problem, step)
            is_repeat = problem.current.attempts[-1].is_repeat
            assert is_repeat == (step in ("34/2", "17.0"))
            announced = before.stakes.now if is_repeat else before.stakes.after_wrong_try
        assert problem.current.stakes.now == announced
    part = send(tutor, problem, keys(tutor, problem.id)["evidence"]).parts[0]
    assert part.score == problem.current.stakes.now
    assert bool(part.why_score) == bool(steps)


def test_the_guide_states_the_same_rule():
    guide = Path(__file__).parents[2] / "docs/practice.md"
    assert COSTS in " ".join(guide.read_text("utf-8").split())


def test_a_later_part_may_rest_on_an_accepted_rounded_answer(tutor):
    problem = tutor.next_problem(tutor.start(["bayes-rule"], seed=1).id)
    exact = tutor._state(problem.id).key("posteriors").values[0]
    evidence = str(value(tutor, problem) / 1.009)
    posteriors = ", ".join(str(p * 1.009 * 1.009) for p in exact)
    assert tutor._state(problem.id).mark("posteriors", posteriors).status == "incorrect"
    assert send(tutor, problem, evidence, posteriors).parts[1].state == "solved"


def test_nothing_is_given_away_early(tutor, problem):
    tutor.hint(problem.id, "posteriors")
    tutor.reveal(problem.id, "posteriors")
    tutor.answer(problem.id, "posteriors", keys(tutor, problem.id)["posteriors"], 0)
    assert tutor.read_as(problem.id, "evidence", "1/4") == Reading("0.25")
    assert tutor.read_as(problem.id, "evidence", "1/").error
    assert tutor.read_as(problem.id, "evidence", "") == Reading()
    assert tutor.problem(problem.id) == problem
    assert all(part.hint is part.solution is None for part in problem.parts)


def test_a_repeated_submit_counts_once(tutor, problem):
    first = tutor.answer(problem.id, "evidence", "17", 0)
    assert tutor.answer(problem.id, "evidence", "17", 0) == first
    assert tutor.answer(problem.id, "evidence", "18", 0).parts[0].tries_left == 1
    assert tutor.reveal(problem.id, "evidence") == tutor.reveal(problem.id, "evidence")
    assert tutor.progress().parts == 1


def test_skipping_hides_the_solution_until_the_end_and_says_nothing_of_the_topic(tutor, problem):
    assert tutor.skip(problem.id, "evidence").parts[0].solution is None
    left = tutor.leave(problem.id)
    assert left.finished
    assert all(part.solution for part in left.parts)
    assert {topic.standing for topic in tutor.progress().topics} == {"new"}


def test_a_problem_outlives_the_process_and_its_family(tutor, problem, monkeypatch):
    right = keys(tutor, problem.id)
    before = send(tutor, problem, mistakes(tutor, problem.id)["evidence"][0].answer)
    remaining = {name: entry for name, entry in _catalogue._scan(()).items() if name == "pca"}
    monkeypatch.setattr(_catalogue, "_scan", lambda own: remaining)
    later = Tutor()
    (session,) = later.unfinished()
    assert later.next_problem(session.id) == before
    assert send(later, problem, "17", *right.values()).finished
    assert later.next_problem(session.id) is None
    assert (len(later.progress().mistakes), later.progress().to_retry) == (2, 0)


def test_unknown_ids(tutor, problem):
    for call in (
        lambda: tutor.problem(10**30),
        lambda: tutor.next_problem(99),
        lambda: tutor.answer(problem.id, "nothing", "1", 0),
        lambda: tutor.hint(problem.id, "nothing"),
    ):
        with pytest.raises(NotFoundError):
            call()
