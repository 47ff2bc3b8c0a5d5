"""One box at a time, in simulated handwriting."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from pencilml._scanning.boxes import is_all_in_box, read_box
from pencilml._scanning.ink import Sheet
from pencilml._scanning.model import load_model
from pencilml.render.layout import Rect
from support.simulated_class import STRIKES
from support.simulated_scans import PER_MM, Pen

BOX, TICK = Rect(10, 10, 40, 11), Rect(10, 10, 4.5, 4.5)


@pytest.fixture
def read(model_file):
    def read(write, rect=BOX, seed=0, shade=None, spoil=lambda page: page):
        page = Image.new("L", (round(60 * PER_MM), round(31 * PER_MM)), 255)
        x, y, width, height = (length * PER_MM for length in rect)
        ImageDraw.Draw(page).rectangle((x - 1, y - 1, x + width + 1, y + height + 1), None, 0, 3)
        write(Pen(page, np.random.default_rng(seed), shade=shade))
        # The frame is not quite where the codes put it.
        sheet = Sheet(spoil(page.resize((480, 248), Image.Resampling.HAMMING)), ())
        ink = sheet.box(rect._replace(x=rect.x + 1.5, y=rect.y - 1), ())
        assert ink.has_frame
        return read_box("tick" if rect == TICK else "number", ink, load_model(model_file))

    return read


def neatly(text, x=14, y=11.5, size=7):
    """In a typeface, where the test is not of the digits."""
    font = ImageFont.load_default(size * PER_MM)
    return lambda pen: ImageDraw.Draw(pen.page).text(
        (x * PER_MM, y * PER_MM), text, pen.shade, font
    )


def test_most_numbers_are_exact_and_those_called_sure_are(read):
    texts = ["0.35", "-2.718", "14", "0,625", "-0.04", "7", "96.3", ".58"] * 3
    results = [
        (read(lambda pen, text=text: pen.write(text, BOX), seed=seed), text.replace(",", "."))
        for seed, text in enumerate(texts)
    ]
    assert sum(found.text == text for found, text in results) >= 20
    sure = [found.text == text for found, text in results if found.state == "sure"]
    assert len(sure) >= 12 and all(sure)


@pytest.mark.parametrize("text", ["0.35", "-12.8", "4", "1687.25"])
@pytest.mark.parametrize("shade", [0, 170])
def test_neat_numbers_are_sure_in_ink_and_pencil(read, text, shade):
    assert read(neatly(text), shade=shade) == (text, "sure", "")


@pytest.mark.parametrize(
    "text", ["7/20", "7120", "2e3", "35%", "3     5", "1,250", "035", "-", "x"]
)
def test_what_is_not_a_plain_decimal_is_doubtful(read, text):
    assert read(neatly(text)).state == "doubtful"


@pytest.mark.parametrize("style", STRIKES)
@pytest.mark.parametrize(("old", "new"), [("0.35", ""), ("4", ""), ("1", "25"), ("27", "0.4")])
def test_a_strike_out_is_doubtful(read, style, old, new):
    def write(pen):
        x, _, width, _ = place = pen.write(old, BOX, start=3)
        pen.strike(place, style)
        if new:
            pen.write(new, BOX, start=x + width + 2.5 - BOX.x)

    assert read(write, seed=len(style)).state == "doubtful"


@pytest.mark.parametrize(
    "more",
    [
        lambda pen: pen.line((7.5, 15.5), (9.2, 15.5)),
        neatly("5", x=52),
        neatly("0.4", y=2.5),
        lambda pen: pen.line((11.5, 15.5), (13.5, 15.5), (13.5, 21)),
    ],
    ids=["a sign before the box", "a digit after it", "an answer above it", "into the frame"],
)
def test_ink_at_the_frame_is_doubtful(read, more):
    assert read(lambda pen: (neatly("35", x=16)(pen), more(pen))).state == "doubtful"


def test_an_unclear_digit_does_not_hide_a_sign_before_the_box(read, monkeypatch):
    monkeypatch.setattr("pencilml._scanning.numbers._SURE", 2)
    assert is_all_in_box(unclear := read(neatly("35"))) and unclear.state == "doubtful"
    assert not is_all_in_box(read(lambda pen: (neatly("35")(pen), pen.line((7.5, 15), (9.2, 15)))))


def test_a_faint_sign_is_not_dropped(read):
    def write(pen):
        neatly("35", x=18)(pen)
        pen.shade = 205
        pen.line((14, 15.5), (17, 15.5))

    assert read(write, shade=0).state == "doubtful"


def test_dust_is_blank_but_the_remains_of_pencil_are_not(read):
    def bilevel(page):
        grain = np.random.default_rng(0).normal(0, 12, page.size[::-1])
        return Image.fromarray(255 * (np.asarray(page) + grain > 128).astype(np.uint8))

    assert read(lambda pen: pen.line((20, 15), (20.1, 15))).state == "blank"
    assert read(neatly("0.35"), shade=135, spoil=bilevel).state == "doubtful"


@pytest.mark.parametrize("seed", range(3))
def test_ticks(read, seed):
    def ticked(*styles):
        return read(lambda pen: [pen.tick(TICK, style) for style in styles], TICK, seed)[:2]

    assert ticked() == ("", "blank")
    assert ticked("tick") == ticked("cross") == ("x", "sure")
    assert ticked("filled") == ticked("cross", "filled") == ("", "doubtful")
    assert ticked("tick", "scribble")[1] == "doubtful"
    assert read(lambda pen: pen.line((9, 12), (15, 12.2)), TICK, seed).state == "doubtful"
    ring = [(12.25 + 3.3 * np.cos(a), 12.25 + 3.3 * np.sin(a)) for a in np.linspace(0, 6.3, 20)]
    assert read(lambda pen: pen.line(*ring), TICK, seed).state == "doubtful"
