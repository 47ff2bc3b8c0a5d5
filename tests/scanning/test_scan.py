"""From simulated scans to grades, through the command."""

import json
import shutil
from contextlib import chdir
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageDraw, ImageFont, ImageOps

from pencilml._grading.confirming import attach, confirm
from pencilml._grading.scanned import (
    NAME_FIELDS,
    picture_of,
    scanned_papers,
    strays,
    unnamed_copies,
)
from pencilml._scanning import files, stack
from pencilml._scanning.by_hand import place
from pencilml._storage.quiz import Person
from support.bad_scans import BAD_FILES, LARGE_PAGES, write_pdf, write_png, write_tiff
from support.building import build, write_quiz
from support.commands import run
from support.scanned import as_read, gradebook, graded
from support.simulated_class import right_answers
from support.simulated_scans import CONDITIONS, PER_MM, Pen, as_pdf, at_dpi, printed_page

QUIZ = """[[problems]]
family = "bayes-rule"
givens = { priors = [0.4, 0.6], table = [[0.5, 0.5], [0.25, 0.75]], observed = 1 }
room = 12
[[problems]]
id = "proof"
text = "Prove it."
room = 150
"""


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    with chdir(folder := tmp_path_factory.mktemp("scanned")):
        write_quiz(QUIZ)
        build("")
    return folder


@pytest.fixture(autouse=True)
def page(original, in_an_empty_folder_without_the_hub):
    shutil.copytree(original, ".", dirs_exist_ok=True)
    return lambda *which, **how: answered(original / "out", *which, **how).copy()


@cache
def answered(folder, student, number, evidence=None):
    """Neatly and rightly, at 300 dpi."""
    image = printed_page(folder / "students" / f"{student}.pdf", number)
    pen, font = Pen(image, np.random.default_rng(0)), ImageFont.load_default(6.5 * PER_MM)
    boxes = next(own for *which, own in right_answers(folder) if which == [student, number])
    for label, _, kind, rect, text in boxes:
        text = evidence if label == "1a" and evidence is not None else text
        if kind == "tick" and text:
            pen.tick(rect, "cross")
        elif kind != "tick":
            spot = (rect.x + 3) * PER_MM, (rect.y + 1.5) * PER_MM
            ImageDraw.Draw(image).text(spot, "Trivial" if kind == "written" else text, 40, font)
    return image


def scan(*words, status=0):
    return json.loads(run("scan out --json", *words, status=status).stdout)


def states(result):
    return [(page["student"], page["sheet_page"], page["state"]) for page in result["pages"]]


def statuses(student="007", options=""):
    return [part["status"] for part in graded(options)[0][student].values()]


def test_a_shuffled_stack_becomes_grades(page, model_file):
    rng, back = np.random.default_rng(0), ImageOps.mirror(at_dpi(page("008", 2), 150))
    blank = back.point(lambda value: 220 + value * 0.09)  # Its codes can be read from behind.
    pages = page("007", 2), page("008", 1, evidence="0.36"), page("007", 1)
    ways = "sideways", "photographed", "1-bit, dithered"
    as_pdf([*(CONDITIONS[way](p, rng) for way, p in zip(ways, pages, strict=True)), blank], "a.pdf")
    result = scan("a.pdf", "--model", model_file)
    assert [state[:2] for state in states(result)] == [
        ("007", 2),
        ("008", 1),
        ("007", 1),
        (None,) * 2,
    ]
    assert result["missing"] == [{"student": "008", "page": 2}]
    texts = [r["text"] for r in result["readings"] if r["student"] == "008"]
    assert texts == ["0.36", "0.5714", "0.4286", "x", ""]
    assert statuses() == ["pending"] * 5
    shutil.copy("a.pdf", "b.pdf")
    assert scan("b.pdf", "a.pdf", "--model", model_file) == result
    assert "Accepted 7 answers" in run("scan out --accept-sure").stderr
    assert statuses() == ["correct"] * 4 + ["pending"] and statuses("008")[0] == "incorrect"
    assert graded()[0]["007"]["2"]["answer"].startswith("(handwritten")
    assert {item["kind"] for item in graded()[1]} == {"missing-page", "pending"}
    assert statuses(options="--undo") == ["pending"] * 5
    graded("--undo")
    assert scan()["pages"] == []


