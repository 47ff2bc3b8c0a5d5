"""Who can reach what, and what outlasts a failure."""

import http.client
import json
import logging
import re
import socket
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from threading import Event
from urllib.parse import urlsplit

from flask import url_for

from pencilml._host.web import limits
from pencilml._host.web.server import without_tokens
from pencilml._storage.quiz import Milestone
from support.commands import run
from support.hosting import Person, School, copy_course, hosting, links, picture

PUBLIC = {"sessions.front", "sessions.link", "sessions.sign_out"}
PUBLIC |= {"lti.keys", "lti.login", "lti.launch"}
VALUES = {"quiz": "hw", "name": "hw", "action": "extend", "file": "a.jpg", "token": "1"}


def routes(site):
    """Each method and address, with the role that it is for."""
    with site.test_request_context():
        for rule in site.url_map.iter_rules():
            if not rule.endpoint.endswith("static") and rule.endpoint not in PUBLIC:
                path = url_for(rule.endpoint, **{n: VALUES.get(n, 1) for n in rule.arguments})
                role = "staff" if path.startswith("/staff") else "student"
                yield from ((method, path, role) for method in rule.methods & {"GET", "POST"})


def dump(school):
    with closing(sqlite3.connect(school.out / "instructor/quiz.sqlite")) as db:
        return list(db.iterdump())


def test_every_route_in_every_role(hosted):
    school = hosted()
    people = {"student": school.student(), "staff": school.staff(), "nobody": Person(school)}
    people["revoked"] = school.student("b2")
    links(school.course, "--revoke", "b2")
    every, before = list(routes(school.site)), dump(school)
    some = {"/staff/quizzes/hw/desk/", "/quizzes/hw/outbox", "/staff/lti", "/staff/lti/matches"}
    assert some <= {path for _, path, _ in every}
    views = school.site.view_functions
    assert {name for name, view in views.items() if hasattr(view, "is_public")} == PUBLIC

    def status(person, method, path, token):
        return person.client.open(path, method=method, data={"csrf_token": token}).status_code

    for method, path, role in every:
        for name, person in people.items():
            if name != role:
                refusal = 401 if name in ("nobody", "revoked") else 403
                assert status(person, method, path, person.token) == refusal, (name, path)
        for token in ("", people["revoked"].token) if method == "POST" else ():
            assert status(people[role], method, path, token) in (400, 403), path
    assert dump(school) == before
    for method, path, role in every:
        person = people[role]
        assert status(person, method, path, person.token) not in (401, 403, 500), path


def test_a_student_cannot_touch_anothers_work(hosted):
    school = hosted()
    owner, other = school.student(), school.student("b2")
    owner.saves("1a", "0.123")
    before, other.slots = dump(school), owner.slots
    assert other.saves("1a", "0.9")["state"] == "refused"
    assert "0.123" not in str(other.saves("1a", "", typed=1))
    other.checks("1a", "0.9", status=409)
    other.sends_photo(picture(), status=409)
    other.post(
        "/quizzes/hw", 409, **{f"{field}-{owner.slots['1a']}": "9" for field in ("seen", "answer")}
    )
    assert "0.123" not in other.html
    assert dump(school) == before
    ours, theirs = (links(school.course)[id].rpartition("/")[2] for id in ("b2", "a1"))
    other.get(f"/link/{theirs.split('-')[0]}-{ours.split('-')[1]}", 404)


def test_a_second_sign_in_leaves_the_open_page_working_unless_it_is_anothers(hosted):
    school = hosted()
    student, link = school.student(), links(school.course)
    student.post("/sign-out")
    student.script("outbox", 401, json={"answers": []})
    student.client.get(link["a1"])
    assert student.saves("1a", "1")["state"] == "saved"
    student.client.get(link["b2"])
    student.script("outbox", 403, json={"answers": []})


def test_limits_go_by_the_student_and_not_by_the_rooms_address(hosted, monkeypatch):
    school = hosted()
    monkeypatch.setattr(limits.REQUESTS, "amount", 6)
    monkeypatch.setattr(limits.WRONG_LINKS, "amount", 2)
    hasty = school.student()
    assert [hasty.client.get("/quizzes").status_code for _ in range(5)] == [200] * 4 + [429]
    assert [hasty.client.get("/link/1").status_code for _ in range(3)] == [404, 404, 429]
    assert school.student("b2").saves("1a", "1")["state"] == "saved"


def test_what_is_malformed_is_refused(hosted):
    student = hosted().student()
    student.script("outbox", 400, json={"answers": [{"slot": 1}]})
    assert "20,000" in student.saves("2", "x" * 30_000)["note"]
    assert student.saves("1a", "\ud800\0")["isFault"]
    assert student.saves("1b", "1", "2", "3")["isFault"]
    student.opens()


