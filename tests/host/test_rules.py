"""Times, tries and late credit, as the server keeps them and as `grade` and `totals` count them."""

import json

import pytest

from pencilml._quiz.schedule import GRACE_SECONDS
from support.commands import run
from support.hosting import EXAM, RIGHT, WEEK, at, copy_course, picture

LATE = at("2030-03-09T12:00")


def review(school, kind, *arguments):
    return [item for item in school.grades(*arguments)["review"] if item["kind"] == kind]


@pytest.mark.parametrize("feedback", ["instant", "after-close"])
def test_late_credit_takes_only_from_the_improvement(hosted, feedback):
    school = hosted(WEEK + f'late = "75%"\nfeedback = "{feedback}"')
    student = school.student()
    gives = student.checks if feedback == "instant" else student.saves
    gives("1a", "0.45")
    gives("1b", "2/3", "0.9")
    on_time = school.scores()["1b"]
    assert 0 < on_time < 3
    school.now = LATE
    student.saves("1a", "0.9")
    gives("1b", *RIGHT["1b"])
    gives("1c", "w1")
    expected = {"1a": 2, "1b": on_time + 0.75 * (3 - on_time), "1c": 0.75, "2": 0}
    assert school.scores() == expected
    totals = json.loads(run("totals --json", school.course).stdout)
    assert totals["students"][0]["total"] == pytest.approx(10 * sum(expected.values()), abs=0.01)
    assert "Lateness cost 0.25" in (school.out / "instructor/feedback/a1.md").read_text("utf-8")
    assert school.grades()["review"][0]["kind"] == "pending"
    student.saves("1a", "0.45")
    school.staff().gives("a1", due="2030-03-10T08:00")
    assert school.grades().scores[0] == 6


def test_marks_by_hand_get_late_credit_too(hosted):
    school = hosted(WEEK + 'late = "50%"')
    early, late = school.student(), school.student("b2")
    early.saves("2", "It weights them.")
    school.now = LATE
    assert "by the due time" in early.saves("2", "A better text.")["note"]
    early.sends_photo(picture(), status=409)
    late.sends_photo(picture())
    (school.home / "marks.csv").write_text("id,2\na1,4\nb2,4")
    assert school.grades("--marks", school.home / "marks.csv").scores == [4, 2, None]


def test_an_answer_that_was_saved_in_time_is_not_made_late_by_checking_it(hosted):
    school = hosted(WEEK + "late = 0.5")
    student = school.student()
    student.saves("1a", "0.45")
    school.now = LATE
    assert "2 of 2 marks" in student.checks("1a", "0.45")


def test_without_late_credit_a_late_answer_counts_and_is_flagged(hosted):
    school = hosted()
    school.now = LATE
    school.student().checks("1a", "0.45")
    assert [(item["student"], item["label"]) for item in review(school, "late")] == [("a1", "1a")]
    assert school.scores()["1a"] == 2


def test_grading_counts_the_tries_that_the_quiz_file_allows(hosted):
    school = hosted(WEEK + "tries = 2")
    student = school.student()
    student.checks("1a", "0.3")
    student.checks("1a", "0.45")
    quiz = school.home / "quiz.toml"
    quiz.write_text(quiz.read_text().replace("tries = 2", "tries = 1"))
    assert [c["after"]["score"] for c in school.grades("--dry-run")["changes"]] == [0]
    assert "2 of 10" in student.opens()
    school.grades()
    assert "0 of 10" in student.opens()
    school.staff().gives("a1", tries="1")
    assert "2 of 10" in student.opens()


def test_the_time_is_the_earlier_of_limit_and_close_and_extra_time_moves_both(hosted):
    school = hosted(EXAM + "minutes = 60")
    first, second, staff = school.student(), school.student("b2"), school.staff()
    first.does("start")
    assert first.clock()["until"] == at("2030-03-01T10:30")
    school.now = at("2030-03-01T10:20")
    first.does("start")
    assert "closes before the full time" in second.opens()
    second.does("start")
    assert [s.clock()["until"] for s in (first, second)] == [school.now + 600, school.now + 2400]
    staff.gives("a1", minutes="15")
    staff.gives("b2", "extra-time", percent="50%")
    assert first.clock()["until"] == at("2030-03-01T10:45")
    assert second.clock()["until"] == at("2030-03-01T11:30")
    staff.gives("c3", "extra-time", percent="10")
    assert "66 minutes" in school.student("c3").does("start")
    school.now = at("2030-03-01T11:29")
    assert second.saves("1a", "0.45")["state"] == "saved"
    assert "Worked solution" not in first.opens()
    school.now += 60
    assert "Worked solution" in first.opens()
    assert review(school, "late") == []


def test_the_servers_clock_decides_with_a_grace_for_what_was_typed_in_time(hosted):
    school = hosted(EXAM)
    student, end = school.student(), at("2030-03-01T11:00")
    assert student.saves("1b", "2/3", "1/3", typed=end + 9999)["state"] == "saved"
    school.now = end + GRACE_SECONDS - 1
    assert "Worked solution" not in student.opens()
    assert student.saves("1a", "0.45", typed=end - 1)["state"] == "saved"
    assert student.saves("1c", "w1", typed=end + 1)["state"] == "refused"
    school.now += 2
    for _ in range(2):
        assert "staff can see it" in student.saves("1c", "w1", typed=end - 1)["note"]
    assert school.scores() == {"1a": 2, "1b": 3, "1c": 0, "2": 0}
    assert [item["label"] for item in review(school, "too-late")] == ["1c"]


