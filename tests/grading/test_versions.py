"""Answers that were written for another sheet."""

import random
import subprocess
import sys

import pytest

import pencilml
from support import stores
from support.students import guessing, making
from support.terms import Term

QUIZ = 'secret = "tests"\n[[problems]]\nfamily = "bayes-rule"\n[[problems]]\nfamily = "pca"\n'
STUDENTS = [[f"s{number}", "Sample"] for number in range(20)]


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    return Term(tmp_path_factory.mktemp("versions"), QUIZ, STUDENTS)


def flagged(term, rows, header):
    graded = term.grade(*rows, header=header, options=["--dry-run"])
    return {i["student"]: i["message"] for i in graded["review"] if i["kind"] == "other-version"}


def test_swapped_rows_and_one_copied_problem(term):
    header, *rows = term.table("keys.csv")
    rows[0][0], rows[1][0] = rows[1][0], rows[0][0]
    rows[2] = [rows[3 if label[0] == "2" else 2][at] for at, label in enumerate(header)]
    found = flagged(term, rows, header)
    assert {who: told.split()[-1] for who, told in found.items()} == {
        "s0": "s1.",
        "s1": "s0.",
        "s2": "s3.",
    }


def test_mistakes_and_guesses_raise_no_alarm(term):
    rng, rows = random.Random(1), []
    for student, problems in stores.issued(term.out).items():
        rows.append([student])
        for issued in problems.values():
            problem = pencilml.generate(issued.family, givens=issued.givens)
            guesses = guessing(problem, rng, lambda: round(rng.random(), 2))
            erring = making(problem, rng.choice(problem.graph.family.mistakes))
            answers = rng.choice([guesses, guesses | erring])
            rows[-1] += [answers[key.id] for key in issued.keys]
    assert flagged(term, rows, term.table("keys.csv")[0]) == {}


def test_wrong_answers_are_graded_without_sympy(term):
    header, *rows = term.table("keys.csv")
    responses = term.write([header, [rows[0][0], *rows[1][1:]]])
    command = [sys.executable, "-X", "importtime", "-m", "pencilml", "grade", term.out, responses]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "pencilml.solvers.pca" in imports
    assert "sympy" not in imports


def test_sheets_printed_before_the_problems_were_moved(tmp_path):
    term = Term(tmp_path, QUIZ, STUDENTS[:1])
    header, row = term.table("keys.csv")
    term.quiz.write_text(
        QUIZ.replace("bayes-rule", "?").replace("pca", "bayes-rule").replace("?", "pca")
    )
    term.build(STUDENTS[:1])
    assert ("renumbered", "s0", None) in term.grade(row, header=header).review
