"""The file that an HTML sheet saves. `render/form/static/sheet.js` writes it."""

import codecs
import json
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from pencilml.generator.errors import PencilMLError
from pencilml.render.paper import Homework

MOST_BYTES = 10_000_000

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Answer(NamedTuple):
    label: str
    """As the sheet had it."""
    question: str
    """Its token."""
    boxes: Sequence[str]


class AnswerFile(NamedTuple):
    path: Path
    quiz: str
    title: str
    id: str
    """The student's, or the name of a version or spare that was nobody's."""
    name: str
    signed: tuple[str, str] | None
    """On a sheet that was nobody's, the id and the name that were typed."""
    saved: datetime
    """By the student's clock."""
    answers: Sequence[Answer]


def may_be_one(head: bytes) -> bool:
    return _text(head).lstrip().startswith("{")


def read_answer_file(content: bytes, path: Path) -> AnswerFile | None:
    """None if it is some other file."""
    text = _text(content)
    if Homework.FORMAT not in text:
        return None
    try:
        return _parsed(json.loads(text), path)
    except PencilMLError:
        raise
    except (ValueError, RecursionError, OverflowError):
        raise PencilMLError(
            f"{path} is an answer file that was cut short or edited. Ask the student to save it "
            "again from their sheet."
        ) from None


def _text(content: bytes) -> str:
    """An editor may have saved it in another encoding."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", "replace")
    return content.decode("utf-8-sig", "replace")


def _parsed(data: object, path: Path) -> AnswerFile:
    match data:
        case {"schema": int(schema)} if schema > Homework.SCHEMA:
            raise PencilMLError(f"{path} was saved by a newer PencilML's sheet. Upgrade PencilML.")
        case {"schema": 1, "answers": list(answers), **rest}:
            *facts, saved = _texts(rest, "quiz", "title", "id", "name", "saved")
            signed = _texts(rest["signed"], "id", "name") if rest.get("signed") else None
            quiz, title, id, name = facts
            time = datetime.fromisoformat(saved).astimezone(UTC)
            who = signed and (signed[0], signed[1])
            return AnswerFile(
                path, quiz, title, id, name, who or None, time, list(map(_answer, answers))
            )
    raise ValueError


def _answer(data: object) -> Answer:
    match data:
        case {"boxes": list(boxes)}:
            label, question = _texts(data, "label", "question")
            return Answer(label, question, list(map(_storable, boxes)))
    raise ValueError


def _texts(data: object, *names: str) -> list[str]:
    if not isinstance(data, dict):
        raise ValueError
    return [_storable(data.get(name)) for name in names]


def _storable(text: object) -> str:
    if not isinstance(text, str):
        raise ValueError
    return _UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", text)
