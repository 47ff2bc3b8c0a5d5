"""What staff can do, on the server's pages and with commands while it runs."""

import os
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest

from pencilml._host.announcing import announce
from pencilml._host.web.cores import on_one_core
from pencilml._tables import Student
from support.commands import run
from support.desk import Marker
from support.hosting import EXAM, WEEK, Person, at, links, picture


def test_staff_see_who_has_started_and_finished_and_what_a_student_sees(hosted):
    school = hosted(EXAM + "minutes = 30")
    staff = Person(school, links(school.course, "--staff", "Head tutor")["Head tutor"])
    for id in ("a1", "b2"):
        student = school.student(id)
        student.does("start")
        student.saves("1a", "9/20")
    student.does("hand-in")
    assert "1 started, 1 finished, 1 not started" in staff.get("/")
    assert "Sample B b2 finished" in staff.get("/staff/quizzes/hw?status=finished")
    assert "2/10" in staff.get("/staff/quizzes/hw?find=A@EXAMPLE")
    assert "Sample B" not in staff.html
    pages = {id: f"/staff/students/{school.account(id).number}/quizzes/hw" for id in ("a1", "c3")}
    assert "Read as 0.45" in staff.get(pages["a1"])
    assert "prior" not in staff.get(pages["c3"])
    assert "1 not started" in staff.get("/")
    assert "Sample A" in staff.get(pages["a1"].removesuffix("/quizzes/hw"))
    links(school.course, "--revoke", "head tutor")
    staff.get("/staff", 401)


def test_results_can_be_held_back_and_released(hosted):
    school = hosted(EXAM)
    student, staff = school.student(), school.staff()
    student.saves("1a", "0.45")
    assert "held back by Tutor" in staff.releases("hold")
    school.now = at("2030-03-02T09:00")
    assert "of 10" not in student.get("/") + student.opens()
    staff.releases()
    assert "2 of 10" in student.get("/")


def test_reopening_after_the_solutions_needs_a_second_word(hosted):
    school = hosted(EXAM)
    seen, unseen, staff = school.student(), school.student("b2"), school.staff()
    school.now = at("2030-03-02T09:00")
    seen.opens()
    staff.get(f"/staff/students/{school.account('b2').number}/quizzes/hw")
    assert "seen the solutions" in staff.gives("a1", status=409, closes="2030-03-03T09:00")
    assert "seen the solutions" in staff.gives("a1", "reopen", 409, minutes="10")
    assert seen.saves("1a", "0.45")["state"] == "refused"
    staff.gives("a1", "reopen", minutes="10", anyway="on")
    assert "how many minutes" in staff.gives("b2", "reopen", 409)
    assert "whole number" in staff.gives("b2", status=409, minutes="ten")
    staff.gives("b2", closes="2030-03-03T09:00")
    for student in (seen, unseen):
        assert "Worked solution" not in student.opens()
        assert student.saves("1a", "0.45")["state"] == "saved"
    assert "closes Sun 3 Mar 2030, 09:00 CET (by Tutor)" in run("history", school.out).stdout


def test_a_make_up_paper_stays_secret_although_the_results_are_out(hosted):
    school = hosted(EXAM)
    school.now = at("2030-03-02T09:00")
    run("build --makeup a1", school.home / "quiz.toml", "--out", school.out)
    assert "prior" not in school.student().opens()
    school.staff().gives("a1", "reopen", minutes="60")
    assert school.student().saves("1a", "0.45")["state"] == "saved"


def test_no_command_takes_back_the_online_answers(hosted):
    school = hosted()
    (file := school.home / "typed.csv").write_text("id,1c\nb2,w1")
    school.grades(file)
    student = school.student()
    student.checks("1a", "0.45")
    assert school.grades("--undo").scores == [2, None, None]
    assert "never taken back" in run("grade --undo", school.out, status=1).stderr
    assert "Online answers still count" in run("grade --replace", school.out, file).stderr
    student.checks("1c", "w1")
    assert school.grades().scores == [3, 1, None]
    run("grade", school.out, school.out / "instructor/keys.csv", status=1)


def test_the_server_follows_commands_and_serves_the_desk(hosted):
    school = hosted()
    student, staff = school.student(), school.staff()
    student.checks("1a", "0.45")
    student.sends_photo(picture())
    run("void", school.out, "1b")
    page = student.opens()
    assert "2 of 7" in page and "voided" in page and "replaced" not in page
    quiz = school.home / "quiz.toml"
    phrases = '[phrases]\nrounding = "Give six figures."'
    quiz.write_text(quiz.read_text().replace("points = 6", "points = 12") + phrases)
    (roster := school.home / "roster.csv").write_text("id,name\nd4,Sample D")
    run("build", quiz, "--roster", roster, "--out", school.out)
    assert "4 of 10" in student.opens() and "Give six figures." in student.html
    assert "Correct" in school.student("d4").checks("1a", "0.45")
    staff.get("/staff/quizzes/hw/desk/marks/next?problem=why&part=answer")
    assert "data:image/jpeg" in staff.html
    run("build --reissue fruit", quiz, "--out", school.out)
    assert "no longer on your paper" in student.saves("1c", "w1")["note"]
    assert student.opens().count("replaced this problem") == 1
    assert "replaced" not in school.student("b2").opens()
    run("drop", school.out, "a1")
    assert "no paper" in student.get("/quizzes/hw", 404)


