"""Read a quiz file. Whether its families can do what it asks is checked when it is built."""

import datetime
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from pencilml._catalogue import INSTALLED, Catalogue
from pencilml._files import MOST_SETTINGS_BYTES, read_settings, read_text
from pencilml._quiz.by_part import ByPart, check_fit
from pencilml._quiz.spec import ProblemSpec, Quiz
from pencilml.generator.draws import LEVELS
from pencilml.generator.errors import PencilMLError, suggest
from pencilml.generator.marking import Shares

MOST_PROBLEMS = 100
MOST_POINTS = 1000
MOST_LINE = 200
MOST_INSTRUCTIONS = 10_000
POOL_POINTS = 10
"""For a pool without points, whose members' own marks would give students different totals."""

Readers = Mapping[str, Callable[[Any], Any]]
_NUMBER = re.compile(r"(\d{1,9}(?:[.,]\d{0,12})?|[.,]\d{1,12}) *(%?)")
_EXAMPLE = 'Write each problem as a line [[problems]], then a line such as family = "bayes-rule".'


class QuizFile(NamedTuple):
    path: Path
    quiz: Quiz
    catalogue: Catalogue
    """With the folder of families that the file names."""


def read_quiz(
    path: Path, catalogue: Catalogue = INSTALLED, warn: Callable[[str], None] = lambda message: None
) -> QuizFile:
    settings = _read_table(path, None, read_settings(path, warn), _QUIZ_KEYS)
    if "families" in settings:
        with located(path, None, "families"):
            own = path.parent / Path(settings.pop("families")).expanduser()
            catalogue = catalogue.including(own)
    if not settings.get("problems"):
        raise PencilMLError(f"{path} has no problems. {_EXAMPLE}")
    problems: list[ProblemSpec] = []
    for number, table in enumerate(settings.pop("problems"), 1):
        problem = _read_problem(path, number, table, settings.get("tolerance"))
        for earlier, other in enumerate(problems, 1):
            if other.id.casefold() == problem.id.casefold():
                raise PencilMLError(
                    f"{place(path, number, 'id')}: problem {earlier} is already called "
                    f"'{other.id}'. Give this one its own id, such as id = \"{other.id}-{number}\"."
                )
        problems.append(problem)
    settings.pop("tolerance", None)
    shares = Shares(
        settings.pop("diagnosed_follow_through", Shares.diagnosed),
        settings.pop("undiagnosed_follow_through", Shares.undiagnosed),
    )
    quiz = Quiz(settings.pop("title", "Quiz"), tuple(problems), shares=shares, **settings)
    return QuizFile(path, quiz, catalogue)


def _read_problem(
    path: Path, number: int, table: Mapping[str, Any], tolerance: float | None
) -> ProblemSpec:
    settings = _read_table(path, number, table, _PROBLEM_KEYS)
    with located(path, number, "family"):
        if "family" not in settings:
            raise ValueError("is missing. 'pencilml list' shows the families.")
    families = settings.pop("family")
    if isinstance(by_part := settings.get("points"), dict | tuple):
        each = by_part.values() if isinstance(by_part, dict) else by_part
        with located(path, number, "points"):
            settings |= {"points": _points(round(sum(each), 2)), "part_points": by_part}
    if len(families) > 1:
        settings.setdefault("points", POOL_POINTS)
        with located(path, number, "givens"):
            if "givens" in settings:
                raise ValueError("belong to one family, but this problem has a pool of them")
    settings.setdefault("id", "+".join(sorted(families)))
    settings.setdefault("tolerance", tolerance)
    return ProblemSpec(families=families, **settings)


def check_parts(path: Path, quiz: Quiz, spec: ProblemSpec, asked: Iterable[Sequence[str]]) -> None:
    """Refuse what is set by part, unless it fits the parts that each paper asks."""
    if not spec.part_points:
        return
    number = [other.id for other in quiz.problems].index(spec.id) + 1
    for parts in asked:
        with located(path, number, "points"):
            check_fit(spec.part_points, parts, needs_all=True)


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
    for position, text in enumerate(read_text(path, MOST_SETTINGS_BYTES).splitlines(), 1):
        starts = bool(re.match(r"\s*\[\[\s*problems\s*\]\]", text, re.I))
        problem += starts
        if problem == (number or 0) and (starts or name.match(text)):
            line = position
            if not starts:
                break
    where = [str(path), line and f"line {line}", number and f"problem {number}", f"'{key[:60]}'"]
    return ", ".join(part for part in where if part)