def test_without_a_model_pages_are_cropped_and_a_later_run_reads_them(
    page, model_file, monkeypatch
):
    Path("pile/deeper").mkdir(parents=True)
    at_dpi(page("007", 1), 150).convert("RGBA").save("pile/deeper/one.PNG", compress_level=1)
    Path("pile/notes.txt").write_text("")
    result = run("scan out pile --accept-sure")
    assert "there is no model" in result.stderr and "notes.txt" in result.stderr
    assert "missing: every page of 008" in result.stdout
    assert statuses() == ["pending", "pending", "correct", "pending", "pending"]
    with gradebook() as book:
        (paper,) = scanned_papers(book).values()
        assert all((book.folder / part.crops[0]).is_file() for part in paper.parts.values())
    monkeypatch.setenv("PENCILML_SCAN_MODEL", str(model_file.parent))
    assert states(scan("pile", "--accept-sure")) == [("007", 1, "identified")]
    assert statuses()[:3] == ["correct"] * 3


def test_photocopies_of_an_unnamed_version_are_not_mixed_up(model_file):
    shutil.rmtree("out")
    run("build quiz.toml --versions 1 --out out")
    copies = (answered(Path("out").resolve(), "v001", 1, evidence) for evidence in ("0.35", "0.6"))
    as_pdf([at_dpi(copy, 150) for copy in copies], "copies.pdf")
    scan("copies.pdf", "--accept-sure", "--model", model_file)
    assert statuses("v001")[:2] == ["pending", "correct"]
    with gradebook() as book:
        for (first,), id in zip(unnamed_copies(book), ("A", "B"), strict=True):
            assert (book.folder / picture_of(first, NAME_FIELDS)).is_file()
            attach(book, {first.number: first.version}, Person(id, "", "", {}))
    assert states(scan("--accept-sure")) == [("A", 1, "identified"), ("B", 1, "identified")]
    assert {id: parts["1a"]["answer"] for id, parts in graded()[0].items()} == {
        "A": "0.35",
        "B": "0.6",
    }


def test_pages_that_are_nobodys_or_come_twice(page):
    mine, mixed = page("007", 2), page("007", 2)
    mixed.paste(page("008", 2).crop((0, 3000, 1200, 3508)), (0, 3000))
    Path("quiz.toml").write_text(f'secret = "of-another-quiz"\n{QUIZ}')
    run("build quiz.toml --versions 1 --out other")
    foreign = printed_page("other/students/v001.pdf", 1)
    pages = mine, mine, mine.rotate(180), mixed, ImageOps.mirror(mine), foreign
    first, *rest = (at_dpi(page, 150) for page in pages)
    first.save("stack.tif", save_all=True, append_images=rest)
    assert states(scan("stack.tif")) == [
        ("007", 2, "identified"),
        *[("007", 2, "duplicate")] * 2,
        *[(None, None, "unidentified")] * 2,
        (None, None, "foreign"),
    ]
    kinds = {item["kind"] for item in graded()[1]}
    assert {"duplicate-page", "unidentified-page", "foreign-page", "missing-page"} <= kinds


def test_a_page_without_codes_is_placed_by_hand(page):
    torn = page("007", 1)
    for top in (0, 3200):
        torn.paste(255, (0, top, torn.width, top + 300))
    at_dpi(torn, 100).rotate(90, expand=True).save("torn.jpg")
    assert states(scan("torn.jpg")) == [(None, None, "unidentified")]
    with gradebook() as book:
        (stray,) = strays(book)
        assert (book.folder / picture_of(stray)).is_file()
        place(book, stray, book.sittings[0], 1, turns=1)
        confirm(book, [as_read(book, "007", "1a")[0]._replace(text="0.35")])
    result = scan("torn.jpg", "--accept-sure")
    assert states(result) == [("007", 1, "identified")]
    assert statuses()[:3] == ["correct", "pending", "pending"]


def test_an_answer_beside_an_empty_box_is_not_blank(page):
    (x, y, _, _), image = next(right_answers("out"))[2][0][3], page("007", 1, evidence="")
    image.save("empty.bmp")
    assert scan("empty.bmp")["readings"][0]["state"] == "blank"
    run("grade out --undo")
    Pen(image, np.random.default_rng(0)).write("0.35", (x, y - 12, 40, 11))
    image.save("above.bmp")
    assert "writing near it" in scan("above.bmp")["readings"][0]["doubt"]


