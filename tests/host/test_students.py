"""What a student can do and see."""

import re
from io import BytesIO

from PIL import Image

from support.commands import run
from support.hosting import EXAM, RIGHT, SECRETS, WEEK, Person, at, links, picture


def test_a_link_stays_the_same_and_opens_many_times_until_it_is_revoked(hosted):
    school = hosted()
    first = links(school.course)
    assert list(first) == ["a1", "b2", "c3"]
    assert links(school.course) == first
    assert links(school.course, "--url", "https://example.edu/ml/")["a1"] == first["a1"].replace(
        "http://localhost", "https://example.edu/ml"
    )
    phone, laptop = Person(school, first["a1"]), Person(school, first["a1"] + ".")
    for told in ("Sample A", "Quiz", "Due Fri 8 Mar 2030, 23:59 CET"):
        assert told in phone.get("/")
    laptop.opens()
    laptop.saves("1a", "0.5")
    new = links(school.course, "--revoke", "A@example.edu")
    assert list(new) == ["a1"]
    assert links(school.course) == first | new != first
    phone.get("/quizzes", 401)
    phone.get(first["a1"], 404)
    assert "Read as 0.5" in Person(school, new["a1"]).opens()
    assert "nobody is called" in run("links --revoke x9", school.course, status=1).stderr
    assert "not the address" in run("links --url example.edu", school.course, status=2).stderr


def test_checks_cost_tries_unless_they_are_unreadable_or_repeated(hosted):
    school = hosted(WEEK + "tries = 2")
    student = school.student()
    assert student.saves("1a", "1/4")["note"] == "Read as 0.25"
    assert student.saves("1b", "2/3", "")["isFault"]
    for unreadable in ("0.4.5", ""):
        assert re.search("cost no try.* 2 tries left", student.checks("1a", unreadable))
    for _ in range(2):
        assert re.search("Incorrect.* 1 try left", student.checks("1a", "0.3"))
    assert "no tries left" in student.checks("1a", "0.31")
    assert "no tries left" in student.checks("1a", "0.45")
    assert student.saves("1a", "0.45")["state"] == "refused"
    student.saves("1b", "0.1", "0.9", typed=school.now + 1)
    assert re.search("another page.* 2 tries left", student.checks("1b", *RIGHT["1b"]))
    school.now += 2
    assert "Correct" in student.checks("1b", *RIGHT["1b"])
    assert "3 of 10 marks so far" in student.get("/")
    assert school.scores() == {"1a": 0, "1b": 3, "1c": 0, "2": 0}


def test_a_score_never_falls_and_an_unchecked_answer_counts_at_the_end(hosted):
    school = hosted()
    student = school.student()
    assert "averaged" in student.checks("1a", "0.5")
    assert "Follows from" in student.checks("1b", "0.6", "0.3")
    assert "Correct" in student.checks("1a", "0.45")
    assert "3 of 3 marks, kept from an earlier try" in student.opens()
    student.saves("1c", "w1")
    assert "5 of 10" in student.opens()
    assert "5 of 10" in student.get("/")
    student.does("hand-in")
    assert "6 of 10" in student.does("seal")
    assert school.grades().scores == [6, None, None]


def test_nothing_is_told_before_its_time(hosted):
    school = hosted(EXAM + "minutes = 30")
    run("grade", school.out, school.out / "instructor/keys.csv")
    school.now = at("2030-03-01T08:59")
    student = school.student()
    assert "prior" not in student.does("start")
    school.now += 120
    assert "prior" not in student.opens()
    assert "prior" in student.does("start")
    run("override", school.out, "a1", "1b", "3", "--reason", "It weights")
    right, wrong = student.saves("1c", "w1"), student.saves("1c", "w2")
    assert right.keys() == wrong.keys() == {"slot", "at", "state", "texts", "note", "isFault"}
    student.checks("1c", "w1", status=409)
    student.does("hand-in")
    for visit in (lambda: student.does("seal"), lambda: student.get("/"), student.opens):
        visit()
        for secret in (*SECRETS, "Correct", "Incorrect", "of 10"):
            assert secret not in student.html
    student.get("/quizzes/hw/practice/1/1", 409)
    student.does("regrade", 409, label="1a", text="Why?")
    school.now = at("2030-03-01T11:00")
    assert "Worked solution" in student.opens()
    assert "3 of 10" in student.get("/")
    assert "Names the weighting" not in student.opens()


def test_instant_verdicts_bring_no_solution_nor_what_staff_typed_in(hosted):
    school = hosted()
    student = school.student()
    (school.home / "typed.csv").write_text("id,1a\na1,9/20")
    school.grades(school.home / "typed.csv")
    said = student.checks("1b", "0.1", "0.9") + student.opens()
    assert [secret for secret in (*SECRETS, "Correct") if secret in said + student.html] == []