def test_a_newcomer_gets_a_paper_while_it_runs(hosted):
    school = hosted()
    (school.home / "quiz.toml").unlink()
    known = school.student()
    for _ in range(2):
        new, old = school.host.admit(
            school.quiz, [Student("d4", "Sample D"), Student("A1", "Sample A")]
        )
    assert (new.id, old.id) == ("d4", "a1")
    for student in (known, school.student("d4")):
        assert "Correct" in student.checks("1a", "0.45")
    assert school.grades().scores == [2, None, None, 2]


def test_listeners_hear_of_each_change_to_a_released_grade_once(hosted):
    school, heard = hosted(WEEK), []

    def news(listener=heard.append):
        school.host.listeners[:] = [listener]
        heard.clear()
        announce(school.host)
        return [(change.student, change.grade and change.grade.score) for change in heard]

    student = school.student()
    student.saves("1c", "w1")
    assert news() == []
    student.checks("1a", "0.45")
    with pytest.raises(ZeroDivisionError):
        news(lambda change: 1 / 0)
    assert news() == [("a1", 2)]
    run("override", school.out, "a1", "2", "4", "--reason", "Good.")
    school.start()
    assert news() == []
    school.now = at("2030-03-11T09:00")
    assert news() == [("a1", 7)]
    assert heard[0].grade.is_finished
    run("void", school.out, "1c")
    assert news() == [("a1", 6)]
    run("drop", school.out, "a1")
    assert news() == [("a1", None)]
    assert news() == []


def test_typed_text_and_photos_are_marked_at_the_desk(hosted):
    school = hosted()
    student, staff = school.student(), school.staff()
    student.saves("2", "It scales them.")
    student.sends_photo(picture())
    marker = Marker(staff.client.application, "/staff/quizzes/hw/desk/", staff.client)
    screen = marker.presses("Mark 2")
    assert "It scales them." in screen.text and "data:image/jpeg" in screen.html
    student.saves("2", "It turns them.")
    assert marker.types("", score="1")["is_stale"]
    marker.opens(screen.url)
    marker.types("", score="1")
    assert school.grades()["students"][0]["parts"][-1]["score"] == 1


@pytest.mark.skipif(sys.platform != "linux", reason="Only there are threads kept to a core.")
def test_students_are_served_on_one_core_and_the_desk_on_any(hosted):
    school, every = hosted(), os.sched_getaffinity(0)

    def cores():
        site = on_one_core(lambda *_: os.sched_getaffinity(0), school.host)
        return [site({"PATH_INFO": path}, None) for path in ("/staff/quizzes/hw/desk/", "/quizzes")]

    with ThreadPoolExecutor(1) as thread:
        of_staff, of_students = thread.submit(cores).result()
    assert (of_staff, len(of_students)) == (every, 1)
    assert school.quiz.clerk.do(lambda _: os.sched_getaffinity(0)) == of_students


def test_accounts_follow_their_students_through_a_swap_of_ids(hosted):
    school = hosted()
    old, first, second = links(school.course), school.student(), school.student("b2")
    first.saves("1a", "0.123")
    school.staff().gives("a1", "extra-time", percent="50")
    for ids in ("a1 x", "b2 a1", "x b2"):
        run("rename", school.out, *ids.split())
    school.host.follow_renames()
    assert "0.123" in first.opens() and "0.123" not in second.opens()
    new = links(school.course)
    assert "0.123" in Person(school, new["b2"]).opens()
    assert [id for id in old if new[id] == old[id]] == ["c3"]
    Person(school).get(urlsplit(old["a1"]).path, 404)
    accounts = school.host.accounts.store.accounts("student")
    assert {own.id: own.extra_time for own in accounts} == {"a1": 0, "b2": 50, "c3": 0}


def test_an_account_stays_until_every_quiz_has_the_new_id(hosted):
    school = hosted()
    shutil.copytree(school.out, school.home / "hw2")
    school.course.write_text(school.course.read_text().replace('"hw"', '"hw", "hw2"'))
    old = links(school.course)["a1"]
    school.staff().gives("a1", "extra-time", percent="50")
    run("rename", school.out, "a1", "a9")
    between = links(school.course)
    assert between["a1"] == old
    run("rename", school.home / "hw2", "a1", "a9")
    assert links(school.course)["a9"] == between["a9"]
    assert school.account("a9").extra_time == 50
    Person(school).get(urlsplit(old).path, 404)


def test_mail_and_totals_know_who_can_still_answer(hosted):
    school = hosted("tries = 2")
    school.now = time.time() - 100
    done, working = school.student(), school.student("b2")
    for student in (done, working):
        student.checks("1a", "0.45")
    done.does("hand-in")
    school.grades()
    sent = run("send", school.out, "feedback", "--dry-run")
    assert "a@example.edu" in sent.stdout and "b@example.edu" not in sent.stdout
    assert "(b2) can still answer" in sent.stderr
    assert "2 can still answer" in run("totals", school.course).stderr
