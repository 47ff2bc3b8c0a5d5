"""Read the questions that are written in a quiz file, and the marks for a problem's working."""

import re
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from inspect import cleandoc
from string import ascii_uppercase
from typing import Any

from pencilml._quiz import values
from pencilml._quiz.own import OwnQuestion, Picture, RubricItem, Working, item_id
from pencilml.generator.errors import suggest
from pencilml.render import MarkupError, check_markup
from pencilml.render.phrases import ENGLISH
from pencilml.render.source import PIECE, inline_of

MOST_TEXT = 10_000
MOST_OPTION = 1_000
MOST_OPTIONS = len(ascii_uppercase)
MOST_ITEMS = 30
MOST_ROOM = 220
MOST_WIDTH = 170

Locate = Callable[[str], AbstractContextManager[None]]
"""Takes a key, and says where it stands in any error that is raised."""

_FOR_CHOICES = ("correct", "shuffle", "select_all")
_LENGTH = re.compile(r"(.+?) *(mm|cm|in)")
_MILLIMETRES = {"mm": 1, "cm": 10, "in": 25.4}
_LOST_LETTER = re.compile(r"[\t\r][a-z]|\n(?:eq|otin|u[_^]|e )")
_NAMES_LETTERS = re.compile(r"\b([A-Z])\)?(?:,| and| or| nor| &) \(?([A-Z])\b")
_IN_SMALL_LETTERS = re.compile(r"\b[a-z](?=\)|,| and| or| nor| &|\.?$)")
_ITEM_EXAMPLE = 'Write rubric = [{ points = 2, text = "Finds the gradient" }].'


def read_question(settings: dict[str, Any], at: Locate) -> OwnQuestion:
    """Takes the question's keys out of the settings, and fills in the problem's points."""
    own = {key: settings.pop(key) for key in QUESTION_KEYS if key in settings}
    with at("text"):
        if not own.get("text"):
            raise ValueError("is missing. Write the question, as in text = 'Show that ...'.")
    with at("id"):
        if "id" not in settings:
            raise ValueError(
                'is missing. Answers are stored under it. Add one, as in id = "proof".'
            )
    if "options" in own:
        _settle_choice(own, at)
    for key in (key for key in _FOR_CHOICES if key in own and "options" not in own):
        with at(key):
            raise ValueError('is for a choice. Add options = ["...", "..."], or remove it.')
    with at("points"):
        if not isinstance(settings.get("points", 1.0), float):
            raise ValueError("must be one number, since this question has no parts")
    picture = _picture(own, at)
    settings.setdefault("points", _most_of(own.get("rubric", ())) or 1.0)
    return OwnQuestion(**own, picture=picture)


def _settle_choice(own: dict[str, Any], at: Locate) -> None:
    options = own["options"]
    with at("rubric"):
        if "rubric" in own:
            raise ValueError("is for a written question. Remove it, or remove the options.")
    with at("correct"):
        if not own.get("correct"):
            raise ValueError("is missing. Number the right options from 1, as in correct = [1, 3].")
        own["correct"] = tuple(sorted({_position(entry, options) for entry in own["correct"]}))
    with at("options"):
        letters = set(ascii_uppercase[: len(options)])
        for option in () if "shuffle" in own else options:
            words = _IN_SMALL_LETTERS.sub(lambda found: found[0].upper(), PIECE.sub("", option))
            if (named := _NAMES_LETTERS.search(words)) and letters.issuperset(named.groups()):
                raise ValueError(
                    f"'{option[:60]}' seems to name other options, whose letters differ from paper "
                    "to paper. Add shuffle = false, or shuffle = true if it does not."
                )
    own["states_select_all"] = "select_all" in own
    own.setdefault("select_all", len(own["correct"]) > 1)


def _position(entry: Any, options: tuple[str, ...]) -> int:
    """From a number, or a letter, unless that is also the text of another option."""
    text = str(entry).strip()
    if re.fullmatch(r"\d{1,3}", text):
        position = int(text) - 1
    else:
        position = ascii_uppercase.find(text.upper()) if len(text) == 1 else -1
    if not 0 <= position < len(options):
        raise ValueError(
            f"there is no option {text[:60]}. Number the right ones from 1 to {len(options)}."
        )
    if isinstance(entry, str) and text in options and options[position] != text:
        raise ValueError(f'"{text}" could be a text or a place. Give its number, without quotes.')
    return position


def _picture(own: dict[str, Any], at: Locate) -> Picture | None:
    if "image" in own:
        return Picture(own.pop("image"), own.pop("alt", "An image"), own.pop("image_width", None))
    for key in own.keys() & {"alt", "image_width"}:
        with at(key):
            raise ValueError('is for an image. Add image = "FILE.png", or remove it.')
    return None


