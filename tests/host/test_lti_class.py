"""Who a platform's users are, its roster, and the grades that go back."""

import time

import pytest

from pencilml._lti import calls, roster, scores
from pencilml._lti.errands import Errands
from pencilml._lti.matching import FIELDS, Matcher
from pencilml._storage.lti import Identity, Member
from pencilml._tables import Student
from support.commands import run
from support.hosting import EXAM, RIGHT
from support.platform import GRADES, LTI, ROLE, TEACHER, Platform

CLASS = [
    Student("1", "Sample A", "a@example.edu"),
    Student("2", "Sample B", "family@example.edu"),
    Student("3", "Sample C", "family@example.edu"),
    Student("4", "Sample D", "", {"SIS User ID": "s4"}),
    Student("5", "Sample E", "noreply@example.edu"),
]


@pytest.mark.parametrize(
    ("email", "id", "trusted", "match", "candidates"),
    [
        ("A@example.edu", "", ["email"], "1", "1"),
        ("a@example.edu", "1", [], None, "1"),
        ("a@example.edu", "", ["id"], None, "1"),
        ("", "", FIELDS, None, ""),
        ("noreply@example.edu", "n/a", FIELDS, None, ""),
        ("family@example.edu", "", FIELDS, None, "23"),
        ("family@example.edu", "3", FIELDS, "3", "23"),
        ("a@example.edu", "3", FIELDS, None, "13"),
        ("", "s4", ["id"], "4", "4"),
        ("", "4", ["id"], None, "4"),
        ("", "001", ["id"], None, "1"),
    ],
)
def test_a_match_needs_a_trusted_field_that_is_one_students(email, id, trusted, match, candidates):
    member = Member(1, 1, identity := Identity("x", "Other", email, id, ""), None)
    matcher = Matcher(CLASS, [member])
    assert matcher.certain(identity, trusted) == match
    assert "".join(student.id for student in matcher.candidates(identity)) == candidates
    twin = Member(2, 1, identity._replace(sub="y"), None)
    holder = Member(2, 1, Identity("y", "", "", "", ""), match)
    for other in (twin, holder):
        assert Matcher(CLASS, [member, other]).certain(identity, trusted) is None


def test_staff_confirm_whoever_may_be_on_the_class_list(connected):
    platform = connected()
    platform.school.student().saves("1a", "0.123")
    claimed, namesake = {"email": "a@example.edu"}, {"sub": "m", "name": "B, Sample"}
    shared = platform.school.student("b2")
    form = platform.form(platform.log_in(shared), claimed)
    assert "must confirm" in shared.client.post("/lti/launch", data=form).text
    shared.get("/quizzes", 401)
    platform.launch(namesake, 403)
    teacher = platform.launch(TEACHER)
    assert "2 students to match" in teacher.get("/staff/lti")
    assert 'name="student-1" value="a1"' in teacher.html
    assert 'name="student-2" value=""' in teacher.html
    assert "no student" in teacher.post("/staff/lti/matches", 409, student_1="zz")
    assert "someone else" in teacher.post("/staff/lti/matches", 409, student_1="a1", student_2="a1")
    teacher.post("/staff/lti/matches", student_1=" a1", student_2="", new_2="on")
    assert "0.123" in platform.launch(claimed).html
    assert "0.123" not in platform.launch(claimed | {"sub": "copy"}).html
    platform.launch(namesake)
    platform.register("--trust", "id")
    platform.launch({"sub": "c", LTI + "lis": {"person_sourcedid": "c3"}})
    ids = [own["id"] for own in platform.school.grades()["students"]]
    assert ids == ["a1", "b2", "c3", "lms-2", "lms-4"]
    run("drop", platform.school.out, "lms-2")
    assert "no paper" in platform.launch(namesake, 404).page
    run("rename", platform.school.out, "a1", "a9")
    teacher.post("/staff/lti/matches", student_1="a1", was_1="a1")  # As the form holds them.
    platform.launch(claimed, 403)
    teacher.post("/staff/lti/matches", student_1="a9")
    assert "0.123" in platform.launch(claimed).html
    run("rename", platform.school.out, "a9", "a8")
    platform.school.host.follow_renames()
    assert "0.123" in platform.launch(claimed).html


