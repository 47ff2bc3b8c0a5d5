"""Read a handwritten number, and say whether there is any reason to doubt it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, pairwise, starmap

import numpy as np
from PIL import Image
from scipy import ndimage

from pencilml._scanning.glyphs import COMMA, DIGIT, POINT, Glyph, Line, joined
from pencilml._scanning.ink import PER_MM, BoxInk, Darkness, Read, doubtful, strokes_in
from pencilml._scanning.model import HEIGHT, Model
from pencilml._scanning.shapes import is_struck, is_unlike, without_slant

Chances = dict[str, float]
"""The likeliest texts, each with its probability."""

UNCLEAR = "a digit is unclear"
"""Given only when all else is as for a sure reading."""

_LOOK_ALIKES = {
    "0": "OoD〇○Οο°Оо",
    "1": "lI|/丨!i\\",
    "2": "Zz",
    "3": "Зз",
    "4": "",
    "5": "Ss",
    "6": "b",
    "7": "",
    "8": "B",
    "9": "gq",
    ".": ",·、。•",
    "-": "−–—一ー_",
}
_CLASSES = ["", *_LOOK_ALIKES]
_DECIMAL = re.compile(r"-?(\d+\.?\d*|\.\d+)")
_PLAIN = re.compile(r"-?d*[.,]?d+")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_STROKE = re.compile(r"(?<=\d)1(?=[1-9])")
_BEAM = 30
_LEAST_AS_WRITTEN, _LEAST_SET_APART = 0.8, 0.3
"""The least probability of the digits, in each view of them."""
_SURE = 0.94
"""The least product of their `_share` in the two views."""


def read_words(box: BoxInk, model: Model) -> str:
    """A suggestion for whoever types a formula or a label."""
    writing = _Writing(box)
    return model.text(model.probabilities(writing.as_written()))


def read_number(box: BoxInk, model: Model) -> Read:
    writing = _Writing(box)
    line, slices = writing.line, model.probabilities(writing.as_written())
    whole, unfolded = _chances(slices, model), model.text(slices)
    text = _likeliest(whole, line.pattern)
    if text is None:
        return doubtful(unfolded, next(_faults(writing), "it is not a plain decimal"))
    doubts = chain(
        _faults(writing), _traps(text, line, unfolded), _disagreements(text, whole, writing, model)
    )
    if doubt := next(doubts, None):
        return doubtful(_with_slash(text, line, unfolded), doubt)
    return Read(text, "sure")


class _Writing:
    def __init__(self, box: BoxInk) -> None:
        self.box, inside = box, box.inside
        strokes = strokes_in(inside)
        self.peak = float(np.percentile(box.darkness[strokes if strokes.any() else inside], 90))
        self.ink = inside & (box.darkness >= min(0.4 * self.peak, 0.3))
        self.line = Line(self.ink)
        near = ndimage.maximum_filter(self.ink, 5)
        self.ghosts = inside & ~near
        self._shade = (box.darkness / self.peak).clip(0, 1) * (near & (box.depth > 0))

    def as_written(self) -> Darkness:
        # A lone dash or dot is not blown up to the height of a digit.
        shade = self._cut(joined(self.line.glyphs))
        short = max(2 * PER_MM - len(shade), 0) // 2
        return _fitted(np.pad(shade, ((short, short), (0, 0))), 34)

    def set_apart(self) -> Darkness:
        """The digits alone, upright and evenly spaced. The model errs differently on these."""
        digits = (_scaled(without_slant(self._cut(glyph)), 42) for glyph in self.line.digits)
        return _fitted(np.hstack([np.pad(digit, ((0, 0), (0, 6))) for digit in digits]), 42)

    def _cut(self, glyph: Glyph) -> Darkness:
        own = ndimage.binary_dilation(self.line.ink_of(glyph))
        return np.asarray(self._shade[glyph.where] * own)


def _scaled(shade: Darkness, height: int) -> Darkness:
    width = min(max(round(shade.shape[1] * height / len(shade)), 1), 20 * HEIGHT)
    image = Image.fromarray(shade.astype(np.float32))
    return np.asarray(image.resize((width, height), Image.Resampling.BILINEAR))


def _fitted(shade: Darkness, height: int) -> Darkness:
    scaled = _scaled(shade, height)
    above, beside = (HEIGHT - height) // 2, max(10, (64 - scaled.shape[1]) // 2)
    return np.pad(scaled, ((above, HEIGHT - height - above), (beside, beside)))


@cache
def _folding(model: Model) -> tuple[list[int], Darkness]:
    """The characters that count, and a matrix from them to `_CLASSES`."""
    meant = {c: at for at, name in enumerate(_CLASSES) for c in name + _LOOK_ALIKES.get(name, "")}
    meant |= {"": 0, " ": 0}
    known = {at: meant[c] for at, c in enumerate(model.alphabet) if c in meant}
    return list(known), np.eye(len(_CLASSES))[list(known.values())]


def _chances(slices: Darkness, model: Model) -> Chances:
    """The prefix beam search of connectionist temporal classification.

    The probability of other characters is lost, so that `2π` is not sure to be `2`.
    """
    beam: dict[tuple[str, str], float] = {("", ""): 1.0}
    known, matrix = _folding(model)
    for row in (slices[:, known] @ matrix).tolist():
        after: dict[tuple[str, str], float] = {}
        for name, chance in zip(_CLASSES, row, strict=True):
            for (text, last), before in beam.items() if chance > 1e-4 or not name else ():
                state = text if name == last else text + name, name
                after[state] = after.get(state, 0) + before * chance
        beam = dict(Counter(after).most_common(_BEAM))
    return _summed([(text, chance) for (text, _), chance in beam.items()])


def _summed(chances: Sequence[tuple[str, float]]) -> Chances:
    total: Chances = {}
    for text, chance in chances:
        total[text] = total.get(text, 0) + chance
    return total


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)


def _of_digits(chances: Chances) -> Chances:
    return _summed([(_digits(text), chance) for text, chance in chances.items()])


def _likeliest(whole: Chances, pattern: str) -> str | None:
    """The model's digits in the pattern of the ink, or else the model's own decimal."""
    together = _of_digits(whole)
    fitting = [digits for digits in together if len(digits) == pattern.count(DIGIT)]
    if _PLAIN.fullmatch(pattern) and fitting:
        best = max(fitting, key=together.__getitem__)
        if together[best] > 0.1 * max(together.values()) and together[best] > 0.01:
            return pattern.replace(COMMA, POINT).replace(DIGIT, "{}").format(*best)
    decimals = [text for text in whole if _DECIMAL.fullmatch(text) and whole[text] > 0.02]
    return max(decimals, key=whole.__getitem__, default=None)


def _faults(writing: _Writing) -> Iterator[str]:
    """What the ink shows, whatever it says."""
    box, line = writing.box, writing.line
    if any(is_struck(line.ink_of(glyph)) for glyph in line.digits):
        yield "something may be crossed out"
    if (writing.ink & (box.depth < 1.5)).any():
        yield "the writing runs into the frame"
    if any(a.overlap(b) < -1.1 * line.height for a, b in pairwise(line.glyphs)):
        yield "there may be two answers"
    if writing.peak < 2 * box.faintest or writing.ghosts.sum() > 0.3 * PER_MM**2:
        yield "some of it is faint, or was rubbed out"
    if line.height < 2 * PER_MM:
        yield "the writing is very small"
    for glyph in line.digits:
        heights = sorted(line.pieces[at].height for at in glyph.pieces)
        if len(heights) > 2 or glyph.height > 1.45 * line.height:
            yield "a character is broken up, or stands above another"


def _disagreements(text: str, whole: Chances, writing: _Writing, model: Model) -> Iterator[str]:
    pattern, digits = writing.line.pattern.replace(COMMA, POINT), _digits(text)
    if re.sub(r"\d", DIGIT, text) != pattern or not _PLAIN.fullmatch(pattern):
        yield "the characters are not clearly apart, or there are further marks"
        return
    if whole.get(text, 0) < 0.5 <= _of_digits(whole).get(digits, 0):
        yield "a point or a sign is unclear"
    shapes = zip(digits, map(writing.line.ink_of, writing.line.digits), strict=True)
    share = _share(digits, whole, _LEAST_AS_WRITTEN)
    if share >= _SURE:
        apart = _chances(model.probabilities(writing.set_apart()), model)
        share *= _share(digits, apart, _LEAST_SET_APART)
    if share < _SURE or any(starmap(is_unlike, shapes)):
        yield UNCLEAR


def _share(digits: str, chances: Chances, least: float) -> float:
    """Among readings of as many digits. The ink has told how many, and the model miscounts 000."""
    rivals = {text: p for text, p in _of_digits(chances).items() if len(text) == len(digits)}
    return rivals[digits] / sum(rivals.values()) if rivals.get(digits, 0) >= least else 0


def _traps(text: str, line: Line, unfolded: str) -> Iterator[str]:
    """Where the model is known to be sure and wrong."""
    digits = _digits(text)
    if _strokes(text):
        yield "a 1 may be the stroke of a fraction"
    if POINT not in text and re.match(r"0\d", digits):
        yield "a point may be missing"
    if COMMA in line.pattern + unfolded and _GROUPED.fullmatch(text):
        yield "the comma may separate thousands"


def _strokes(text: str) -> list[int]:
    """Which of its digits could be the stroke of a fraction."""
    return [] if POINT in text else [one.start() for one in _STROKE.finditer(_digits(text))]


def _with_slash(text: str, line: Line, unfolded: str) -> str:
    """A stroke inside a whole number is a fraction's if it looks like one."""
    digits = _digits(text)
    for at in _strokes(text):
        fraction = "-" * text.startswith("-") + f"{digits[:at]}/{digits[at + 1 :]}"
        if len(digits) == len(line.digits):
            others = np.median([glyph.height for n, glyph in enumerate(line.digits) if n != at])
            if line.digits[at].height > 1.15 * others:
                return fraction
        if unfolded.replace(" ", "") == fraction:
            return fraction
    return text
