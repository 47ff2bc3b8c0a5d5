import json
from pathlib import Path

import pytest
from selenium.webdriver import Keys

from support.building import build, keys
from support.commands import run
from support.own import OWN

CATCH_THE_FILE = """
HTMLAnchorElement.prototype.click = function () { window.savedAs = this.download; };
URL.createObjectURL = (blob) => blob.text().then((text) => { window.savedText = text; });
"""


@pytest.fixture
def sheets(tmp_path, monkeypatch):
    """Each build has a new secret, and so its own storage in the browser."""
    monkeypatch.chdir(tmp_path)
    Path("quiz.toml").write_text("\n".join(x for x in OWN.split("\n") if "secret" not in x))
    build("--format html --spares 1")
    return {path.stem: path.as_uri() for path in (tmp_path / "out/students").glob("*.html")}


def starts(student, address):
    student.opens(address)
    student.sees("You can type your answers here")
    student.run("document.querySelector('.entry input').focus()")


def saves(student):
    student.run(CATCH_THE_FILE)
    student.presses("Save the answer file")
    student.waits_for(lambda: student.run("return window.savedText"))
    path = Path(student.run("return window.savedAs")).absolute()
    path.write_text(student.run("return window.savedText"), "utf-8")
    return path


def test_a_sheet_keeps_what_is_typed_and_its_file_is_graded(any_student, sheets):
    student = any_student
    starts(student, sheets["007"])
    student.types("9/20", Keys.ENTER, "2/3", Keys.ENTER, "0,333", Keys.ENTER, " ", Keys.ENTER)
    student.types("By <Bayes>", Keys.ENTER, "& so on")
    typed = student.boxes
    student.browser.refresh()
    student.sees("No answer yet: 2, 3, 4.")
    assert student.boxes == typed
    file = saves(student)
    parts = json.loads(run("grade out --json", file).stdout)["students"][0]["parts"]
    assert [part["status"] for part in parts[:4]] == [*["correct"] * 3, "pending"]
    assert parts[3]["answer"] == "By <Bayes>\n& so on"
    starts(student, sheets["008"])
    assert not any(student.boxes)


def test_options_are_those_of_the_students_own_order(student, sheets):
    starts(student, sheets["007"])
    for option in ("More data", "Bagging"):
        labels = "[...document.querySelectorAll('.entry label')]"
        student.run(f"{labels}.find((label) => label.innerText.includes('{option}')).click()")
    answers = json.loads(saves(student).read_text("utf-8"))["answers"]
    assert ", ".join(answers[5]["boxes"]) == keys()["007"]["3"]


def test_two_tabs_share_their_answers_and_a_file_carries_them_elsewhere(student, sheets):
    starts(student, sheets["007"])
    with student.another_tab():
        student.opens(sheets["007"])
        student.run("document.querySelector('.entry input').focus()")
        student.types("0.45")
    student.waits_for(lambda: student.boxes[0] == "0.45")
    file = saves(student)
    student.run("localStorage.clear()")
    for sheet, said, box in (("008", "from another sheet", ""), ("007", "Loaded 1 of 7", "0.45")):
        starts(student, sheets[sheet])
        student.browser.find_element("css selector", "[type=file]").send_keys(str(file))
        student.sees(said)
        assert student.boxes[0] == box


def test_an_unnamed_sheet_is_signed(student, sheets):
    starts(student, next(address for name, address in sheets.items() if "spare" in name))
    student.run("document.querySelector('#signed-name').focus()")
    student.types("Sample B", Keys.TAB, "008")
    assert json.loads(saves(student).read_bytes())["signed"] == {"id": "008", "name": "Sample B"}


def test_print_shows_typed_answers_and_boxes_for_the_rest(student, sheets):
    starts(student, sheets["007"])
    student.types("9/20")
    shown = "return [...document.querySelectorAll(arguments[0])].map((e) => e.checkVisibility())"
    student.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
    try:
        assert student.run(shown, ".entry") == [True, *[False] * 6]
        assert student.run(shown, ".answer, .options") == [False, *[True] * 5]
        assert not any(student.run(shown, ".hand-in"))
    finally:
        student.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": ""})