def test_the_roster_is_read_page_by_page_and_whole_or_not_at_all(connected, monkeypatch):
    platform = connected()
    platform.register("--trust", "email")
    teacher, learner = platform.launch(TEACHER), {"roles": ["Learner"]}
    platform.members = [
        {"user_id": "t", "name": "Sample T"} | learner,
        {"user_id": "i", "name": "Sample I", "status": "Inactive"} | learner,
        {"user_id": "u", "name": "Sample U", "roles": ["Instructor"]},
        {"user_id": 1, "email": "a@example.edu"} | learner,
        {"user_id": "n", "name": "Sample N", "roles": [ROLE + "membership#Learner"]},
    ]

    def read():
        teacher.post("/staff/lti/courses/1/roster")
        platform.after()
        return teacher.get("/staff/lti")

    with Platform() as stranger:
        for link, told in [(stranger.url, "not at the registered"), ("/members", "repeat")]:
            page = {"members": [{"user_id": "x"} | learner]}
            platform.upsets["members"] = [(200, page, {"Link": f"<{link}>; rel=next"})]
            assert told in read()
        platform.upsets["members"] = [(302, "", {"Location": stranger.url})]
        assert "answered 302" in read()
        assert stranger.requests == []
    with monkeypatch.context() as patch:
        patch.setattr(roster, "MOST_PAGES", 2)
        assert "limit of 2 pages" in read()
    assert "had 2 students" in read()
    platform.launch()
    assert [own["name"] for own in platform.school.grades()["students"]][3:] == ["Sample N"]
    platform.members.pop()
    assert "sent no more grades: Sample N." in read()


def test_only_released_grades_are_sent_and_they_can_be_taken_back(connected):
    platform = connected(EXAM)
    student, teacher = platform.launch(), platform.launch(TEACHER)
    student.saves("1a", *RIGHT["1a"])
    student.saves("2", "It weights them.")
    assert platform.after() == []
    platform.upsets["scores"] = [(503, "", {})]
    assert platform.after(7200) == []
    teacher.releases("hold")
    platform.school.now += 60
    platform.errands.run_once()  # Before the host has announced the change.
    assert [score.get("scoreGiven") for score in platform.scores] == [None]
    teacher.releases()
    [score] = platform.after()
    assert (score["userId"], score["scoreGiven"], score["scoreMaximum"]) == ("n", 2, 10)
    assert (score["activityProgress"], score["gradingProgress"]) == ("Completed", "PendingManual")
    assert score["submission"]["submittedAt"].startswith("2030-03-01T08:30:00")
    assert score["https://canvas.instructure.com/lti/submission"]["new_submission"] is False
    run("override", platform.school.out, "lms-1", "2", "3", "--reason", "Nearly")
    [score] = platform.after()
    assert (score["scoreGiven"], score["gradingProgress"]) == (5, "FullyGraded")
    assert platform.after(60) == []
    teacher.releases("hold")
    assert "scoreGiven" not in platform.after()[0]


def test_the_queue_retries_what_may_pass_and_shows_what_failed(connected, monkeypatch):
    platform = connected()
    platform.launch().checks("1a", *RIGHT["1a"])
    passing = [403, 409, 429, 500]
    platform.upsets["token.php"] = [(400, {"error": "invalid_client"}, {})]
    platform.upsets["scores"] = [
        *((status, "", {}) for status in passing),
        (400, "Provided timestamp of x before last updated timestamp of y", {}),
        (422, "This course has concluded", {}),
    ]
    platform.after()
    assert "check the tool's public key" in platform.school.staff().get("/staff/lti")
    asked = len(platform.requests)
    platform.after(29)
    assert len(platform.requests) == asked
    school = platform.school.start()
    platform.errands, teacher = Errands(school.tool), school.staff()
    for _ in range(6):
        assert "1 waiting, 0 failed" in teacher.get("/staff/lti")
        assert platform.after(1000) == []
    assert platform.after(9000) == []
    assert "1 grade not sent" in teacher.get("/staff")
    assert "course has concluded" in teacher.get("/staff/lti")
    monkeypatch.setattr(scores, "MOST_TRIES", 1)
    platform.upsets["scores"] = [(500, "", {})]
    teacher.post("/staff/lti/activities/1")
    platform.after()
    assert "0 waiting, 1 failed" in teacher.get("/staff/lti")
    teacher.post("/staff/lti/activities/1")
    platform.tokens.clear()
    assert [score["scoreGiven"] for score in platform.after()] == [2]
    assert "1 sent, 0 waiting, 0 failed" in teacher.get("/staff/lti")
    with Platform() as stranger:
        platform.launch({GRADES: {"lineitem": f"{stranger.url}/item"}})
        platform.after()
        assert stranger.requests == []
    assert "not at the registered platform" in teacher.get("/staff/lti")
    assert "No activity" in teacher.post("/staff/lti/activities/2", forget="")
    platform.launch(TEACHER)
    assert [score["scoreGiven"] for score in platform.after(5)] == [2]


def test_a_slow_or_endless_answer_is_given_up(connected, monkeypatch):
    platform = connected()
    [registered] = platform.school.tool.store.platforms.all()
    monkeypatch.setattr(calls, "MOST_BYTES", 100)
    with pytest.raises(calls.PlatformError, match="past the limit"):
        calls.call(registered, registered.keys_url, {})
    monkeypatch.setattr(calls, "TIMEOUT_SECONDS", 0.02)
    platform.answer = lambda *_: time.sleep(5)
    with pytest.raises(calls.UnavailableError, match="timed out"):
        calls.call(registered, registered.keys_url, {})
