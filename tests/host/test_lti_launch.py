"""Registering a platform, and what a launch must pass."""

import re
import time
from html import unescape

import jwt

from pencilml._lti import launches
from support.commands import run
from support.hosting import Person
from support.platform import LINKING, LTI, ROLE, TEACHER, private_key

FRAMED = {"Sec-Fetch-Dest": "iframe"}


def test_a_newcomer_gets_a_paper_and_a_second_launch_leaves_it_working(connected):
    platform = connected()
    student = platform.launch()
    assert student.saves("1a", "0.123")["state"] == "saved"
    student.client.post("/lti/launch", data=platform.form(platform.log_in(student)))
    assert student.saves("1a", "0.124")["state"] == "saved"
    assert "0.124" in platform.launch({"name": "Renamed", "email": "a@example.edu"}).html
    assert [own["name"] for own in platform.school.grades()["students"]][3:] == ["Sample N"]
    student.get("/staff/lti", 403)


def test_each_check_refuses_a_launch(connected):
    platform, now = connected(), int(time.time())
    needed = ["deployment_id", "version", "message_type", "roles", "resource_link", "context"]
    absent = ["iss", "aud", "exp", "iat", "nonce", "sub", *(LTI + name for name in needed)]
    for changes in [
        *({name: None} for name in absent),
        {"iss": platform.url[:-1]},
        {"iss": platform.url + "/"},
        {"aud": "other"},
        {"aud": ["tool", "other"], "azp": "tool"},
        {"azp": "other"},
        {"exp": now - 90},
        {"iat": now + 90},
        {"nonce": "other"},
        {"sub": ""},
        {LTI + "deployment_id": "4"},
        {LTI + "version": "1.1"},
        {LTI + "message_type": "LtiSubmissionReviewRequest"},
        {LTI + "roles": "Learner"},
        {LTI + "resource_link": {"title": "No id"}},
    ]:
        person = platform.launch(changes, 403)
        assert "launch was refused" in person.page, changes
        person.get("/quizzes", 401)
    for signing in [
        {"key": private_key("other")},
        {"kid": "unknown"},
        {"key": "", "algorithm": "none"},
        {"key": "k" * 32, "algorithm": "HS256"},
    ]:
        assert "launch was refused" in platform.launch((), 403, **signing).page, signing
    platform.launch(TEACHER | {"iat": now + 30, "aud": ["tool"], "azp": "tool"})


def test_a_launch_works_once_and_only_in_the_browser_that_began_it(connected, monkeypatch):
    platform = connected()
    person, other = Person(platform.school), Person(platform.school)
    first, second, third = (platform.form(platform.log_in(person), TEACHER) for _ in range(3))
    platform.log_in(other)
    assert "blocks cookies" in other.client.post("/lti/launch", data=first).text
    cookies = list(person.client._cookies.values())
    assert person.client.post("/lti/launch", data=first).status_code == 303
    assert person.client.post("/lti/launch", data=second).status_code == 303
    again = Person(platform.school.start())
    for cookie in cookies:
        again.client.set_cookie(cookie.key, cookie.value, path=cookie.path)
    assert "used before" in again.client.post("/lti/launch", data=first).text
    assert "refused" in again.client.post("/lti/launch", data=third | {"id_token": "é"}).text
    monkeypatch.setattr(launches, "LOGIN_SECONDS", -1)
    assert "too old" in again.client.post("/lti/launch", data=third).text


def test_new_keys_are_fetched_but_not_at_every_request(connected):
    platform = connected()
    for _ in range(3):
        platform.launch(TEACHER, 403, kid="unknown")
    assert platform.requests == ["/mod/lti/certs.php"]
    for kid in ("future", "present"):
        platform.keys[kid] = "other"
        platform.school.now += 6
        platform.launch(TEACHER, key=private_key("other"), kid=kid)
    platform.school.now += 4000
    platform.upsets["certs.php"] = [(500, "", {})]
    assert "keys could not be read" in platform.launch(TEACHER, 502).page


def test_a_frame_leads_to_a_new_window_and_needs_no_cookie(connected):
    platform = connected()
    client = platform.school.start(url="https://example.edu/ml").site.test_client()
    asked = {"iss": platform.url, "login_hint": "7"}
    reply = client.post("/lti/login", data=asked, headers=FRAMED)
    assert "Set-Cookie" not in reply.headers
    assert "frame-ancestors *" in reply.headers["Content-Security-Policy"]
    url = re.search(r'href="https://example.edu/ml(\S+)" target="_blank"', reply.text)[1]
    terms = set(client.get(unescape(url)).headers["Set-Cookie"].split("; "))
    assert terms > {"Secure", "HttpOnly", "SameSite=None", "Partitioned", "Path=/ml/lti/launch"}
    asked["target_link_uri"] = "https://example.edu/ml/lti/choose"
    assert client.post("/lti/login", data=asked, headers=FRAMED).status_code == 303


