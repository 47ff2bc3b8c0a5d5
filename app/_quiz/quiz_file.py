"""Read a quiz file. Whether its families can do what it asks is checked when it is built."""

import datetime
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from pencilml._catalogue import INSTALLED, Catalogue
from pencilml._files import MOST_SETTINGS_BYTES, read_settings, read_text
from pencilml._quiz import values
from pencilml._quiz.by_part import ByPart, check_fit
from pencilml._quiz.notation import read_notation
from pencilml._quiz.online import read_online
from pencilml._quiz.own import OWN
from pencilml._quiz.own_reading import QUESTION_KEYS, misfit, read_question, read_working
from pencilml._quiz.spec import ProblemSpec, Quiz
from pencilml._quiz.values import Readers
from pencilml._quiz.wording import read_phrases, read_words
from pencilml.generator.draws import LEVELS
from pencilml.generator.errors import PencilMLError, suggest
from pencilml.generator.marking import Shares

MOST_PROBLEMS = 100
MOST_INSTRUCTIONS = 10_000
MOST_ROOM_FACTOR = 3
POOL_POINTS = 10
"""For a pool without points, whose members' own marks would give students different totals."""

_FILE_NAME = re.compile(r"[^$\n]+\.(?:md|txt|tex|pdf)", re.IGNORECASE)
_EXAMPLE = 'Write each problem as a line [[problems]], then a line such as family = "bayes-rule".'


class QuizFile(NamedTuple):
    path: Path
    quiz: Quiz
    catalogue: Catalogue
    """With the folder of families that the file names."""


def read_quiz(
    path: Path,
    catalogue: Catalogue = INSTALLED,
    warn: Callable[[str], None] = lambda message: None,
    *,
    loads_images: bool = True,
) -> QuizFile:
    settings = _read_table(path, None, read_settings(path, warn), _QUIZ_KEYS)
    if "families" in settings:
        with located(path, None, "families"):
            own = path.parent / Path(settings.pop("families")).expanduser()
            catalogue = catalogue.including(own)
    if _FILE_NAME.fullmatch(settings.get("formula_sheet", "")):
        with located(path, None, "formula_sheet"):
            settings["formula_sheet"] = _formula_file(path.parent / settings["formula_sheet"])
    if not settings.get("problems"):
        raise PencilMLError(f"{path} has no problems. {_EXAMPLE}")
    problems: list[ProblemSpec] = []
    for number, table in enumerate(settings.pop("problems"), 1):
        problem = _read_problem(path, number, table, settings.get("tolerance"))
        if not problem.question:
            with located(path, number, "notation"):
                notation = dict(settings.get("notation", ())) | dict(problem.notation)
                problem = replace(problem, notation=read_notation(notation))
        for earlier, other in enumerate(problems, 1):
            if other.id.casefold() == problem.id.casefold():
                raise PencilMLError(
                    f"{place(path, number, 'id')}: problem {earlier} is already called "
                    f"'{other.id}'. Give this one its own id, such as id = \"{other.id}-{number}\"."
                )
        if problem.written and (fault := misfit(problem.written.rubric, problem.written_points)):
            warn(f"{place(path, number, 'working' if problem.working else 'rubric')}: {fault}")
        problems.append(_with_image(path, number, problem) if loads_images else problem)
    settings.pop("tolerance", None)
    settings.pop("notation", None)
    shares = Shares(
        settings.pop("diagnosed_follow_through", Shares.diagnosed),
        settings.pop("undiagnosed_follow_through", Shares.undiagnosed),
    )
    quiz = Quiz(settings.pop("title", "Quiz"), tuple(problems), shares=shares, **settings)
    return QuizFile(path, quiz, catalogue)


def _formula_file(path: Path) -> str:
    if path.suffix.lower() in (".tex", ".pdf"):
        raise ValueError("must be Markdown with TeX between dollars, or a .md file that holds it")
    return _instructions(read_text(path, MOST_SETTINGS_BYTES))


