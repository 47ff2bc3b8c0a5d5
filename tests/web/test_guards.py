"""What the server refuses, and how it says so."""

import re
import socket
from urllib.request import ProxyHandler, build_opener

import pytest

from pencilml._serving import server
from pencilml._serving.guards import MOST_BYTES
from support.commands import run
from support.web import Page, serving


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("127.0.0.1:8642", 200),
        ("localhost:9000", 200),
        ("site.example", 400),
        ("localhost.site.example:8642", 400),
    ],
)
@pytest.mark.parametrize("path", ["/", "/answers.json"])
def test_host(client, path, host, status):
    assert client.get(path, headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    ("origin", "status"),
    [
        ("http://localhost", 303),
        ("http://localhost:3000", 403),
        ("https://site.example", 403),
        ("null", 403),
    ],
)
def test_origin(tutor, client, open_problem, origin, status):
    open_problem()
    assert client.post("/reset", headers={"Origin": origin}).status_code == status
    assert bool(tutor.unfinished()) == (status == 403)


def test_size(tutor, open_problem):
    page = open_problem()
    refusal = page.press("Check", {"answer-evidence": "1" * MOST_BYTES})
    assert (refusal.status, tutor.problem(page.id).current.step) == (413, 0)
    assert "far more text" in refusal.text
    assert "2,000 characters" in page.press("Check", {"answer-evidence": "1+" * 2000}).text


def test_pages_need_nothing_but_their_own_files(client, open_problem):
    for path in ("/", "/progress", open_problem().path, "/missing"):
        response = client.get(path)
        assert response.headers["Content-Security-Policy"].startswith("default-src 'self';")
        assert response.headers["Cache-Control"] == "no-store"
        for link in re.findall(r'(?:href|src)="([^"#]+)', response.text):
            with client.get(link) as linked:
                assert link.startswith("/")
                assert linked.status_code == 200


@pytest.mark.parametrize(
    ("path", "form", "status"),
    [
        ("/sessions", {}, 400),
        ("/sessions", {"mode": "mock", "target": "../quiz.toml"}, 400),
        ("/sessions", {"mode": "chosen", "target": "nothing"}, 409),
        ("/sessions", {"mode": "adaptive", "level": "absurd"}, 409),
        ("/sessions", {"mode": "retry"}, 409),
        (f"/sessions/{10**30}/continue", {}, 404),
        ("/problems/1/parts/nothing", {}, 404),
        ("/problems/1/parts/nothing", {"action": "hint"}, 404),
        ("/problems/1/parts/evidence/pasting", {}, 400),
        ("/progress", {}, 405),
    ],
)
def test_a_bad_request_gets_a_page_with_a_way_back(client, open_problem, path, form, status):
    open_problem()
    page = Page(client, client.post(path, data=form))
    assert page.status == status
    assert "Back to practice" in page.text


def test_a_damaged_history_is_reported_and_left_alone(tutor, client, open_problem):
    page, reset = open_problem(), Page.at(client, "/reset")
    tutor.path.write_bytes(damaged := b"not a history" * 100)
    for refusal in (
        Page.at(client, "/"),
        page.press("Check", {"answer-evidence": "1"}),
        reset.press("Forget everything"),
    ):
        assert f"{tutor.path} is damaged" in refusal.text
    assert "is damaged" in run("serve --port 0 --history", tutor.path, status=1).stderr
    assert tutor.path.read_bytes() == damaged


def test_it_listens_on_loopback_and_explains_a_busy_port():
    with server.listen(0) as taken:
        host, port = taken.getsockname()
        assert (taken.family, host) == (socket.AF_INET, "127.0.0.1")
        message = run("serve --port", port, status=1).stderr
    assert f"cannot use port {port}" in message
    assert "--port N" in message


def test_the_command_serves_the_pages_and_its_quizzes(tutor, quiz):
    with serving(tutor.path, "--quiz", quiz) as address:
        browser = build_opener(ProxyHandler({}))
        with browser.open(f"{address}sessions", b"mode=mock&target=own-1") as page:
            assert "Problem 1 of 2" in page.read().decode()


def test_a_script_has_its_type_whatever_the_system_says(client, monkeypatch):
    monkeypatch.setattr("mimetypes.guess_type", lambda name: ("text/plain", None))
    for script in ("/static/app.js", "/form/boxes.js"):
        assert client.get(script).mimetype == "text/javascript"
