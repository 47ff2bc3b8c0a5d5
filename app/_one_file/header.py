"""The tables of a header, each knowing its lines, so that every complaint has a place."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from pencilml.generator import fields
from pencilml.generator.errors import AuthorError, suggest
from pencilml.generator.info import read_header, split_template

MOST_ENTRIES = 50
"""Of givens, parts, steps, a part's mistakes or options, and conditions."""
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,39}")
_RESERVED = """given index value ties figure check loop self caller varargs kwargs
    and or not if else in is true false none True False None"""
_EATEN = {"\b": "b", "\t": "t", "\f": "f", "\r": "r"}
_EATEN_NEWLINE = re.compile(r"\n(?=(u|abla|eq?|ot|otin)\b[^$]*\$)")


@dataclass(frozen=True)
class Table:
    data: dict[str, Any]
    path: Path
    source: str
    start: int = 0
    """Where in the source it begins."""

    @classmethod
    def of(cls, path: Path) -> "Table":
        return cls(read_header(path), path, split_template(path)[0])

    def _find(self, key: str) -> int:
        name = f"""["']?{re.escape(key)}["']?"""
        pattern = rf"(?m)(?:^|[{{,.])[ \t]*({name})[ \t]*[=.]|^[ \t]*\[+(?:\w+\.)?({name})[\].]"
        found = re.compile(pattern).search(self.source, self.start) if key else None
        return found.start(found.lastindex or 0) if found else self.start

    def line(self, key: str = "") -> int:
        return max(2, self.source.count("\n", 0, self._find(key)) + 1)

    def place(self, key: str = "") -> str:
        return f"{self.path}, line {self.line(key)}"

    def fault(self, key: str, message: str) -> AuthorError:
        return AuthorError(f"{self.place(key)}: {message}")

    def allow(self, keys: Collection[str]) -> None:
        for key in self.data:
            if key not in keys:
                raise self.fault(key, f"'{key}' has no meaning here. {suggest(key, keys)}")

    def table(self, key: str, example: str) -> "Table":
        data = self.data.get(key)
        if not (isinstance(data, dict) and data):
            raise self.fault(key, f"'{key}' needs a table, such as {example}")
        self._bound(key, data)
        return Table(data, self.path, self.source, self._find(key))

    def tables(self, key: str, example: str) -> list["Table"]:
        """Written as [[key]] several times, or as a list of tables in braces."""
        listed = self.data.get(key, [])
        if not (isinstance(listed, list) and all(isinstance(each, dict) for each in listed)):
            raise self.fault(key, f"'{key}' needs a list of tables. Write {example}")
        self._bound(key, listed)
        first = self.source.rfind("\n", 0, self._find(key)) + 1
        heading = re.compile(rf"(?m)^[ \t]*\[\[ *(?:\w+\.)?{key} *\]\]")
        if not heading.match(self.source, first):
            heading, first = re.compile(r"[\[,]\s*(?:#.*\s*)*(?=\{)"), self._find(key)
        starts = [found.end() for found in heading.finditer(self.source, first)]
        starts += [first] * len(listed)
        return [Table(d, self.path, self.source, at) for d, at in zip(listed, starts, strict=False)]

    def _bound(self, key: str, entries: Collection[Any]) -> None:
        if len(entries) > MOST_ENTRIES:
            raise self.fault(key, f"'{key}' is past the limit of {MOST_ENTRIES}. Remove some.")

    def text(self, key: str, example: str) -> str:
        text = self.data.get(key)
        if not (isinstance(text, str) and text.strip()):
            fault = "needs text in quotes" if key in self.data else "is missing"
            raise self.fault(key, f"'{key}' {fault}. Write {key} = {example}")
        eaten = [letter for code, letter in _EATEN.items() if re.search(code + "[a-z]", text)]
        if eaten := eaten or ["n"] * bool(_EATEN_NEWLINE.search(text)):
            raise self.fault(
                key,
                f"in double quotes, \\{eaten[0]} is not a backslash and a letter. "
                "Put text with TeX in 'single quotes'.",
            )
        return text

    def texts(self, key: str, example: str) -> list[str]:
        """One text, a list of them, or none."""
        written = self.data.get(key, [])
        listed = written if isinstance(written, list) else [written]
        self._bound(key, listed)
        return [
            Table({key: t}, self.path, self.source, self.start).text(key, example) for t in listed
        ]

    def number(self, key: str, default: int | None = None) -> Fraction:
        if key not in self.data and default is None:
            raise self.fault(key, f"'{key}' is missing. Add it, as in {{ from = 2, to = 6 }}")
        try:
            number: Fraction = fields.number()(self.data.get(key, default))
        except ValueError as error:
            raise self.fault(key, f"'{key}' {error}") from None
        return number

    def flag(self, key: str, default: bool) -> bool:
        flag = self.data.get(key, default)
        if not isinstance(flag, bool):
            raise self.fault(key, f"'{key}' must be true or false, without quotes")
        return flag

    def check_name(self, key: str, name: str) -> None:
        if not _NAME.fullmatch(name):
            raise self.fault(
                key,
                f"'{name[:60]}' cannot be a name. Use up to 40 letters a to z, digits and _, "
                "with a letter first.",
            )
        if name in _RESERVED.split():
            raise self.fault(key, f"the name '{name}' is reserved. Choose another.")
