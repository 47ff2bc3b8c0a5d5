"""Lines in and out: wrapping, colour, line editing and the words that are commands."""

import io
import os
import shutil
import sys
from collections.abc import Mapping
from contextlib import suppress
from textwrap import fill, indent
from typing import Any

import click

from pencilml._practice.views import PartView
from pencilml.grader import MadeOf, kind_named
from pencilml.render import to_text
from pencilml.render.source import one_line

INDENT = "    "
_WIDTHS = range(40, 101)
_SYNONYMS = {"?": "help", "q": "quit", "exit": "quit", "solve": "solution", "reveal": "solution"}


class Console:
    def __init__(self) -> None:
        sys.stdin = sys.stdin or io.StringIO()  # None if it was closed.
        self.is_interactive = sys.stdin.isatty() and sys.stdout.isatty()
        self.has_colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        if self.is_interactive:
            with suppress(ImportError):
                import readline  # noqa: F401 (importing it is what gives `input` line editing)
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")

    @property
    def width(self) -> int:
        columns = shutil.get_terminal_size().columns if sys.stdout.isatty() else 80
        return min(max(columns, _WIDTHS[0]), _WIDTHS[-1])

    def styled(self, text: str, **style: Any) -> str:
        """Click drops the colour again where the output is not a terminal."""
        return click.style(text, **style) if style and self.has_colour else text

    def line(self, text: str = "") -> None:
        click.echo(text)

    def say(self, text: str, margin: str = "", **style: Any) -> None:
        """Plain text, wrapped."""
        wrapped = fill(one_line(text), self.width - len(margin), break_on_hyphens=False)
        self.line(self.styled(indent(wrapped, margin), **style))

    def markdown(self, text: str, margin: str = "", label: str = "", **style: Any) -> None:
        """The label takes the place of the first line's margin, and has the style."""
        body = indent(to_text(text, self.width - len(margin)), margin)
        self.line(self.styled(label, **style) + body[len(label) :] if label else body)

    def heading(self, text: str) -> None:
        self.line()
        self.say(text, bold=True, fg="cyan")
        self.line(self.styled("─" * min(len(text), self.width), fg="cyan"))

    def commands(self, meanings: Mapping[str, str]) -> None:
        for name, meaning in meanings.items():
            self.line(f"{INDENT}{self.styled(name.ljust(10), bold=True)}{meaning}")

    def read(self, prompt: str) -> str:
        """Raises EOFError at the end of input."""
        typed = input(prompt)
        if not self.is_interactive:
            self.line(one_line(typed))
        return typed

    def read_answer(self, prompt: str, part: PartView) -> str:
        """At a terminal, a matrix may be typed or pasted a row to a line."""
        lines = [self.read(prompt)]
        while self.is_interactive and lines[-1].strip() and _lacks_rows(lines, part):
            lines.append(self.read("… ".rjust(len(prompt))))
        return ("\n" if "[" in lines[0] else "; ").join(filter(str.strip, lines))


def _lacks_rows(lines: list[str], part: PartView) -> bool:
    if not part.boxes.has_rows or len(lines) >= part.shape[0]:
        return False
    text = "".join(lines)
    if "[" in text:
        return text.count("[") > text.count("]")
    row = lines[0].replace(",", " ").split()
    return ";" not in text and len(row) == part.shape[1] > 1 and row[0] not in ("go", "goto")


def command_in(typed: str, part: PartView | None = None) -> str:
    """The text as a command would be spelt. After a colon it is one even if it is an answer too."""
    word = " ".join(typed.lower().split())
    labels = {label.lower() for label in part.options} if part else set()
    may_be_variable = word == "q" and part and kind_named(part.kind).made_of is MadeOf.SYMBOLS
    if word in labels or may_be_variable:
        return ""
    word = word.lstrip(":/")
    return _SYNONYMS.get(word, word)