def test_tokens_stay_out_of_logs_and_cookies_stay_with_the_course(hosted, caplog, monkeypatch):
    school = hosted().start(url="https://example.edu/ml")
    path = urlsplit(links(school.course)["a1"]).path.removeprefix("/ml")
    cookie = school.site.test_client().get(path).headers["Set-Cookie"]
    assert re.fullmatch(r"pencilml-\w+=\S+; Secure; HttpOnly; Path=/ml; SameSite=Lax", cookie)
    monkeypatch.setattr(school.host.accounts, "with_token", None)
    assert school.site.test_client().get(path).status_code == 500
    (logger := logging.getLogger("test")).addFilter(without_tokens)
    logger.error("Exception while serving %s", path)
    assert len(caplog.records) == 2
    assert path[-20:] not in caplog.text
    assert path[-20:].encode() not in (school.home / "course-host.sqlite").read_bytes()


def test_a_job_that_fails_takes_nothing_from_those_that_share_its_transaction(hosted):
    clerk, may_go = hosted().quiz.clerk, Event()

    def note(book, number):
        book.store.timeline.add(1, Milestone("seal", number))
        return 1 / (number % 2)

    with ThreadPoolExecutor(7) as pool:
        pool.submit(clerk.do, lambda book: may_go.wait(5))
        jobs = [pool.submit(clerk.do, note, number) for number in range(6)]
        time.sleep(0.02)
        may_go.set()
    assert [job.exception() is None for job in jobs] == [False, True] * 3
    assert sorted(m.time for m in clerk.do(lambda book: book.store.timeline.of(1))) == [1, 3, 5]


def test_nothing_is_shown_as_saved_unless_it_was_committed(hosted):
    school = hosted()
    student = school.student()
    school.quiz.clerk.do(lambda book: book.store._db.execute("PRAGMA busy_timeout = 0").close())
    sent = {"answers": [{"slot": student.slots["1a"], "texts": ["0.45"], "at": school.now}]}
    with closing(sqlite3.connect(school.out / "instructor/quiz.sqlite")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM quiz")
        student.script("outbox", 500, json=sent)
    assert "0.45" not in student.opens()
    assert student.script("outbox", json=sent)["answers"][0]["state"] == "saved"


def keep_saving(link, saved):
    """Until the server is gone. `saved` gets the last answer that was shown as saved."""
    url, headers = urlsplit(link), {"Content-Type": "application/json"}

    def ask(path, body=None):
        with closing(http.client.HTTPConnection(url.netloc, timeout=15)) as connection:
            connection.request("POST" if body else "GET", path, body, headers)
            response = connection.getresponse()
            return response, response.read().decode()

    headers["Cookie"] = ask(url.path)[0].headers["Set-Cookie"].partition(";")[0]
    page = ask("/quizzes/hw")[1]
    headers["X-CSRFToken"] = re.search('data-token="(.+?)"', page)[1]
    slot = re.search('data-slot="(.+?)"', page)[1]
    with suppress(OSError, http.client.HTTPException):
        for number in range(1, 290):
            message = {"answers": [{"slot": slot, "texts": [str(number)], "at": number}]}
            reply = json.loads(ask("/quizzes/hw/outbox", json.dumps(message))[1])
            saved[link] = int(reply["answers"][0]["texts"][0])
            time.sleep(0.03)


def test_saved_answers_are_in_a_backup_and_survive_a_kill(built_course, tmp_path):
    copy_course(built_course, tmp_path, "")
    course, saved = tmp_path / "course.toml", {}

    def wait_for(number):
        while len(saved) < 3 or min(saved.values()) < number:
            assert not any(student.done() for student in students)
            time.sleep(0.01)

    def stored(school):
        grades = school.grades()["students"]
        return [int(student["parts"][0]["answer"]) for student in grades]

    with ThreadPoolExecutor(3) as pool, hosting(course, "--port", 0) as (server, _):
        link = links(course)
        port = urlsplit(link["a1"]).port
        # More than waitress takes by default. Browsers open them ahead of need.
        idle = [socket.create_connection(("127.0.0.1", port)) for _ in range(120)]
        students = [pool.submit(keep_saving, own, saved) for own in link.values()]
        wait_for(3)
        for connection in idle:
            connection.close()
        run("backup", course, "--out", tmp_path / "copy")
        assert min(stored(School(tmp_path))) >= 3
        wait_for(max(saved.values()) + 1)
        server.kill()
    for kept, own in zip(stored(School(tmp_path)), link.values(), strict=True):
        assert kept - saved[own] in (0, 1)
    assert "there already" in run("backup", course, "--out", tmp_path / "copy", status=1).stderr
    with School(tmp_path / "copy") as restored:
        assert min(stored(restored)) >= 3
        assert "Saved. Read as" in Person(restored.start(), link["a1"]).opens()


def test_a_damaged_course_store_is_explained(built_course, tmp_path):
    copy_course(built_course, tmp_path, "")
    (tmp_path / "course-host.sqlite").write_text("not a database\n" * 9)
    assert "Restore it" in run("links", tmp_path / "course.toml", status=1).stderr
