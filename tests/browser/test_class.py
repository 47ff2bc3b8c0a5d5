"""A class goes from links to totals, against `pencilml host` in a process of its own."""

import json
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from selenium.webdriver import Keys

from support.commands import run
from support.hosting import QUIZ, build_course, hosting, links, picture

WRONG_CLOCK = "const now = Date.now; Date.now = () => now() - 3 * 3600 * 1000;"


def set_offline(student, is_offline):
    limits = {"latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}
    student.browser.execute_cdp_cmd("Network.enable", {})
    conditions = {"offline": is_offline, **limits}
    student.browser.execute_cdp_cmd("Network.emulateNetworkConditions", conditions)


def field(student, selector):
    return student.browser.find_element("css selector", selector)


def test_from_links_to_totals_through_a_lost_connection_a_restart_and_a_deadline(
    student, tmp_path, request
):
    build_course(tmp_path)
    course, out = tmp_path / "course.toml", tmp_path / "hw"

    def close_in(seconds):
        closes = (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()
        (tmp_path / "quiz.toml").write_text(f"{QUIZ}[online]\ntries = 2\ncloses = {closes}")
        run("grade", out)

    def begin(id, name):
        student.opens(link[id])
        student.sees(name)
        student.clicks("Quiz")
        student.sees("Hand in…")

    close_in(3600)
    request.addfinalizer((servers := ExitStack()).close)
    request.addfinalizer(lambda: set_offline(student, False))
    server, address = servers.enter_context(hosting(course, "--port", 0))
    link = links(course) | links(course, "--staff", "Tutor")

    begin("b2", "Sample B")
    field(student, "input.line").send_keys("0.5", Keys.ENTER)
    student.sees("1 try left")
    student.clicks("Hand in…")
    student.sees("No answer that can be read: 1b, 1c, 2.")
    student.clicks("Hand in now")
    student.sees("You handed this in")

    begin("a1", "Sample A")
    field(student, "input.line").send_keys("9/20", Keys.ENTER)
    student.sees("2 of 2 marks")
    set_offline(student, True)
    student.types("2/3", Keys.ENTER, "1/3", Keys.ENTER)
    student.sees("Not saved yet: 1b.")
    set_offline(student, False)
    student.sees("Saved. Read as [0.666")

    server.kill()
    field(student, "textarea").send_keys("It weights them.")
    student.sees("Not saved yet: 2.")
    servers.enter_context(hosting(course, "--port", urlsplit(address).port))
    student.sees("Saved. Read as 3 words")
    (photo := tmp_path / "page.png").write_bytes(picture(format="PNG"))
    field(student, "[type=file]").send_keys(str(photo))
    student.sees("Remove")
    student.browser.back()
    student.browser.forward()
    student.waits_for(lambda: student.boxes == ["9/20", "2/3", "1/3", "It weights them."])

    student.run(WRONG_CLOCK)
    close_in(1.5)
    student.run("dispatchEvent(new Event('focus'))")
    student.sees("Time is up.")
    assert not field(student, "textarea").is_enabled()

    with student.another_tab():  # Under another name, so with cookies of its own.
        student.opens(link["Tutor"].replace("127.0.0.1", "localhost"))
        student.clicks("Class")
        student.waits_for(lambda: "Sample C c3 missed" in student.text)
        student.clicks("Sample A")
        student.waits_for(lambda: "Extra minutes" in student.text)
        field(student, "[name=minutes]").send_keys("5", Keys.ENTER)
        student.waits_for(lambda: "5 extra minutes" in student.text)
        student.clicks("Quiz")
        student.waits_for(lambda: "Release the results now" in student.text)
        student.clicks("Release the results now")
        student.waits_for(lambda: "released by Tutor" in student.text)
    student.run("dispatchEvent(new Event('focus'))")
    student.waits_for(field(student, "textarea").is_enabled)
    field(student, "[type=radio]").send_keys(Keys.SPACE)
    student.clicks("Hand in…")
    student.clicks("Hand in now")
    student.sees("See my marks")
    student.clicks("See my marks")
    student.sees("6 of 10 marks")
    student.sees("It weights the likelihoods.")

    (marks := tmp_path / "marks.csv").write_text("id,2\na1,3\nb2,0")
    run("grade", out, "--marks", marks)
    totals = json.loads(run("totals --json", course).stdout)["students"]
    assert [(own["id"], own["total"] or 0) for own in totals] == [("a1", 90), ("b2", 0), ("c3", 0)]
