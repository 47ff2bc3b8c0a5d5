"""Who gets in, and what the desk refuses."""

import re
import socket
import subprocess
import sys
from pathlib import Path
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest

from support.commands import run
from support.desk import Marker, open_desk
from support.scanned import add_page, gradebook


def every_route(site):
    for rule in site.url_map.iter_rules():
        if not rule.endpoint.endswith("static") and rule.endpoint != "enter":
            yield re.sub("<.*?>", "1", rule.rule), "POST" if "POST" in rule.methods else "GET"


def test_nothing_opens_without_a_link_or_after_it_is_revoked(instructor):
    assistant = instructor.assistant()
    assert assistant.screen.status == 200
    instructor.presses("Revoke")
    stranger = Marker(instructor.site, "/enter?key=guess")
    for marker in (stranger, assistant):
        for url, method in every_route(instructor.site):
            form = {"csrf_token": marker.token}
            assert marker.client.open(url, method=method, data=form).status_code == 401, url
    assert Marker(instructor.site, assistant.link).screen.status == 401


def test_no_change_is_made_without_the_pages_own_token(instructor):
    other = instructor.assistant()
    for url, method in every_route(instructor.site):
        for form in [{}, {"csrf_token": other.screen.token}] if method == "POST" else []:
            assert instructor.client.post(url, data=form).status_code == 403, url


def test_an_assistant_neither_publishes_nor_lets_others_in(instructor):
    assistant = instructor.assistant()
    for url in ("/grades", "/names", "/assistants", "/assistants/revoke"):
        assert "Only the instructor" in assistant.posts(url, {})["refused"]
    assert "has a link already" in instructor.presses("Make a link", name=" assistant")["refused"]


def test_links_are_stored_hashed_and_a_restart_replaces_only_the_instructors(instructor):
    assistant, restarted = instructor.assistant(), open_desk()
    stored = Path("out/instructor/quiz.sqlite").read_bytes()
    for marker, status in [(instructor, 401), (assistant, 200), (restarted, 200)]:
        assert marker.link.partition("key=")[2].encode() not in stored
        assert Marker(restarted.site, marker.link).screen.status == status
    instructor.client.application = restarted.site
    assert "next" in instructor.posts("/names", {"hidden": "yes"})


@pytest.mark.parametrize("value", ["", "1", "9" * 30, "../x"])
def test_nonsense_gets_a_refusal_and_no_traceback(instructor, value):
    with gradebook() as book:
        add_page(book, "007", {"1a": ["0.35"], "2": [""]})
    names = "papers scans after start at text box paper scan version request first page student "
    names += "items staff hidden label name id points score item"
    values = dict.fromkeys(names.split(), value)
    for problem, part in [
        ("bayes-rule", "evidence"),
        ("proof/1 & 2", "answer"),
        ("bayes-rule", ""),
    ]:
        for url, method in every_route(instructor.site):
            if (url, method) != ("/grades", "POST"):
                query = values | {"problem": problem, "part": part}
                form = values | {"csrf_token": instructor.screen.token}
                reply = instructor.client.open(url, method=method, query_string=query, data=form)
                assert reply.status_code < 500


def test_the_command_listens_on_loopback_and_logs_no_secret():
    command = [sys.executable, "-m", "pencilml", "desk", "out", "--port", "0", "--name", "Tutor"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as desk:
        try:
            link = re.search(r"http://127\.0\.0\.1:\d+/\S+", desk.stdout.readline())[0]
            with build_opener(ProxyHandler({}), HTTPCookieProcessor()).open(link) as page:
                assert b"Tutor" in page.read() and "key" not in page.url
        finally:
            desk.terminate()
        assert link.partition("key=")[2] not in "".join(desk.communicate())


def test_the_command_explains_what_it_cannot_do():
    assert "holds no built quiz" in run("desk nowhere --port 0", status=1).stderr
    assert "without a path" in run("desk out --url desk.example.edu", status=2).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port N" in run("desk out --port", taken.getsockname()[1], status=1).stderr


def test_a_wrong_address_has_a_way_back(instructor):
    assert instructor.opens("/nowhere").status == 404
    assert "What is left to do" in instructor.presses("Back to the desk").text