def _text(value: Any, most: int = MOST_LINE) -> str:
    if isinstance(value, bool | list | dict) or value is None:
        raise ValueError("must be text in quotes")
    if len(str(value)) > most:
        raise ValueError(f"is longer than the limit of {most:,} characters")
    return str(value).strip()


def _name(value: Any) -> str:
    if not (name := _text(value)):
        raise ValueError("is empty")
    return name


def _names(value: Any) -> tuple[str, ...]:
    """A list, or one text with commas."""
    listed = value if isinstance(value, list) else _text(value).split(",")
    if not listed:
        raise ValueError("is empty")
    return tuple(dict.fromkeys(map(_name, listed)))


def _families(value: Any) -> tuple[str, ...]:
    return tuple(dict.fromkeys(re.sub(r"[_ ]", "-", name.lower()) for name in _names(value)))


def _instructions(value: Any) -> str:
    lines = value if isinstance(value, list) else [value]
    return _text("\n".join(_text(line, MOST_INSTRUCTIONS) for line in lines), MOST_INSTRUCTIONS)


def _date(value: Any) -> str:
    return f"{value:%Y-%m-%d %H:%M}" if isinstance(value, datetime.datetime) else _text(value)


def _duration(value: Any) -> str:
    if isinstance(value, datetime.time):
        value = value.hour * 60 + value.minute
    text = _text(value)
    if not re.fullmatch(r"-?[\d.]+", text):
        return text
    if not text.isdigit() or int(text) == 0:
        raise ValueError('must be whole minutes, such as 75, or text, such as "1.5 hours"')
    return f"{text} minute" + "s" * (text != "1")


def _one_of(*choices: str) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        if (choice := _text(value).lower()) not in choices:
            raise ValueError(f"cannot be '{value}'. {suggest(choice, choices)}")
        return choice

    return read


def _number(value: Any, example: str) -> Decimal:
    """Not negative. Text may end in a percent sign."""
    if isinstance(value, Decimal) and value.is_finite() and value >= 0:
        return value
    if not (found := _NUMBER.fullmatch(str(value).strip())):
        raise ValueError(f"must be a number such as {example}, not {str(value)[:60]}")
    if re.fullmatch(r"[1-9]\d*,\d{3}", found[1]):
        raise ValueError(f"{value} is ambiguous. Use a decimal point, and no thousands separator.")
    return Decimal(found[1].replace(",", ".")) / (100 if found[2] else 1)


def _points(value: Any) -> float:
    points = _number(value, "10 or 2.5")
    if points > MOST_POINTS or points != round(points, 2) or "%" in str(value):
        raise ValueError(f"must be a number from 0 to {MOST_POINTS}, with at most two decimals")
    return float(points)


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


def _tolerance(value: Any) -> float:
    share = _number(value, '0.02 or "2%"')
    if 1 <= share < 100 and "%" not in str(value):
        raise ValueError(
            f'{share} would mean {share * 100}%. For {share}%, write "{share}%" or {share / 100}.'
        )
    if not Decimal("1e-9") <= share < 1:
        raise ValueError('must be above 0 and below 100%, such as 0.02 or "2%"')
    return float(share)


def _share(value: Any) -> float:
    share = _number(value, '0.5 or "50%"')
    if share > 1:
        raise ValueError('must be from 0 to 1, such as 0.5 or "50%"')
    return float(share)


def _yes_or_no(value: Any) -> bool:
    answer = {"true": True, "yes": True, "false": False, "no": False}.get(str(value).lower())
    if answer is None:
        raise ValueError("write true or false")
    return answer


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
    "title": _name,
    "date": _date,
    "duration": _duration,
    "instructions": _instructions,
    "paper": _one_of("a4", "letter"),
    "tolerance": _tolerance,
    "diagnosed_follow_through": _share,
    "undiagnosed_follow_through": _share,
    "partial_credit": _yes_or_no,
    "families": _name,
    "secret": _name,
    "problems": _problems,
}
_PROBLEM_KEYS: Readers = {
    "family": _families,
    "id": _name,
    "level": _one_of(*LEVELS),
    "points": _one_or_by_part(_points),
    "parts": _names,
    "tolerance": _tolerance,
    "givens": _givens,
}
