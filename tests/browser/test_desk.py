"""From a scanned PDF to final grades, by keyboard, in a narrow window, with things going wrong."""

import csv
import socket
import time
from pathlib import Path
from threading import Thread

import numpy as np
import pytest
from PIL import ImageDraw
from selenium.webdriver import Keys
from werkzeug.serving import make_server

from pencilml._desk.standalone import create_site
from support.building import build, write_quiz
from support.commands import run
from support.desk_in_browser import corrections, look, press
from support.practice import without_waiting_for_the_disk
from support.scanned import gradebook
from support.simulated_class import filled_page, right_answers
from support.simulated_scans import as_pdf, at_dpi, packaged_model

QUIZ = """[[problems]]
family = "bayes-rule"
givens = { priors = [0.4, 0.6], table = [[0.5, 0.5], [0.25, 0.75]], observed = 1 }
parts = ["evidence", "posteriors", "decision"]
points = [2, 3, 1]
room = 5
[[problems]]
id = "proof"
text = "Prove it."
room = 15
rubric = [{ points = 4, text = "Finds the Hessian" }, { points = 2, text = "Argues its sign" }]
"""
ROSTER = "id,name\n007,Sample A\n008,Sample B\n009,Sample C\n"


@pytest.fixture
def written(tmp_path, monkeypatch):
    """008 has the wrong tick, and the page of 009 has lost its corners."""
    monkeypatch.chdir(tmp_path)
    write_quiz(QUIZ)
    build("", roster=ROSTER)
    rng, pages, texts = np.random.default_rng(0), [], {}
    for student, page, boxes in right_answers("out"):
        if student == "008":
            boxes = [(*b[:4], "x" * (not b[4]) if b[2] == "tick" else b[4]) for b in boxes]
        texts |= {(student, label, entry): text for label, entry, _, _, text in boxes}
        image = at_dpi(filled_page("out", student, page, boxes, rng)[0], 200)
        for top in (0, image.height - 200) if student == "009" else ():
            ImageDraw.Draw(image).rectangle((0, top, image.width, top + 200), 255)
        pages.append(image)
    as_pdf(pages, "stack.pdf")
    run("scan out stack.pdf --model", packaged_model())
    return texts


class Connection:
    def __init__(self, site):
        self.site, self.is_down, self.waited_for = site, False, []

    def __call__(self, environ, start_response):
        if self.is_down:
            environ["werkzeug.socket"].shutdown(socket.SHUT_RDWR)
            raise ConnectionError
        if environ.get("HTTP_PURPOSE") != "prefetch":
            self.waited_for.append((environ["REQUEST_METHOD"], environ["PATH_INFO"].split("/")[1]))
        return self.site(environ, start_response)


@pytest.fixture
def desk(written):
    server = make_server("127.0.0.1", 0, connection := Connection(None), threaded=True)
    with gradebook() as book:
        connection.site, connection.link = create_site(
            book, f"http://127.0.0.1:{server.port}", "Tutor"
        )
    with without_waiting_for_the_disk():
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield connection
        server.shutdown()


def test_from_a_scanned_pdf_to_final_grades(student, desk, written):
    person, browser = student, student.browser

    def types(*keys, then=""):
        look(browser)
        time.sleep(0.26 * (keys[0] == Keys.ENTER))  # A new screen takes no Enter at once.
        press(browser, [key for text in keys for key in text])
        person.sees(then)
        return look(browser)

    person.opens(desk.link)
    types(Keys.ENTER, then="Whose page is this?")
    types("n", "sample a", Keys.TAB, "1", Keys.ENTER, then="2 scans of page 1")
    types("u", then="Whose page is this?")
    types("n", "sample c", Keys.TAB, "1", Keys.ENTER, then="Placed as page 1 of Sample C")
    types(Keys.ENTER, then="9 of 9 left")
    screen = types(Keys.ENTER, then="Confirm")
    while "/readings" in screen[0]:
        time.sleep(0.26)
        press(browser, [*corrections(*screen, written), Keys.ENTER])
        before, screen = screen, look(browser)
        assert screen[0] != before[0], person.text
    person.sees("0 of 9 left")

    first = types(Keys.ENTER, then="Finds the Hessian")[0]
    types("w", then="Close")
    types("w", "1")
    desk.is_down = True
    types("c", "Say why.", Keys.ENTER, then="The desk does not answer")
    desk.is_down = False
    types(Keys.ENTER, Keys.ENTER, then="2 of 3 left")
    assert "not answer" not in person.text
    browser.back()
    person.sees("Stored: 4/6, by Tutor")
    with person.another_tab():
        person.opens(first)
        look(browser)
        press(browser, ["2", Keys.ENTER])
        person.waits_for(lambda: "6/6" in person.text)
    types("0", Keys.ENTER, then="has changed since you opened it")
    types(Keys.ENTER, then="Stored: 6/6")
    types("n", then="2 of 3 left")
    types("0", Keys.ENTER, then="1 of 3 left")
    browser.refresh()
    types("u", then="Undone")
    desk.waited_for.clear()
    for left in (1, 0):
        types("12c", Keys.DOWN, Keys.ENTER, then=f"{left} of 3 left")
    assert ("POST", "marks") in desk.waited_for and ("GET", "marks") not in desk.waited_for

    types(Keys.ENTER, then="Nothing to review")
    types(Keys.ENTER, then="Not published")
    types(Keys.ENTER, then="Published 3 grades.")
    with Path("out/instructor/grades.csv").open(encoding="utf-8-sig") as file:
        grades = {row["id"]: (row["score"], row["pending"]) for row in csv.DictReader(file)}
    assert grades == {"007": ("12", ""), "008": ("11", ""), "009": ("12", "")}
    sheet = Path("out/instructor/feedback/008.html").read_text("utf-8")
    assert sheet.count("data:image/jpeg") == 4 and "Say why." in sheet
