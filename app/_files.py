"""Read users' files as they were saved, and write files all at once or not at all."""

import codecs
import json
import os
import re
import time
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any

from pencilml.generator.errors import PencilMLError

MOST_SETTINGS_BYTES = 1_000_000
MOST_DOTS = 50

_UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_BEYOND_ASCII = re.compile(r"[^\0-\x7f]")
_DRAFT = re.compile(r"\..+\.(?P<process>\d{1,9})\.tmp")
_LONGEST_DRAFTING_SECONDS = 24 * 60 * 60
_FENCED = re.compile(r"\A\s*```\w*(\n.*\n)```\Z", re.DOTALL)
# In double quotes, \beta, \frac and \theta start with an escape. This is how `repr` shows them.
_SWALLOWED_TEX = re.compile(r"\\(?:x08|x0c)[a-z]+|\\(?:theta|times|tau|rho|right|nabla)\b")
# The time that tomllib takes over a name such as a.b.c grows with the square of its length.
_DOTTED = re.compile(rf"""(?:\. *+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+') *+){{{MOST_DOTS + 1}}}""")
_BACKSLASHES = (
    "Inside double quotes, write each backslash twice. TOML's 'single quotes' need no such care."
)


def read_bytes(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(most + 1)
    except OSError as error:
        raise PencilMLError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > most:
        raise PencilMLError(f"{path} is larger than the limit of {most:,} bytes")
    return content


def read_text(path: Path, most: int, warn: Callable[[str], None] = lambda message: None) -> str:
    return decode(read_bytes(path, most), path, None, warn, "Save it as UTF-8")


def decode(
    content: bytes, path: Path, encoding: str | None, warn: Callable[[str], None], remedy: str
) -> str:
    """Unicode is read as such whatever `encoding` says, so that a folder may hold both."""
    text = _decoded(content, "utf-16" if content.startswith(_UTF_16_MARKS) else "utf-8-sig")
    if text is not None:
        return text
    if content.startswith(codecs.BOM_UTF8):
        raise PencilMLError(f"{path} mixes UTF-8 with other bytes. Save it again as UTF-8.")
    text = _decoded(content, encoding or "cp1252")
    if text is None:
        odd_bytes = "NUL" if b"\0" in content else "unknown"
        raise PencilMLError(
            f"{path} is not text in Unicode or {encoding or 'cp1252'}: it has {odd_bytes} bytes. "
            f"{remedy}."
        )
    if not encoding and (odd := _BEYOND_ASCII.search(text)):
        start = max(odd.start() - 20, text.rfind("\n", 0, odd.start()) + 1)
        sample = text[start : odd.end() + 20].splitlines()[0]
        warn(f"{path} is not Unicode, and was read as cp1252. Is {sample!r} garbled? {remedy}.")
    return text


def _decoded(content: bytes, encoding: str) -> str | None:
    try:
        text = content.decode(encoding)
    except UnicodeError:
        return None
    return None if "\0" in text else text


def read_settings(path: Path, warn: Callable[[str], None] = lambda message: None) -> dict[str, Any]:
    """A JSON or TOML file. Decimals come back as `Decimal`, exactly as they were written."""
    text = "\n".join(read_text(path, MOST_SETTINGS_BYTES, warn).splitlines())
    # Text copied from a web page brings no-break spaces, and sometimes its code fence.
    text = _FENCED.sub(r"\1", text.replace("\xa0", " ").rstrip())
    is_json = text.lstrip().startswith("{") or path.suffix.lower() == ".json"
    if _DOTTED.search(text):
        raise PencilMLError(f"{path} has a name with more than the limit of {MOST_DOTS} dots")
    try:
        if is_json:
            data = json.loads(text, parse_float=Decimal, object_pairs_hook=_without_repeats)
        else:
            data = tomllib.loads(text, parse_float=Decimal)
        shown = repr(data)  # This refuses a number of thousands of digits.
    except (ValueError, ArithmeticError, RecursionError) as error:
        language = "JSON" if is_json else "TOML"
        remedy = _remedy(text, str(error), language)
        raise PencilMLError(f"{path} is not valid {language}: {error}. {remedy}") from None
    if not isinstance(data, dict):
        raise PencilMLError(f'{path} must hold names with values, as in {{"name": 1}}')
    if swallowed := _SWALLOWED_TEX.search(shown.replace("\\\\", "")):
        command = swallowed[0].replace("x08", "b").replace("x0c", "f")
        line = text.count("\n", 0, max(text.find(command), 0)) + 1
        raise PencilMLError(
            f"{path}, line {line}: {command} would lose its first letter. {_BACKSLASHES}"
        )
    return data


def _remedy(text: str, error: str, language: str) -> str:
    place = re.search(r"line (\d+)", error)
    line = text.split("\n")[int(place[1]) - 1].strip() if place else ""
    if "appears twice" in error or "overwrite" in error:
        return "Give each name once."
    if not text:
        return "The file is empty."
    if language == "JSON" and line.startswith(("//", "/*", "#", "]", "}")):
        return "JSON allows no comments, and no comma before a closing bracket."
    if "\\" in line:
        return _BACKSLASHES
    return 'Text and fractions need straight quotes, as in "1/3", and decimals a point, as in 0.5.'


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for name, times in Counter(name for name, _ in pairs).items():
        if times > 1:
            raise ValueError(f"'{name}' appears twice")
    return dict(pairs)


def write_atomically(path: Path, content: bytes) -> None:
    """A failure leaves whatever was at the path before."""
    with writing(path):
        if path.exists() and not path.is_file():
            path.write_bytes(content)  # A pipe or a device must not be replaced.
            return
        with _draft_of(path.resolve() if path.is_symlink() else path) as draft:
            draft.write_bytes(content)


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """For a file too large to hold in memory: a draft that takes its place once it is whole."""
    with writing(path), _draft_of(path) as draft:
        yield draft


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PencilMLError(f"cannot write {path}: {error.strerror or error}") from None


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    draft = path.with_name(f".{path.name[:100]}.{os.getpid()}.tmp")
    try:
        yield draft
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def is_abandoned(path: Path) -> bool:
    """Whether this is a draft that no process will finish."""
    if not (draft := _DRAFT.fullmatch(path.name)):
        return False
    try:
        if os.name == "posix":  # On Windows, this would end the process.
            os.kill(int(draft["process"]), 0)
        return time.time() - path.stat().st_mtime > _LONGEST_DRAFTING_SECONDS
    except OSError as error:
        return isinstance(error, ProcessLookupError)
