"""Read course.toml."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from pencilml._files import MOST_SETTINGS_BYTES, read_settings, read_text
from pencilml._quiz import values
from pencilml._quiz.built import STORE, BuiltQuiz
from pencilml.generator.errors import PencilMLError, suggest

MOST_QUIZZES = 200


class Group(NamedTuple):
    name: str
    weight: float
    quizzes: tuple[str, ...]
    drop: int = 0


class Course(NamedTuple):
    path: Path
    """The file, or the folder of a quiz that stands alone."""
    title: str
    """Empty for a quiz that stands alone."""
    timezone: ZoneInfo | None
    """None is the machine's."""
    groups: tuple[Group, ...]
    folders: Mapping[str, Path]
    """By each quiz's name as the file writes it."""
    excused: Mapping[str, tuple[str, ...]]
    """By a student's id or address, the names of quizzes."""

    def own_file(self, name: str) -> Path:
        """Where something is kept that belongs to the whole course, and no student may see."""
        if self.path.is_dir():
            return self.path / STORE.parent / name
        return self.path.with_name(f"{self.path.stem}-{name}")

    def give_timezone(self, built: BuiltQuiz) -> None:
        """Its folder remembers it, for commands that are not told of the course."""
        if self.timezone and self.timezone != built.zone:
            with built.revising():
                built.store.timeline.set_timezone(self.timezone.key)


def read_course(path: Path) -> Course:
    """From a course file, or else one built quiz's folder."""
    if path.is_dir():
        name = path.resolve().name
        _check_built(path, path)
        return Course(path, "", None, (Group(name, 1, (name,)),), {name: path}, {})
    written = read_settings(path)
    if "problems" in written:
        raise PencilMLError(f"{path} is a quiz file. Name the folder that it was built into.")
    settings = _table(path, 0, written, _COURSE_KEYS)
    if not settings.get("groups"):
        raise PencilMLError(f"{path} has no groups. {_EXAMPLE}")
    groups = tuple(_group(path, n, table) for n, table in enumerate(settings["groups"], 1))
    folders = _folders(path, groups)
    if not any(group.weight for group in groups):
        raise PencilMLError(f"{path}: every group has the weight 0. Give one a weight.")
    with _located(path, 0, "excused"):
        excused = settings.get("excused", {})
        for name in (name for names in excused.values() for name in names if name not in folders):
            raise ValueError(f"there is no quiz '{name}' in a group. {suggest(name, folders)}")
    return Course(
        path, settings.get("title", "Course"), settings.get("timezone"), groups, folders, excused
    )


def _group(path: Path, number: int, table: Mapping[str, Any]) -> Group:
    settings = _table(path, number, table, _GROUP_KEYS)
    for key in ("name", "weight", "quizzes"):
        with _located(path, number, key):
            if key not in settings:
                raise ValueError(f"is missing. {_EXAMPLE}")
    group = Group(**settings)
    with _located(path, number, "drop"):
        if group.drop >= len(group.quizzes):
            raise ValueError("must leave at least one of the group's quizzes")
    return group


def _folders(path: Path, groups: tuple[Group, ...]) -> dict[str, Path]:
    folders: dict[str, Path] = {}
    for number, group in enumerate(groups, 1):
        with _located(path, number, "name"):
            if group.name in (other.name for other in groups[: number - 1]):
                raise ValueError("is that of an earlier group. Give each its own.")
        with _located(path, number, "quizzes"):
            for name in group.quizzes:
                if len(folders) == MOST_QUIZZES:
                    raise ValueError(f"brings the course past the limit of {MOST_QUIZZES} quizzes")
                folder = path.parent / Path(name.replace("\\", "/")).expanduser()
                _check_built(folder, path)
                if any(folder.samefile(other) for other in folders.values()):
                    raise ValueError(f"'{name}' is in the course twice. Remove one.")
                folders[name] = folder
    return folders


def _check_built(folder: Path, named_in: Path) -> None:
    if not (folder / STORE).is_file():
        remedy = "Name the folder that you gave to 'pencilml build --out'"
        where = ", or a course file" if folder == named_in else f", relative to {named_in.name}"
        raise PencilMLError(f"{folder} holds no built quiz. {remedy}{where}.")


def _table(
    path: Path, number: int, table: Mapping[str, Any], readers: values.Readers
) -> dict[str, Any]:
    settings = {}
    for written, value in table.items():
        key = re.sub(r"[-_ ]", "", written.lower())
        with _located(path, number, written):
            if key not in readers:
                above = number and key in _COURSE_KEYS
                advice = "Move it above the first [[groups]]." if above else suggest(key, readers)
                raise ValueError(f"is not a known key here. {advice}")
            if key in settings:
                raise ValueError("appears twice. Remove one.")
            settings[key] = readers[key](value)
    return settings


@contextmanager
def _located(path: Path, number: int, key: str) -> Iterator[None]:
    """Say where an error lies. Group 0 is the course itself."""
    try:
        yield
    except ValueError as error:
        text = read_text(path, MOST_SETTINGS_BYTES)
        starts = [0, *(found.start() for found in re.finditer(r"(?mi)^ *\[\[ *groups", text))]
        start = starts[min(number, len(starts) - 1)]
        end = starts[number + 1] if 0 < number < len(starts) - 1 else len(text)
        found = re.compile(rf"(?mi)^[ \t\[]*{re.escape(key)}\b").search(text, start, end)
        line = text.count("\n", 0, found.start() if found else start) + 1
        group = f", group {number}" * bool(number)
        raise PencilMLError(f"{path}, line {line}{group}, '{key[:60]}': {error}") from None


def _timezone(value: Any) -> ZoneInfo:
    known = {name.lower(): name for name in available_timezones()}
    if (name := values.name(value).lower().replace(" ", "_")) not in known:
        raise ValueError(f"'{value}' is no time zone. Write one such as \"Europe/Berlin\".")
    return ZoneInfo(known[name])


def _names(value: Any) -> tuple[str, ...]:
    names = value if isinstance(value, list) else values.text(value, 10_000).split(",")
    if not names:
        raise ValueError("is empty")
    return tuple(values.name(name).rstrip("/\\") for name in names)


def _weight(value: Any) -> float:
    """Only their proportions count, so a percent sign changes nothing."""
    return float(values.number(str(value).strip().removesuffix("%"), "40"))


def _count(value: Any) -> int:
    if not re.fullmatch(r"\d{1,3}", str(value).strip()):
        raise ValueError("must be a whole number, such as 1")
    return int(value)


def _groups(value: Any) -> list[dict[str, Any]]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise ValueError(_EXAMPLE)
    return value


def _excused(value: Any) -> dict[str, tuple[str, ...]]:
    if not isinstance(value, dict) or any(isinstance(each, dict) for each in value.values()):
        raise ValueError('must be a table with lines such as "1001" = ["hw2"]')
    return {student: _names(names) for student, names in value.items()}


_EXAMPLE = 'Write [[groups]], then name = "Homework", weight = 40 and quizzes = ["hw1", "hw2"].'
_COURSE_KEYS: values.Readers = {
    "title": values.name,
    "timezone": _timezone,
    "groups": _groups,
    "excused": _excused,
}
_GROUP_KEYS: values.Readers = {
    "name": values.name,
    "weight": _weight,
    "drop": _count,
    "quizzes": _names,
}
