"""Each start of the site takes seconds, so one student goes through all of it."""

import base64
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from selenium.webdriver import Keys

from pencilml._practice import Tutor
from pencilml._practice.wording import work_done
from support.commands import run
from support.own import png
from support.static_site import Visitor, need_runtime, web_space

PLACE = "~teacher/ml course"
QUIZ = """title = "Week one"
duration = 20
families = "families"
[[problems]]
family = "bayes-rule"
parts = ["evidence"]
givens = { priors = [0.4, 0.6], table = [["3/4", "1/4"], ["1/4", "3/4"]], observed = 1 }
[[problems]]
id = "picture"
text = "What does the picture show?"
image = "plot.png"
points = 1
[[problems]]
family = "own-loss"
"""
OLD_HISTORY = Path(__file__).parents[1] / "data/format-1/history.sql"
SHOWS_PROGRESS = """
const bar = document.querySelector("progress");
return bar.checkVisibility() && 0 < bar.position && bar.position < 1;
"""
SPOIL_THE_SNAPSHOT = """
const [root, done] = arguments;
indexedDB.open(`pencilml-prepared ${root}`).onsuccess = ({ target }) => {
  const store = target.result.transaction("prepared", "readwrite").objectStore("prepared");
  store.getAllKeys().onsuccess = ({ target }) =>
    store.put(new Uint8Array(64), target.result.find((key) => key !== "bytecode"));
  store.transaction.oncomplete = () => done();
};
"""
STORE_AS_AN_OLDER_SITE = """
const [root, bytes, done] = arguments;
indexedDB.open(`pencilml ${root}`).onsuccess = ({ target }) => {
  const transaction = target.result.transaction(["blocks", "notes"], "readwrite");
  const [file, blocks] = [Uint8Array.fromBase64(bytes), transaction.objectStore("blocks")];
  blocks.clear();
  for (let n = 0; n * 65536 < file.length; n++) {
    const key = ["history.sqlite", n];
    blocks.put([...key, file.slice(n * 65536, (n + 1) * 65536)], key);
  }
  transaction.objectStore("notes").put(1, "revision");
  transaction.oncomplete = () => done();
};
"""


@pytest.fixture(scope="module")
def space(tmp_path_factory):
    need_runtime()
    folder = tmp_path_factory.mktemp("course")
    with pytest.MonkeyPatch.context() as patch, web_space(folder / "www") as space:
        patch.chdir(folder)
        run("new own-loss")
        Path("plot.png").write_bytes(png(40, 30))
        space.folder, space.home = folder, f"{space.url}/{PLACE.replace(' ', '%20')}/"
        publish(space, QUIZ)
        yield space


def publish(space, quiz):
    (space.folder / "quiz.toml").write_text(quiz)
    run("site --quiz", space.folder / "quiz.toml", "--out", space.folder / "www" / PLACE)


def begins_the_mock(student, space):
    student.opens(space.home)
    student.waits_for(lambda: student.browser.execute_script(SHOWS_PROGRESS), "no progress shown")
    student.sees("Take a pencil.")
    student.presses("Start")
    student.sees("Nothing is marked until you hand in.")
    student.types("9/20")
    student.sees("Saved.")


def hands_in(student):
    for number in (2, 3):
        student.presses("Save and go on")
        student.sees(f"Problem {number} of 3")
    student.presses("Save and review")
    student.sees("hands itself in")
    student.presses("Hand in and see my marks")
    student.sees("Hand in anyway")
    student.presses("Hand in anyway")
    student.sees("What to do next")


def works_a_lesson(student):
    student.presses("Practise")
    student.sees("Start practising")
    student.presses("Start practising")
    student.sees("Check")
    student.presses("Show solution")
    student.sees("Worked solution")


def comes_back_to_a_new_problem(student, space):
    """Returns its page's text."""
    student.opens("about:blank")
    student.opens(space.home)
    student.sees("Welcome back.")
    assert student.is_prepared, "it did not start from the snapshot"
    student.run("document.querySelector('.rows [value=gaussian-boundary]').click()")
    student.sees("Check")
    return student.text


@pytest.mark.parametrize("name", ["firefox", "webkit"])
def test_the_main_path_by_keyboard_and_two_later_visits(name, browser_named, space):
    student = Visitor(browser_named(name))
    begins_the_mock(student, space)
    student.waits_until_all_is_kept()
    hands_in(student)
    works_a_lesson(student)
    space.is_up = False
    try:
        assert len({comes_back_to_a_new_problem(student, space) for _ in range(2)}) == 2
        student.presses("Progress")
        student.sees("Week one")
    finally:
        space.is_up = True
    student.opens("about:blank")


def test_a_term_with_the_site(browser_named, space, tmp_path):
    student = Visitor(browser := browser_named("chromium"))
    begins_the_mock(student, space)
    student.waits_until_all_is_kept()
    assert {path.split("/")[1] for path in space.asked} <= {"~teacher", "favicon.ico"}
    first_problem = browser.current_url

    space.is_up = False
    with student.another_tab():
        student.opens(first_problem)
        student.waits_for(lambda: student.boxes == ["9/20"])
        assert student.is_prepared, "it did not start from the snapshot"
        student.types(*[Keys.BACKSPACE] * 4, "0.45")
        student.waits_for(lambda: "Saved. Read as 0.45" in student.text)
    student.clicks("2")
    student.sees("What does the picture show?")
    browser.back()
    student.waits_for(lambda: student.boxes == ["0.45"])
    hands_in(student)
    works_a_lesson(student)
    student.presses("Practise")
    student.sees("Welcome back.")
    student.presses("Take the diagnostic")
    student.sees("Problem 1 of")
    space.is_up = True

    root = space.home.removeprefix(space.url)
    browser.execute_async_script(SPOIL_THE_SNAPSHOT, root)
    student.opens("about:blank")
    browser.execute_cdp_cmd(
        "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)}
    )
    student.opens(f"{space.home}#/history")
    student.sees("Move your history")
    assert not student.is_prepared
    student.presses("Download my history")
    student.waits_for((file := tmp_path / "pencilml-history.sqlite").is_file)
    tutor = Tutor(tmp_path / "at-home.sqlite")
    tutor.load_history(file.read_bytes(), file.name)
    assert [(mock.title, mock.score) for mock in tutor.progress().mocks] == [("Week one", 2)]
    tutor.hand_in(tutor.start_mock("starter").id)
    student.in_frame("[type=file]").send_keys(str(tutor.path))
    browser.switch_to.default_content()
    student.presses("Load this file")
    student.sees("Your history is loaded")

    publish(space, QUIZ.replace("Week one", "Week two"))
    student.opens("about:blank")
    student.opens(f"{space.home}#/progress")
    student.sees("Week one")
    assert tutor.progress().mocks[-1].title in student.text
    student.clicks("Practise")
    student.sees("Week two")

    old = tmp_path / "old.sqlite"
    with closing(sqlite3.connect(old)) as db:
        db.executescript(OLD_HISTORY.read_text("utf-8"))
    content = base64.b64encode(old.read_bytes()).decode()
    browser.execute_async_script(STORE_AS_AN_OLDER_SITE, root, content)
    student.clicks("Progress")
    student.sees(work_done(Tutor(old).progress()))
    student.opens("about:blank")
