"""Typst, which makes PDFs and pictures. It has no build for Windows on ARM, so it may be absent."""

from collections.abc import Collection
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from pencilml.render.errors import NoTypstError

if TYPE_CHECKING:
    import typst


def is_installed() -> bool:
    return find_spec("typst") is not None


def check_printable(formats: Collection[str]) -> None:
    if "pdf" in formats and not is_installed():
        raise NoTypstError(
            "PDF needs the typst package, which has no build for Windows on ARM. Use --format html "
            "and print from a browser, or install PencilML on an x64 Python."
        )


@cache
def compiler() -> "typst.Compiler":
    return compiler_of(None)


def compiler_of(path: Path | None) -> "typst.Compiler":
    fonts = _fonts()
    import typst

    return typst.Compiler(path, font_paths=fonts)


@cache
def _fonts() -> "typst.Fonts":
    """Its bundled fonts only, so that every machine prints the same."""
    check_printable(["pdf"])
    import typst

    return typst.Fonts(include_system_fonts=False)