def read_working(value: Any) -> Working:
    """Its points, or a table."""
    readers = {key: QUESTION_KEYS[key] for key in ("text", "answer", "rubric", "room")}
    table = value if isinstance(value, dict) else {"points": value}
    own = _table(table, {"points": values.points, **readers})
    if not own.setdefault("points", _most_of(own.get("rubric", ()))):
        raise ValueError("needs points above 0, as in working = 3")
    return Working(**{"text": ENGLISH["working"], **own})


def misfit(rubric: tuple[RubricItem, ...], points: float) -> str:
    """What to warn of."""
    if not rubric or _most_of(rubric) == points:
        return ""
    return f"the rubric gives {_most_of(rubric):g} points, but the part is worth {points:g}."


def _most_of(rubric: tuple[RubricItem, ...]) -> float:
    return round(sum(item.points for item in rubric if item.points > 0), 2)


def _table(table: Mapping[str, Any], readers: values.Readers) -> dict[str, Any]:
    read = {}
    for written, value in table.items():
        if (key := written.strip().lower()) not in readers:
            raise ValueError(f"'{written[:60]}' is not a known key here. {suggest(key, readers)}")
        try:
            read[key] = readers[key](value)
        except ValueError as error:
            raise ValueError(f"its '{key}': {error}") from None
    return read


def _prose(value: Any) -> str:
    """Markdown with TeX that every format can set."""
    text = values.text(value, MOST_TEXT)
    for formula in (piece[0] for piece in PIECE.finditer(text) if inline_of(piece)):
        if _LOST_LETTER.search(formula):
            raise ValueError(
                f"a TeX command in {formula[:60]!r} has lost its first letter. Put the text in "
                "'single quotes', which keep backslashes."
            )
    text = cleandoc(text)
    if "![" in text:
        raise ValueError('cannot hold an image. Name it on a line of its own: image = "FILE.png".')
    try:
        check_markup(text)
    except MarkupError as error:
        raise ValueError(
            f"{str(error).rstrip('.')}. Rewrite that, or show it as an image. Mathematics goes "
            "between dollars, and a dollar sign is \\$."
        ) from None
    return text


def _phrase(value: Any) -> str:
    """One item of a list."""
    if isinstance(value, bool):
        value = str(value)
    if not (text := values.text(value, MOST_OPTION)):
        raise ValueError("has an empty entry. Fill it in, or remove it.")
    # It is always printed after a label, where "> 0" starts no quotation.
    return " ".join(_prose(f"A. {text}").split()[1:])


def _options(value: Any) -> tuple[str, ...]:
    if not isinstance(value, list) or not 2 <= len(value) <= MOST_OPTIONS:
        raise ValueError(f'must list 2 to {MOST_OPTIONS} texts, as in options = ["Yes", "No"]')
    return _distinct(tuple(map(_phrase, value)))


def _distinct(texts: tuple[str, ...]) -> tuple[str, ...]:
    if twice := next((text for text in texts if texts.count(text) > 1), None):
        raise ValueError(f"'{twice[:60]}' appears twice. Remove one.")
    return texts


def _correct(value: Any) -> list[Any]:
    if isinstance(value, str):
        return value.split(",")
    return value if isinstance(value, list) else [value]


def _rubric(value: Any) -> tuple[RubricItem, ...]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise ValueError(f"must be a list of items. {_ITEM_EXAMPLE}")
    if len(value) > MOST_ITEMS:
        raise ValueError(f"has {len(value):,} items, and the limit is {MOST_ITEMS}")
    items = [_table(item, {"points": _gain_or_loss, "text": _phrase}) for item in value]
    if any(len(item) < 2 for item in items):
        raise ValueError(f"each item needs its points and its text. {_ITEM_EXAMPLE}")
    _distinct(tuple(item["text"] for item in items))
    return tuple(RubricItem(item_id(item["text"]), **item) for item in items)


def _gain_or_loss(value: Any) -> float:
    text = str(value).strip()
    return -values.points(text[1:]) if text.startswith("-") else values.points(value)


def _length(least: int, most: int) -> Callable[[Any], float]:
    def read(value: Any) -> float:
        found = _LENGTH.fullmatch(str(value).strip().lower())
        number, unit = found.groups() if found else (value, "mm")
        length = float(values.number(number, '60 or "6 cm"')) * _MILLIMETRES[unit]
        if not least <= length <= most:
            raise ValueError(f'must be from {least} to {most} millimetres, such as 60 or "6 cm"')
        return length

    return read


QUESTION_KEYS: values.Readers = {
    "text": _prose,
    "answer": _prose,
    "rubric": _rubric,
    "options": _options,
    "correct": _correct,
    "shuffle": values.yes_or_no,
    "select_all": values.yes_or_no,
    "image": values.name,
    "alt": values.name,
    "image_width": _length(10, MOST_WIDTH),
    "room": _length(0, MOST_ROOM),
}
