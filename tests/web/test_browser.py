"""The real command, and a student at the keyboard of a phone-sized Chromium."""

import os

import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

from pencilml._practice import Tutor
from support.own import png
from support.practice import keys, mistakes
from support.programs import need
from support.web import as_fields, serving

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage"
)
PHONE = {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": False}
LABEL_HEIGHTS = """
return [...document.querySelectorAll(".plot text")].map(text => text.getBoundingClientRect().height)
"""
PASTE = """
const clipboardData = new DataTransfer();
clipboardData.setData("text", arguments[0]);
document.activeElement.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
"""


class Student:
    def __init__(self, browser):
        self.browser, self.run = browser, browser.execute_script

    @property
    def problem(self):
        return int(self.browser.current_url.rpartition("/")[2])

    def types(self, *keys):
        webdriver.ActionChains(self.browser, duration=0).send_keys(*keys).perform()

    def sees(self, text):
        script = "return document.readyState == 'complete' ? document.body.innerText : ''"
        wait = WebDriverWait(self.browser, 30, 0.03, [WebDriverException])
        wait.until(lambda _: text in " ".join(self.run(script).split()), f"no {text!r} on the page")
        assert self.run("return document.documentElement.scrollWidth") <= PHONE["width"]

    def tabs_to(self, caption):
        for _ in range(40):
            if self.run("return document.activeElement.innerText") == caption:
                return
            self.types(Keys.TAB)
        pytest.fail(f"the keyboard does not reach {caption!r}")

    def presses(self, caption):
        self.tabs_to(caption)
        self.types(Keys.ENTER)


@pytest.fixture
def student(tmp_path):
    options = webdriver.ChromeOptions()
    options.binary_location = need("chromium")
    service = webdriver.ChromeService(need("chromedriver"))
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    for flag in (*FLAGS.split(), *as_root, f"--user-data-dir={tmp_path / 'profile'}"):
        options.add_argument(flag)
    with webdriver.Chrome(options, service) as browser:
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", PHONE)
        yield Student(browser)


def test_a_whole_session(student, quiz, tmp_path):
    tutor = Tutor(tmp_path / "history.sqlite")
    tutor.next_problem(tutor.start(["bayes-rule"], seed=7).id)
    with serving(tutor.path, "--quiz", quiz) as address:
        student.browser.get(address)
        work_a_problem(student, tutor)
        student.browser.get(address)
        sit_an_exam(student, tutor)
        run_out_of_time(student, tutor, quiz, address)
        student.browser.get(f"{address}progress")
        student.sees("Parts worked in the last week")
        heights = student.run(LABEL_HEIGHTS)
        assert min(heights) > 8
        assert student.browser.get_log("browser") == []


def work_a_problem(student, tutor):
    student.presses("Continue: Bayes' rule from a table")
    student.sees("3 tries left")
    right = keys(tutor, student.problem)
    wrong = mistakes(tutor, student.problem)["evidence"][0]
    student.types("1/4")
    student.sees("Read as 0.25")
    student.types(Keys.BACKSPACE * 3, wrong.answer, Keys.ENTER)
    student.sees(wrong.feedback)
    student.types(Keys.BACKSPACE * len(wrong.answer), right["evidence"])
    student.presses("Hint")
    student.sees(tutor._state(student.problem).parts["evidence"].question.hint[:12])
    student.browser.refresh()
    student.types(Keys.ENTER)  # What was typed before the hint is still there.
    student.sees("✓ Correct")
    assert student.run("return document.fonts.ready.then(([font]) => font.status)") == "loaded"
    student.run(PASTE, right["posteriors"])
    student.sees("Read as [")
    student.types(Keys.ENTER)
    student.sees("Worked solution Part c")
    choices = list(tutor.problem(student.problem).current.options)
    student.types(Keys.SPACE)
    student.types(Keys.DOWN * choices.index(right["decision"]) + Keys.ENTER)
    student.sees("Worked solution Part d")
    student.types([*right.values()][-1], Keys.ENTER)
    student.sees("Next problem")
    assert {part.state for part in tutor.problem(student.problem).parts} == {"solved"}
    student.types(Keys.ENTER)
    student.sees("Problem 2")
    student.browser.back()
    student.sees("Next problem")


def sit_an_exam(student, tutor):
    student.presses("Start")
    student.sees("Problem 1 of 2")
    first = student.problem
    for part, key in keys(tutor, first).items():
        for box in as_fields(tutor, first, part, key):
            student.types(box, Keys.ENTER)
    student.sees("Saved. Read as [[")
    student.browser.refresh()
    student.sees("19:")
    student.presses("Review")
    student.sees("Check your answers")
    student.presses("Hand in and see my marks")
    student.sees("Results")
    assert tutor.problem(first).score == tutor.problem(first).max


def run_out_of_time(student, tutor, quiz, address):
    session = tutor.start_mock(quiz, minutes=1 / 60)
    student.browser.get(f"{address}problems/{session.problems[0].id}")
    student.sees("Results")


OWN_QUESTIONS = """
[[problems]]
id = "why"
text = "Why is it convex?"
answer = "Its Hessian is semidefinite."
image = "plot.png"
[[problems]]
id = "which"
text = "Which are convex?"
options = ["$x^2$", "$-x^2$", "$e^x$"]
correct = [1, 3]
shuffle = false
"""


def test_writing_and_ticking_in_a_mock_exam(student, tmp_path):
    (tmp_path / "own.toml").write_text(OWN_QUESTIONS)
    (tmp_path / "plot.png").write_bytes(png(400, 100))
    tutor = Tutor(tmp_path / "history.sqlite")
    first = tutor.start_mock(tmp_path / "own.toml").problems[0].id
    with serving(tutor.path) as address:
        student.browser.get(f"{address}problems/{first}")
        student.sees("not scored")
        student.types("It curves", Keys.ENTER, "<b>up</b>")
        student.sees("Saved. Read as 3 words")
        student.presses("Save and go on")
        student.sees("Select all that apply")
        student.types(Keys.SPACE, Keys.TAB, Keys.TAB, Keys.SPACE)
        student.sees("Saved. Read as A, C")
        student.browser.refresh()
        student.presses("Save and review")
        student.sees("Check your answers")
        student.presses("Hand in and see my marks")
        student.sees("1/1 marks")
        student.browser.get(f"{address}problems/{first}")
        student.sees("You wrote It curves <b>up</b>")
        student.sees("Its Hessian is semidefinite.")
        assert student.browser.get_log("browser") == []
