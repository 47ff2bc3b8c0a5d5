"""Find the families: ours, installed packages', and those in folders that the user names.

Listing them reads only their templates' headers. A family's code runs when it is loaded.

A template is one of three things. With a Python file beside it, it is that code's text. Without
one, it is a family in one file if its header has givens, and else it rewords the family of its
name. Those two are never trusted.
"""

import hashlib
import sys
import traceback
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pencilml import templates
from pencilml.generator.errors import AuthorError, PencilMLError, suggest
from pencilml.generator.family import Family
from pencilml.generator.info import (
    TEMPLATE_SUFFIX,
    FamilyInfo,
    code_beside,
    declares_steps,
    id_of,
    read_info,
    reworded_by,
)

if TYPE_CHECKING:
    from pencilml.generator.problem import Blueprint

ENTRY_POINTS = "pencilml.families"
OWN_TOPIC = "own"


class _Source(NamedTuple):
    """A package whose folder holds families."""

    package: str
    folder: Path
    topic: str


@dataclass(frozen=True)
class Catalogue:
    folders: tuple[Path, ...] = ()
    """The user's own, in the order that they were named."""

    def including(self, *folders: Path) -> "Catalogue":
        for folder in folders:
            if not any(folder.glob(f"*{TEMPLATE_SUFFIX}")):
                raise PencilMLError(
                    f"{folder} is not a folder with families in it. 'pencilml new NAME' writes one."
                )
        return Catalogue(tuple(dict.fromkeys([*self.folders, *map(Path.resolve, folders)])))

    def index(self) -> dict[str, FamilyInfo]:
        """Every family by its id: ours in the order of a course, then the user's."""
        return {name: info for name, (info, _) in _scan(self.folders).items()}

    def find(self, name: str) -> FamilyInfo:
        return self._entry(name)[0]

    def is_built_in(self, name: str) -> bool:
        return self._entry(name)[1].startswith(f"{templates.__name__}.")

    def load(self, name: str) -> "Blueprint":
        return _load(*self._entry(name))

    def _entry(self, name: str) -> tuple[FamilyInfo, str]:
        entries = _scan(self.folders)
        if name not in entries:
            raise PencilMLError(f"there is no family '{name}'. {suggest(name, entries)}")
        return entries[name]


INSTALLED = Catalogue()
"""The families that need no folder to be named."""


@cache
def _scan(own: tuple[Path, ...]) -> dict[str, tuple[FamilyInfo, str]]:
    """A later source wins an id, so a family that we add never displaces a user's."""
    entries: dict[str, tuple[FamilyInfo, str]] = {}
    for source in (*_built_in(), *_installed(), *map(_as_package, own)):
        for template in sorted(source.folder.glob(f"[!.]*{TEMPLATE_SUFFIX}")):
            name = id_of(template)
            if name in entries and not (
                code_beside(template).is_file() or declares_steps(template)
            ):
                info, package = entries[name]
                entries[name] = reworded_by(template, info), package
            else:
                entries[name] = read_info(template, source.topic), source.package
    return entries


def _built_in() -> Iterator[_Source]:
    for topic in templates.TOPICS:
        name = topic.replace("-", "_")
        yield _Source(f"{templates.__name__}.{name}", Path(templates.__file__).parent / name, topic)


def _installed() -> Iterator[_Source]:
    from importlib.metadata import entry_points

    for point in sorted(entry_points(group=ENTRY_POINTS), key=lambda point: point.name):
        try:
            spec = find_spec(point.module)
        except ImportError:
            spec = None
        if spec is None or spec.submodule_search_locations is None:
            raise AuthorError(
                f"the {ENTRY_POINTS} entry point '{point.name}' must name a package, and "
                f"'{point.value}' is not one. Mend or uninstall the package that declares it."
            )
        for location in spec.submodule_search_locations:
            yield _Source(point.module, Path(location), point.name)


def _as_package(folder: Path) -> _Source:
    """As a package of its own, the folder's files can import each other and shadow nothing."""
    name = "pencilml_own_" + hashlib.sha256(bytes(folder)).hexdigest()[:12]
    spec = ModuleSpec(name, loader=None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    sys.modules.setdefault(name, module_from_spec(spec))
    return _Source(name, folder, OWN_TOPIC)


@cache
def _load(info: FamilyInfo, package: str) -> "Blueprint":
    from pencilml.generator.problem import Blueprint

    if info.rewording:
        return _reworded(info, info.rewording, package)
    if not info.code.is_file():
        raise AuthorError(
            f"{info.template} needs its steps: [givens] and [[parts]] in its header, "
            f"or {code_beside(info.template).name} beside it"
        )
    if info.is_one_file:
        from pencilml._one_file import load

        return load(info)
    try:
        module = import_module(f"{package}.{info.code.stem}")
    except AuthorError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if Path(frame.filename) == info.code]
        place = f"{info.code}, line {lines[-1]}" if lines else info.code
        raise AuthorError(f"{place}: {type(error).__name__}: {error}") from error
    family = getattr(module, "family", None)
    if not isinstance(family, Family):
        raise AuthorError(f"{info.code} must set family = Family(Givens)")
    return Blueprint(info, family)


def _reworded(info: FamilyInfo, words: Path, package: str) -> "Blueprint":
    from pencilml.generator.rewording import RewordedBlueprint

    if info.is_one_file:
        raise AuthorError(f"{words} rewords {info.template}, which is your own. Edit that instead.")
    _load(replace(info, rewording=None), package)
    # Its code runs once more, for a family whose feedback no other catalogue shares.
    spec = sys.modules[f"{package}.{info.code.stem}"].__spec__
    assert spec and spec.loader
    spec.loader.exec_module(module := module_from_spec(spec))
    return RewordedBlueprint(info, module.family, words)
