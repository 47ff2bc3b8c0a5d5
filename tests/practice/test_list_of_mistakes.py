import sqlite3
from contextlib import closing

import pytest

from pencilml._practice import Tutor
from support.practice import keys, mistakes, work


@pytest.fixture(autouse=True)
def core_families_only():
    """These tests need `concepts` too."""


def choose_wrongly(tutor, count):
    """The first wrong option of each of the first questions. Returns what each was told."""
    problem = tutor.next_problem(tutor.start(["concepts"], seed=1).id)
    wrong = mistakes(tutor, problem.id)
    for part in problem.parts[:count]:
        tutor.answer(problem.id, part.id, wrong[part.id][0].answer, 0)
        tutor.skip(problem.id, part.id)
    return {wrong[part.id][0].feedback for part in problem.parts[:count]}


def listed(tutor):
    return {(m.feedback, m.times) for m in tutor.progress().mistakes if not m.mended}


def test_a_wrong_option_is_retried_on_its_own_question(tutor, monkeypatch):
    monkeypatch.setattr("pencilml._practice.choosing._DRAWS_FOR_A_MISTAKE", 2)
    told = choose_wrongly(tutor, 3)
    assert listed(tutor) == {(feedback, 1) for feedback in told}
    retry = tutor.next_problem(tutor.start_retry(seed=2).id)
    (part,) = retry.parts
    invited = mistakes(tutor, retry.id)[part.id]
    work(tutor, retry)
    still_told = told - {wrong.feedback for wrong in invited}
    assert len(still_told) == 2
    assert listed(tutor) == {(feedback, 1) for feedback in still_told}


def test_options_that_format_1_listed_by_letter_are_listed_by_question(tutor):
    told = choose_wrongly(tutor, 3)
    with closing(sqlite3.connect(tutor.path)) as db:
        db.executescript(
            """
            DROP INDEX open_problems;
            ALTER TABLE mistakes DROP COLUMN givens;
            DELETE FROM mistakes;
            INSERT INTO mistakes
            SELECT 'concepts', mistake, part, 'standard', 'Concepts', feedback, at, count(*), 0
            FROM events WHERE mistake IS NOT NULL GROUP BY mistake;
            PRAGMA user_version = 1;
            """
        )
        assert db.execute("SELECT max(times) FROM mistakes").fetchone()[0] > 1
    assert listed(Tutor(tutor.path)) == {(feedback, 1) for feedback in told}


def test_a_session_left_for_another_is_picked_up_again(tutor):
    left = tutor.next_problem(tutor.start(["bayes-rule"], seed=1).id)
    tutor.answer(left.id, "evidence", keys(tutor, left.id)["evidence"], 0)
    work(tutor, tutor.move_on(left.id))
    work(tutor, tutor.next_problem(tutor.start(["bayes-rule"], seed=2).id))
    (session,) = tutor.unfinished()
    assert tutor.next_problem(session.id).current.id == "posteriors"
