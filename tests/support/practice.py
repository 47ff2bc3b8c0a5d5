"""A simulated student, who practises through the tutor as a front end would."""

import random
import time

from pencilml._practice import Tutor

CORE = (
    "bayes-rule",
    "likelihood-ratio",
    "gaussian-boundary",
    "gaussian-mean-update",
    "hmm-paths",
    "pca",
)
DAY = 24 * 60 * 60


class Clock:
    def __init__(self, days_ago=0):
        self.now = time.time() - days_ago * DAY

    def __call__(self):
        return self.now


def keys(tutor, problem):
    """By part, a right answer to the problem with this id."""
    return {key.id: key.texts[0] for key in tutor._ladder(problem).issued.keys}


def mistakes(tutor, problem):
    """By part, the answers that named mistakes give, each with `id`, `answer` and `feedback`."""
    from pencilml import generate

    issued = tutor._ladder(problem).issued
    return generate(issued.family, level=issued.level, givens=issued.givens).wrong_answers


def work(tutor, problem, knows=lambda: True):
    """Finish a problem. What is not known gets a named mistake, or else is given up."""
    right, wrong = keys(tutor, problem.id), None
    while part := problem.current:
        if knows():
            problem = tutor.answer(problem.id, part.id, right[part.id], part.step)
            continue
        wrong = wrong or mistakes(tutor, problem.id)
        if part.step < len(wrong[part.id]):
            problem = tutor.answer(problem.id, part.id, wrong[part.id][part.step].answer, part.step)
        else:
            problem = tutor.reveal(problem.id, part.id)
    return problem


def fill_history(path, answers, days=7, names=CORE):
    """At least this many answers, over the last few days, from a student who improves."""
    clock, rng, given = Clock(days), random.Random(0), 0
    tutor, start = Tutor(path, clock), clock.now
    while given < answers:
        session = tutor.start(names, seed=given)
        for _ in range(10):
            clock.now = start + days * DAY * min(given / answers, 1)
            chance = 0.45 + 0.45 * given / answers
            problem = work(tutor, tutor.next_problem(session.id), lambda c=chance: rng.random() < c)
            given += sum(part.step for part in problem.parts)
    return Tutor(path)