def test_the_preview_does_not_look_at_the_key(hosted):
    student = hosted(EXAM).student()
    for near, far in (("45", "46"), ("0,45", "0,46"), ("45%", "46%")):
        notes = (student.saves("1a", text)["note"] for text in (near, far))
        assert len({re.sub(r"\d", "", note) for note in notes}) == 1


def test_a_written_part_takes_text_and_photos(hosted):
    school = hosted()
    student = school.student()
    assert student.saves("2", "<b>It scales</b>\nthem.")["note"] == "Read as 3 words"
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "Camera maker"
    student.sends_photo(picture((2400, 60), exif=exif))
    student.sends_photo(picture(format="PNG"))
    student.opens()
    assert "<b>It scales" not in student.html
    first, second = re.findall(r'<img src="(/quizzes/hw/pictures/.+?)"', student.html)
    with student.client.get(first) as kept:
        assert Image.open(BytesIO(kept.data)).size == (50, 2000)
        assert b"Camera maker" not in kept.data
    school.student("b2").get(first, 404)
    student.script("photos/remove", data={"slot": student.slots["2"], "file": second[-28:]})
    student.get(second, 404)
    for broken in (b"%PDF-1.7", picture((300, 300))[:2000]):
        assert "not a whole JPEG" in student.sends_photo(broken, status=409)["refused"]
    assert "written part" in student.sends_photo(picture(), "1a", 409)["refused"]
    written = school.grades()["students"][0]["parts"][-1]
    assert written["status"] == "pending"
    assert written["answer"] == f"<b>It scales</b>\nthem.\n(photo {first[-28:-20]})"


def test_after_the_close_come_feedback_a_regrade_request_and_practice(hosted):
    school = hosted()
    student = school.student()
    student.checks("1a", "0.5")
    school.now = at("2030-03-11T09:00")
    assert "averaged" in student.opens()
    assert "no reply yet" in student.does("regrade", label="1a", text="I rounded.")
    assert "1 regrade request" in school.staff().get("/staff")
    assert "regrade-request" in [item["kind"] for item in school.grades()["review"]]
    practice = re.search(r'href="(.+?)">Practise', student.html)[1]
    first = student.get(practice)
    assert first == student.get(practice) != student.get(practice[:-1] + "2")
    assert "Incorrect" in student.post(practice, answer_evidence="0.123456")
    student.get("/quizzes/hw/practice/2/1", 404)
    assert school.scores()["1a"] == 0


def test_a_page_without_a_script_saves_checks_and_hands_in(hosted):
    school = hosted()
    student = school.student()
    a, c = student.slots["1a"], student.slots["1c"]

    def submit(**more):
        form = {f"seen-{a}": "0", f"seen-{c}": "0", f"answer-{a}": "0.45", **more}
        form["csrf_token"] = student.token
        return student.client.post("/quizzes/hw", data=form, follow_redirects=True).text

    assert "Correct" in submit(check=a)
    student.saves("1c", "w1")  # From another device, which this page must not undo.
    assert "You handed this in" in submit(**{"hand-in": ""})
    assert school.grades().scores[0] == 3


def test_a_course_keeps_its_paper_exam_closed_but_a_lone_quiz_is_open(hosted):
    school = hosted(None)
    student = school.student()
    assert "prior" not in student.does("start")
    (school.home / "typed.csv").write_text("id,1a\na1,9/20")
    school.grades(school.home / "typed.csv")
    assert "prior" not in school.start(school.out).student().opens()
    school.staff().releases()
    assert "2 of 10" in school.student().opens()
    assert "prior" not in school.student("b2").opens()
    run("grade --undo", school.out)
    assert "saved as you type" in school.start(school.out).student().opens()


def test_boxes_are_told_of_as_the_student_saw_them(hosted):
    school = hosted(EXAM)
    quiz = school.home / "quiz.toml"
    path = '[[problems]]\nfamily = "viterbi"\nlevel = "easy"\nparts = ["best_path"]\n'
    quiz.write_text(f'{quiz.read_text()}{path}notation = {{ s = "z" }}')
    run("build", quiz, "--out", school.out)
    whole, gappy = school.student(), school.student("b2")
    whole.saves("3a", "s1", "s2", "s1")
    gappy.saves("3a", "s1", "", "s2")
    gappy.saves("1b", "3 1/2", "")
    school.now = at("2030-03-01T12:00")
    review = " ".join(item["message"] for item in school.grades()["review"])
    sheets = [
        (school.out / f"instructor/feedback/{id}.md").read_text("utf-8") for id in ("a1", "b2")
    ]
    for told in (whole.opens(), sheets[0]):
        assert "z1 z2 z1" in told and "s1 s2" not in told
    for told in (gappy.opens(), sheets[1], review):
        for words in ("[3 1/2, blank]", "Fill in every box.", "z1 blank z2", "Choose every step."):
            assert words in told