def _read_problem(
    path: Path, number: int, table: Mapping[str, Any], tolerance: float | None
) -> ProblemSpec:
    settings = _read_table(path, number, table, _PROBLEM_KEYS)
    is_own = "family" not in settings and not settings.keys().isdisjoint(_FOR_OWN_QUESTIONS)
    _check_sort(path, number, settings, is_own=is_own)
    if is_own:
        question = read_question(settings, partial(located, path, number))
        return ProblemSpec(families=(OWN,), question=question, **settings)
    families = settings.pop("family")
    if isinstance(by_part := settings.get("points"), dict | tuple):
        each = by_part.values() if isinstance(by_part, dict) else by_part
        with located(path, number, "points"):
            settings |= {"points": values.points(round(sum(each), 2)), "part_points": by_part}
    for_working = settings["working"].points if "working" in settings else 0
    if "part_points" in settings:
        settings["points"] = round(settings["points"] + for_working, 2)
    with located(path, number, "working"):
        if for_working and for_working >= settings.get("points", for_working + 1):
            raise ValueError("its points are among the problem's, so they must be fewer")
    if len(families) > 1:
        settings.setdefault("points", POOL_POINTS + for_working)
        with located(path, number, "givens"):
            if "givens" in settings:
                raise ValueError("belong to one family, but this problem has a pool of them")
    settings.setdefault("id", "+".join(sorted(families)))
    settings.setdefault("tolerance", tolerance)
    return ProblemSpec(families=families, **settings)


def check_parts(path: Path, quiz: Quiz, spec: ProblemSpec, asked: Iterable[Sequence[str]]) -> None:
    """Refuse what is set by part, unless it fits the parts that each paper asks."""
    room = None if isinstance(spec.room, int | float) else spec.room
    if not (spec.part_points or room):
        return
    number = [other.id for other in quiz.problems].index(spec.id) + 1
    for parts in asked:
        for key, stated in (("points", spec.part_points), ("room", room)):
            with located(path, number, key):
                if stated:
                    check_fit(stated, parts, needs_all=key == "points")


def _check_sort(path: Path, number: int, settings: Mapping[str, Any], *, is_own: bool) -> None:
    """A problem is generated or written in the file, and has only the keys of its sort."""
    with located(path, number, "family"):
        if not is_own and "family" not in settings:
            raise ValueError(
                "is missing. 'pencilml list' shows the families. A question of your own has a "
                "'text' instead."
            )
    for key in settings:
        with located(path, number, key):
            if is_own and key in _FOR_FAMILIES:
                raise ValueError("is for a problem with a 'family'. Remove it.")
            if is_own and key == "room" and isinstance(settings[key], dict | tuple):
                raise ValueError("must be one length, since the question has one part")
            if not is_own and key in _FOR_OWN_QUESTIONS:
                raise ValueError(
                    "is for a question of your own, which has no 'family'. Start another "
                    "[[problems]] for it, or put it under [problems.working]."
                )


def _with_image(path: Path, number: int, spec: ProblemSpec) -> ProblemSpec:
    if not (spec.question and spec.question.picture):
        return spec
    from pencilml._quiz.pictures import loaded

    with located(path, number, "image"):
        picture = loaded(spec.question.picture, path.parent)
    return replace(spec, question=replace(spec.question, picture=picture))


def _read_table(
    path: Path, number: int | None, table: Mapping[str, Any], readers: Readers
) -> dict[str, Any]:
    settings = {}
    for written, value in table.items():
        key = re.sub(r"[- ]", "_", written.strip().lower())
        with located(path, number, written):
            if key not in readers:
                raise ValueError(_unknown(key, readers))
            if key in settings:
                raise ValueError("appears twice. Remove one.")
            settings[key] = readers[key](value)
    return settings


def _unknown(key: str, readers: Readers) -> str:
    if key in _QUIZ_KEYS:
        return "is for the whole quiz. Move it above the first [[problems]]."
    if key in _PROBLEM_KEYS:
        return "is for one problem. Move it below a line [[problems]]."
    return f"is not a known key. {suggest(key, readers)}"


@contextmanager
def located(path: Path, number: int | None, key: str) -> Iterator[None]:
    """Say where in the quiz file an error lies."""
    try:
        yield
    except ValueError as error:
        raise PencilMLError(f"{place(path, number, key)}: {error}") from None


def place(path: Path, number: int | None, key: str) -> str:
    """The file, the line if it can be found, the problem and the key."""
    name = re.compile(rf"""\s*(\[+\s*(problems\.)?)?["']?{re.escape(key)}["']?\s*[=.\]]""", re.I)
    problem, line = 0, None
    # A stored quiz is still drawn from when its file is gone.
    lines = read_text(path, MOST_SETTINGS_BYTES).splitlines() if path.exists() else []
    for position, text in enumerate(lines, 1):
        starts = bool(re.match(r"\s*\[\[\s*problems\s*\]\]", text, re.I))
        problem += starts
        # A table for the whole quiz may stand among the problems.
        owner = (
            0 if re.match(r"\s*\[(?!\[|\s*problems)\s*\w+\s*\]\s*(#|$)", text, re.I) else problem
        )
        if owner == (number or 0) and (starts or name.match(text)):
            line = position
            if not starts:
                break
    where = [str(path), line and f"line {line}", number and f"problem {number}", f"'{key[:60]}'"]
    return ", ".join(part for part in where if part)