def test_requests_may_come_out_of_order_but_no_tab_answers_after_the_solutions(hosted):
    school = hosted(EXAM)
    school.staff().releases()
    tab, other = school.student(), school.student()
    before = school.now
    tab.saves("1a", "0.45", typed=before + 2)
    assert other.saves("1a", "0.1", typed=before + 1)["texts"] == ["0.45"]
    school.now += 10
    assert "Worked solution" not in tab.opens() + tab.does("hand-in")
    assert other.saves("1c", "w1", typed=before + 3)["state"] == "saved"
    assert "Worked solution" in tab.does("seal")
    assert other.saves("1b", "2/3", "1/3", typed=before + 3)["state"] == "refused"
    assert school.grades().scores[0] == 3
    assert "solutions had been shown" in review(school, "too-late")[0]["message"]


def test_a_deadline_has_the_offset_of_its_own_day_wherever_it_is_graded(hosted):
    school = hosted("due = 2030-04-05T23:59:00\nlate = 0")
    student = school.student()
    assert "23:59 CEST" in student.opens()
    school.now = at("2030-04-05T21:58+00:00")
    student.saves("1a", "0.45")
    school.now += 120
    student.saves("1c", "w1")
    assert school.grades().scores[0] == 2


@pytest.mark.parametrize(
    ("online", "closes"),
    [
        ("due = 2030-03-08", at("2030-03-08T23:59:59")),
        ('Closes = "2030-03-08 12:00"', at("2030-03-08T12:00")),
        ("closes = 2030-03-08T12:00:00Z", at("2030-03-08T13:00")),
        ("due = 2030-03-08\nlate = 0.5", None),
    ],
)
def test_when_a_quiz_closes(hosted, online, closes):
    assert hosted(online).student().clock()["until"] == closes


@pytest.mark.parametrize(
    ("online", "message"),
    [
        ("trys = 3", "tries"),
        ("tries = 0", "'tries' must be a whole number from 1"),
        ("tries = 101", "from 1 to 100"),
        ("minutes = 10081", "from 1 to 10,080"),
        ("minutes = 1.5", "'minutes' must be a whole"),
        ('due = "3/8/2030"', "the year first"),
        ("due = 23:59:00", "a date and a time"),
        ("late = 0.5", "needs a 'due'"),
        ("due = 2030-03-08\nlate = 50", "share that is kept"),
        ("due = 2030-03-08\ncloses = 2030-03-07", "'closes' is before 'due'"),
        ('feedback = "later"', "after-close"),
    ],
)
def test_a_faulty_rule_is_explained(built_course, tmp_path, online, message):
    copy_course(built_course, tmp_path, online)
    error = run("grade", tmp_path / "hw", status=1).stderr
    assert message in error
    assert "quiz.toml, line 15, 'online'" in error


def test_rows_of_a_file_are_flagged_when_their_timestamps_are_late(hosted, monkeypatch):
    school = hosted()
    monkeypatch.setattr("pencilml._storage.quiz.responses.now", lambda: "2030-03-20T12:00:00Z")
    file = school.home / "form.csv"

    def flagged(*stamps, heading="Timestamp"):
        rows = [f'"{stamp}",{id},0.45' for stamp, id in zip(stamps, ("a1", "b2"), strict=True)]
        file.write_text("\n".join([f"{heading},id,1a", *rows]))
        return [item["student"] for item in review(school, "late", file)]

    assert flagged("2030-03-08 23:58:00", "2030-03-09 00:01:00") == ["b2"]
    assert flagged("3/9/2030 12:01:00 AM", "3/8/2030 11:58:00 PM") == ["a1"]
    assert flagged("07.03.2030 10:00", "09.03.2030 10:00") == ["b2"]
    assert flagged("2030/03/08 6:30:00 PM GMT-5", "2030-03-08T22:30:00Z") == ["a1"]
    assert flagged("8 Mar 2030 23:00", "9 Mar 2030 0:10", heading="Date submitted") == ["b2"]
    assert flagged("47550.5", "47551.5") == ["b2"]
    assert flagged("last Friday", "2030-03-09 00:01:00") == [None, "b2"]
    school.staff().gives("b2", due="2030-03-09")
    assert [item["student"] for item in review(school, "late")] == [None]
    assert school.grades().scores == [2, 2, None]


def test_a_timestamp_that_may_be_late_is_flagged_as_such(hosted, monkeypatch):
    school = hosted()
    monkeypatch.setattr("pencilml._storage.quiz.responses.now", lambda: "2030-05-01T12:00:00Z")
    (file := school.home / "late.csv").write_text("id,Wann,1a\na1,4/3/2030 10:00,0.45")
    (item,) = review(school, "late", file, "--column", "time=Wann")
    assert "4 Mar 2030, 10:00 CET or Wed 3 Apr 2030, 10:00 CEST, which may be" in item["message"]
