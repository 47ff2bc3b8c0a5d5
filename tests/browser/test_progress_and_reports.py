"""The progress page, and the pages that `grade` writes."""

import re

from support.practice import keys, mistakes
from support.terms import Term

LABEL_HEIGHTS = """
return [...document.querySelectorAll(".plot text")].map(text => text.getBoundingClientRect().height)
"""
POOLED = """title = "Quiz"
secret = "tests"
[[problems]]
family = "concepts"
[[problems]]
family = ["linear-machine", "logistic-regression"]
"""


def test_the_counts_are_of_what_was_worked(student, site):
    tutor, problem = site.tutor, site.lesson()
    tutor.answer(problem, "evidence", "no idea", 0)
    tutor.reveal(problem, "evidence")
    tutor.answer(problem, "posteriors", "7, 7", 0)
    exam = tutor.start_mock(site.quiz)
    tutor.save(exam.problems[0].id, "evidence", "0.45")
    tutor.hand_in(exam.id)
    tutor.leave(tutor.next_problem(tutor.start_diagnostic(["probability"]).id).id)
    student.opens(site.url("progress"))
    student.sees("You have worked 3 parts on 1 day, and finished 1 problem.")
    assert min(student.run(LABEL_HEIGHTS)) > 8


def test_every_wrong_option_is_a_mistake_of_its_own(student, site):
    problem = site.lesson("concepts")
    wrong = mistakes(site.tutor, problem)
    for part, key in keys(site.tutor, problem).items():
        for step, typed in enumerate([wrong[part][0].answer, wrong[part][1].answer, key]):
            site.tutor.answer(problem, part, typed, step)
    student.opens(site.url("progress"))
    student.clicks("6 more")
    student.sees("(12 to mend)")
    assert student.text.count("Concepts · once") == 12


def test_a_second_reset_leaves_the_backup_that_has_the_work(student, site):
    site.lesson()
    for _ in range(2):
        student.opens(site.url("reset"))
        student.clicks("Forget everything")
        student.sees("history.sqlite.backup-1. To restore it, stop PencilML, and copy that file")
    assert len(list(site.tutor.path.parent.glob("*.backup-*"))) == 1


def test_feedback_and_the_class_report_fit_a_phone(student, tmp_path):
    ids = [str(number) for number in range(4)]
    term = Term(tmp_path, POOLED, [[id, f"Sample {id}"] for id in ids])
    header = ["id", *(f"1{letter}" for letter in "abcdef"), "2a", "2b"]
    rows = [[id, *"AAAAAA", "1, 2, 3, 4, 5, 6, 7, 8, 9", "unreadable" * 9] for id in ids]
    term.grade(*rows, header=header, options=["--format", "html"])
    student.opens((term.instructor / "report.html").as_uri())
    student.sees("Commonest mistakes")
    assert re.search(r"2a \((linear-machine|logistic-regression)\) \d 100%", student.text)
    for id in ids:
        student.opens((term.instructor / f"feedback/{id}.html").as_uri())
        student.sees("unreadable")