def _names(value: Any) -> tuple[str, ...]:
    """A list, or one text with commas."""
    listed = value if isinstance(value, list) else values.text(value).split(",")
    if not listed:
        raise ValueError("is empty")
    return tuple(dict.fromkeys(map(values.name, listed)))


def _families(value: Any) -> tuple[str, ...]:
    return tuple(dict.fromkeys(re.sub(r"[_ ]", "-", name.lower()) for name in _names(value)))


def _instructions(value: Any) -> str:
    lines = value if isinstance(value, list) else [value]
    return values.text(
        "\n".join(values.text(line, MOST_INSTRUCTIONS) for line in lines), MOST_INSTRUCTIONS
    )


def _date(value: Any) -> str:
    return f"{value:%Y-%m-%d %H:%M}" if isinstance(value, datetime.datetime) else values.text(value)


def _duration(value: Any) -> str:
    if isinstance(value, datetime.time):
        value = value.hour * 60 + value.minute
    text = values.text(value)
    if not re.fullmatch(r"-?[\d.]+", text):
        return text
    if not text.isdigit() or int(text) == 0:
        raise ValueError('must be whole minutes, such as 75, or text, such as "1.5 hours"')
    return f"{text} minute" + "s" * (text != "1")


def _one_or_by_part(read: Callable[[Any], float]) -> Callable[[Any], float | ByPart]:
    def read_all(value: Any) -> float | ByPart:
        if not isinstance(value, dict | list):
            return read(value)
        if not value:
            raise ValueError("is empty")
        if isinstance(value, list):
            return tuple(map(read, value))
        return {name.strip(): read(each) for name, each in value.items()}

    return read_all


def _factor(value: Any) -> float:
    factor = values.number(value, '1.5 or "150%"')
    if factor > MOST_ROOM_FACTOR:
        raise ValueError(
            f'must be a factor from 0 to {MOST_ROOM_FACTOR}, such as 1.5 or "150%". '
            "For a length, move it below a line [[problems]]."
        )
    return float(factor)


def _tolerance(value: Any) -> float:
    share = values.number(value, '0.02 or "2%"')
    if 1 <= share < 100 and "%" not in str(value):
        raise ValueError(
            f'{share} would mean {share * 100}%. For {share}%, write "{share}%" or {share / 100}.'
        )
    if not Decimal("1e-9") <= share < 1:
        raise ValueError('must be above 0 and below 100%, such as 0.02 or "2%"')
    return float(share)


def _share(value: Any) -> float:
    share = values.number(value, '0.5 or "50%"')
    if share > 1:
        raise ValueError('must be from 0 to 1, such as 0.5 or "50%"')
    return float(share)


def _givens(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError("must be names with values, such as givens = { priors = [0.4, 0.6] }")
    givens: dict[str, Any] = json.loads(json.dumps(value, default=str))
    return givens


def _problems(value: Any) -> list[dict[str, Any]]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise ValueError(_EXAMPLE)
    if len(value) > MOST_PROBLEMS:
        raise ValueError(f"there are {len(value):,}, and the limit is {MOST_PROBLEMS}")
    return value


_QUIZ_KEYS: Readers = {
    "title": values.name,
    "date": _date,
    "duration": _duration,
    "instructions": _instructions,
    "paper": values.one_of("a4", "letter"),
    "subtitle": values.text,
    "cover": values.yes_or_no,
    "formula_sheet": _instructions,
    "titles": values.yes_or_no,
    "room": _factor,
    "codes": values.yes_or_no,
    "tolerance": _tolerance,
    "diagnosed_follow_through": _share,
    "undiagnosed_follow_through": _share,
    "partial_credit": values.yes_or_no,
    "families": values.name,
    "secret": values.name,
    "notation": read_notation,
    "phrases": read_phrases,
    "words": read_words,
    "online": read_online,
    "problems": _problems,
}
_PROBLEM_KEYS: Readers = {
    "family": _families,
    "id": values.name,
    "level": values.one_of(*LEVELS),
    "points": _one_or_by_part(values.points),
    "parts": _names,
    "tolerance": _tolerance,
    "givens": _givens,
    "working": read_working,
    "title": lambda value: "" if value is False else values.text(value),
    "topics": _families,
    **QUESTION_KEYS,
    "notation": read_notation,
    "room": _one_or_by_part(QUESTION_KEYS["room"]),
}
_FOR_FAMILIES = ("level", "parts", "tolerance", "givens", "working", "notation", "topics")
_FOR_OWN_QUESTIONS = QUESTION_KEYS.keys() - {"room"}
