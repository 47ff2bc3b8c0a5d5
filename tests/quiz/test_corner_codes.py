import json
import sqlite3
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
import zxingcpp
from scipy import ndimage

from pencilml._quiz import BuiltQuiz, open_built
from pencilml._quiz.printed_pages import ForeignPageError, UnknownPageError, page_for
from pencilml.render import Paper, PaperProblem, render
from pencilml.render.layout import Stamp
from pencilml.render.view import StudentView
from support.building import BAYES, build, write_quiz
from support.commands import run
from support.papers import question

PATHS = '[[problems]]\nfamily = "viterbi"\n[[problems]]\nfamily = "concepts"\n'
ONE = "id,name\n007,Sample A\n"


def pictures(path, dpi=150):
    with closing(pypdfium2.PdfDocument(Path(path).read_bytes())) as pdf:
        return [page.render(dpi / 72, grayscale=True).to_numpy().squeeze().copy() for page in pdf]


def codes(picture):
    return zxingcpp.read_barcodes(np.ascontiguousarray(picture), zxingcpp.BarcodeFormat.QRCode)


@contextmanager
def opened(folder="out"):
    with open_built(Path(folder), print) as store:
        yield BuiltQuiz(Path(folder), store)


def assert_framed(picture, rect, dpi=150):
    """Ink lies all along its edges, and none just inside them."""
    x, y, width, height = (length * dpi / 25.4 for length in rect)
    left, top, right, bottom = map(round, (x, y, x + width, y + height))
    dark = picture < 200
    for row in (top, bottom):
        assert dark[row - 1 : row + 2, left:right].any(axis=0).all()
    for column in (left, right):
        assert dark[top:bottom, column - 1 : column + 2].any(axis=1).all()
    assert not dark[top + 3 : bottom - 3, left + 3 : right - 3].any()


@pytest.mark.parametrize("head", ['paper = "letter"\ncover = true', ""])
def test_the_layout_and_the_codes_tell_what_is_on_every_page(head):
    write_quiz(BAYES + PATHS, head)
    build("--spares 1", roster=ONE)
    layout = {p["print_page"]: p for p in json.loads(run("scan out --layout").stdout)["pages"]}
    with opened() as built:
        for number, picture in enumerate(pictures("out/instructor/print.pdf"), 1):
            if number not in layout:
                assert picture.min() == 255
                continue
            listed, found = layout[number], codes(picture)
            assert len(found) == 4
            for code in found:
                page, corner = page_for(built, code.text)
                assert (page.sitting.id, page.page) == (listed["student"], listed["page"])
                seen = np.array([code.position.top_left.x, code.position.top_left.y]) * 25.4 / 150
                assert seen == pytest.approx(page.codes[corner][:2], abs=0.4)
            for rect in (*(box["rect"] for box in listed["boxes"]), *listed["fields"].values()):
                assert_framed(picture, rect)
            assert ({"name", "id"} <= listed["fields"].keys()) == (listed["student"] == "spare-1")
    own = [box for page in layout.values() if page["student"] == "007" for box in page["boxes"]]
    assert [(box["label"], box["entry"], box["kind"]) for box in own[:5]] == [
        ("1a", 1, "number"),
        *(("1b", entry, "number") for entry in (1, 2, 3)),
        ("1c", 1, "tick"),
    ]
    assert {box["kind"] for box in own if box["label"] == "2d"} == {"text"}


def test_codes_survive_a_poor_scan():
    write_quiz(BAYES)
    build("", roster=ONE)
    picture = pictures("out/students/007.pdf")[0]
    texts = {code.text for code in codes(picture)}
    for scan in (
        ndimage.rotate(picture, 10, order=1, cval=255),
        np.rot90(np.where(picture < 128, 0, 255).astype(np.uint8)),
        (160 + picture // 3).astype(np.uint8),
        pictures("out/students/007.pdf", 150 * 0.9)[0],
    ):
        assert {code.text for code in codes(scan)} == texts


def test_both_printings_of_an_edited_quiz_are_known():
    def first_code():
        return codes(pictures("out/students/007.pdf")[0])[0].text

    write_quiz(BAYES)
    build("", roster=ONE)
    before = first_code()
    write_quiz(BAYES + "room = 5")
    build("--reissue bayes-rule", roster=ONE)
    with opened() as built:
        old, new = (page_for(built, text)[0].boxes for text in (before, first_code()))
    assert old[0].rect != new[0].rect and old[0].draw != new[0].draw
    assert [(box.part, box.option) for box in new if box.kind == "tick"][1] == ("decision", "w2")
    store = sqlite3.connect("out/instructor/quiz.sqlite")
    with closing(store), pytest.raises(sqlite3.IntegrityError):
        store.execute("DELETE FROM printings")


def test_other_codes_are_told_apart():
    write_quiz(BAYES)
    build("", roster=ONE)
    text = codes(pictures("out/students/007.pdf")[0])[0].text
    with opened() as built:
        for foreign in ("a poster", text[:3] + "0000" + text[7:]):
            with pytest.raises(ForeignPageError):
                page_for(built, foreign)
        for unknown in (text[:11] + "000000" + text[17:], text[:17] + "090"):
            with pytest.raises(UnknownPageError, match="another copy"):
                page_for(built, unknown)


def test_codes_can_be_turned_off():
    write_quiz(BAYES, "codes = false")
    build("", roster=ONE)
    assert not codes(pictures("out/students/007.pdf")[0])
    assert "codes = true" in run("scan out --layout", status=1).stderr


def test_pages_that_were_not_planned_have_codes_and_boxes_too():
    table = "| A |\n|--|\n" + "| 1 |\n" * 90
    view = StudentView("", table, (question("rows", "matrix", shape=(45, 2)),), {})
    paper = Paper("Long", problems=(PaperProblem(view, number=1),), answer_boxes=True)
    rendered = render(replace(paper, stamp=Stamp("0000", 1, "")), "pdf")
    Path("long.pdf").write_bytes(rendered.content)
    for picture, page in zip(pictures("long.pdf"), rendered.layout.pages, strict=True):
        assert len(codes(picture)) == 4
        for box in page.boxes:
            assert_framed(picture, box.rect)
    assert [b.entry for page in rendered.layout.pages for b in page.boxes] == [*range(1, 91)]