def test_a_killed_run_resumes(monkeypatch):
    as_pdf([Image.new("L", (200, 280), 255)] * 3, "blank.pdf")
    read_page, asked = stack.read_page, []

    def dying(built, file, number, model):
        asked.append(number)
        if asked == [1, 2, 3]:
            raise KeyboardInterrupt
        return read_page(built, file, number, model)

    monkeypatch.setattr(stack, "read_page", dying)
    monkeypatch.setattr(stack, "_PAGES_AT_A_TIME", 2)
    run("scan out blank.pdf", status=1)
    assert [page["page"] for page in scan("blank.pdf")["pages"]] == [1, 2, 3]
    assert asked == [1, 2, 3, 3]


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_named_and_nothing_is_stored(name):
    write, message = BAD_FILES[name]
    write(Path(name))
    Image.new("L", (200, 280), 255).save("good.png")
    error = run("scan out good.png", name, status=1).stderr
    assert f"{name} " in error and message in error and scan()["pages"] == []


def test_files_at_the_limits_are_taken():
    write_pdf(Path("long.pdf"), pages=files.MOST_PAGES)
    write_tiff(Path("long.tif"), pages=files.MOST_PAGES)
    write_png(Path("large.png"), 7_000, 10_000)
    for name, pages in [("long.pdf", 50_000), ("long.tif", 50_000), ("large.png", 1)]:
        assert files.scanned_files([Path(name)], Path("out"))[0][0].pages == pages
    error = run("scan out long.pdf large.png", status=1).stderr
    assert "these files have more than the limit of 50,000 pages" in error


def test_a_folder_of_too_many_files_is_refused_before_any_is_opened(monkeypatch):
    monkeypatch.setattr(files, "MOST_PAGES", 2)
    Path("pile").mkdir()
    for name in "abc":
        Path("pile", f"{name}.jpg").touch()
    assert "limit of 2 pages" in run("scan out pile", status=1).stderr


@pytest.mark.parametrize("name", LARGE_PAGES)
def test_a_page_of_too_many_pixels_does_not_hold_up_the_others(name):
    LARGE_PAGES[name](Path(name))
    error = run("scan out", name, status=1).stderr
    assert f"{name}, page 2, has more than the limit of 70,000,000 pixels" in error
    assert states(scan()) == [(None, None, "blank")]


@pytest.mark.parametrize(("mode", "is_big"), [("L", False), ("I;16B", False), ("L", True)])
def test_the_pages_of_each_kind_of_tiff_are_counted(mode, is_big):
    page = Image.new(mode, (20, 28))
    page.save("three.tif", save_all=True, append_images=[page, page], big_tiff=is_big)
    assert files.scanned_files([Path("three.tif")], Path("out"))[0][0].pages == 3


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "I;16"])
def test_an_image_becomes_grey_and_upright(mode):
    shades = np.arange(1200 * 40).reshape(1200, 40) % 256
    image = Image.fromarray(shades.astype(np.uint8)).convert(mode)
    if mode == "RGBA":
        image = Image.merge(mode, [*Image.new("RGB", image.size).split(), image.getchannel(0)])
    if mode == "I;16":
        image = Image.fromarray((shades * 256).astype(np.uint16))
    (exif := Image.Exif())[ExifTags.Base.Orientation] = 6
    image.save("turned.png", exif=exif)
    (file,), _ = files.scanned_files([Path("turned.png")], Path("out"))
    expected = np.rot90(255 - shades if mode == "RGBA" else shades, -1)
    assert np.abs(np.asarray(files.picture(file, 1, 2400)) - expected).max() <= 1


def test_a_page_that_is_cut_short_does_not_hold_up_the_others():
    Image.effect_noise((300, 400), 50).save("cut.jpg")
    Path("cut.jpg").write_bytes(Path("cut.jpg").read_bytes()[:5000])
    Image.new("I;16", (200, 280), 60000).save("good.png")
    assert "cut.jpg, page 1, is a broken image" in run("scan out cut.jpg good.png", status=1).stderr
    assert states(scan()) == [(None, None, "blank")]


def test_without_the_extra_it_gives_the_command(monkeypatch):
    monkeypatch.setattr("pencilml._cli.scan.find_spec", lambda name: None)
    assert "pip install 'pencilml[scan]'" in run("scan out stack.pdf", status=1).stderr
    assert json.loads(run("scan out --layout").stdout)["pages"]