def test_schools_that_share_an_issuer_are_told_apart(connected):
    platform = connected()
    platform.register(client="second")
    person = Person(platform.school)
    for asked in ({}, {"client_id": "third"}, {"iss": "other", "client_id": "tool"}):
        reply = person.client.post(
            "/lti/login", data={"iss": platform.url, "login_hint": 7} | asked
        )
        assert reply.status_code == 403
    for audience, refusal in (("tool", "refused"), ("second", "not connected")):
        form = platform.form(platform.log_in(person, "second"), {"aud": audience})
        assert refusal in person.client.post("/lti/launch", data=form).text


def test_only_roles_in_a_connected_course_count(connected):
    platform = connected()
    teacher = platform.launch(TEACHER)
    assistant = [ROLE + "membership#Instructor", ROLE + "membership/Instructor#TeachingAssistant"]
    tester = [
        ROLE + "membership#Learner",
        "http://purl.imsglobal.org/vocab/lti/system/person#TestUser",
    ]
    outsider = [ROLE + "institution/person#Instructor", ROLE + "system/person#Administrator"]
    for roles in (assistant, tester, outsider, []):
        platform.launch({LTI + "roles": roles}, 403).get("/staff", 401)
    platform.launch({LTI + "roles": [*outsider, ROLE + "membership#Learner"]}).get("/staff", 403)
    teacher.post("/staff/lti/courses/1", access="assistants")
    platform.launch({"sub": "ta", LTI + "roles": assistant}).get("/staff")
    elsewhere = {LTI + "context": {"id": "other"}}
    assert "--connect 2" in platform.launch(TEACHER | elsewhere, 403).page
    platform.launch(elsewhere, 403)
    assert "1 course not connected" in teacher.get("/staff")
    assert "Learning <b>" in teacher.post("/staff/lti/courses/1", access="none")
    platform.launch((), 403)


def test_a_deep_link_names_the_quiz_and_echoes_the_data(connected):
    platform = connected()
    settings = {
        "deep_link_return_url": f"{platform.url}/back?a=1",
        "accept_types": ["ltiResourceLink"],
        "data": "opaque",
    }
    asking = {LTI + "message_type": "LtiDeepLinkingRequest", LTI + "resource_link": None}
    asking[LINKING + "deep_linking_settings"] = settings
    teacher = platform.launch(TEACHER | asking)
    assert f'action="{platform.url}/back?a=1"' in teacher.html
    policy = teacher.reply.headers["Content-Security-Policy"]
    assert policy.endswith(f"form-action {platform.url}; frame-ancestors {platform.url}")
    tokens = re.findall(r'name="JWT" value="(.+?)"', teacher.html)
    quiz, course = (platform.verified(token, platform.url) for token in tokens)
    assert (quiz[LINKING + "data"], quiz[LTI + "deployment_id"]) == ("opaque", "3")
    [item], [whole] = quiz[LINKING + "content_items"], course[LINKING + "content_items"]
    assert (item["custom"], item["lineItem"]["scoreMaximum"]) == ({"quiz": "hw"}, 10)
    assert whole.keys().isdisjoint(["custom", "lineItem"])
    pem = run("lti --pem", platform.school.course).stdout
    assert jwt.decode(tokens[0], pem, ["RS256"], audience=platform.url) == quiz
    assert "Only staff" in platform.launch(asking, 403).page
    settings["deep_link_return_url"] = "javascript:alert(1)"
    assert "not at the registered" in platform.launch(TEACHER | asking, 403).page
    assert "are: hw." in platform.launch(TEACHER | {LTI + "custom": {"quiz": "x"}}, 403).page
    assert platform.launch({LTI + "custom": None}).reply.request.path == "/quizzes"


def test_a_registration_is_checked_and_can_be_taken_back(connected):
    platform = connected()
    course, plain = platform.school.course, "--client-id x --deployment 1"
    assert (
        "--deployment" in run("lti --client-id x --moodle", platform.url, course, status=2).stderr
    )
    for url in ("http://lms.example.edu", "lms.example.edu", "https://a@lms.example.edu"):
        assert "not a platform's" in run(f"lti {plain} --moodle {url}", course, status=1).stderr
    assert "no course 9" in run("lti --connect 9", course, status=1).stderr
    person = Person(platform.school)
    form = platform.form(platform.log_in(person))
    assert "No platform" in run("lti --remove 1", course).stdout
    assert person.client.post("/lti/launch", data=form).status_code == 403
