"""Copy a course while it is hosted. Its stores go through SQLite, so each is whole."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pencilml._course import Course
from pencilml._files import writing
from pencilml._host.accounts import STORE_NAME
from pencilml._quiz import open_built
from pencilml._storage.database import copy_database
from pencilml.generator.errors import PencilMLError

_PASSING = (".tmp", ".sqlite-journal")


def back_up_course(course: Course, out: Path, note: Callable[[str], None]) -> Path:
    """Into a new folder, which appears only once it is whole. Returns the course's path in it."""
    if out.exists():
        raise PencilMLError(f"{out} is there already. Name a new folder, so that nothing is lost.")
    folders = [folder.resolve() for folder in course.folders.values()]
    if any(out.resolve().is_relative_to(folder) for folder in folders):
        raise PencilMLError(f"{out} is inside a quiz's folder. Name a folder elsewhere.")
    path = course.path.resolve()
    root = Path(os.path.commonpath([path.parent, *folders]))
    own = course.own_file(STORE_NAME).resolve()
    files = [path, own, *own.parent.glob(own.name.replace(STORE_NAME, "*"))] * path.is_file()
    for folder in folders:
        with open_built(folder, note) as store:
            source = Path(store.about().source)
        files += [source] * source.is_relative_to(root)
    draft = out.with_name(f".{out.name}.{os.getpid()}.tmp")
    try:
        with writing(out):
            draft.mkdir(0o700, parents=True)
            # The stores first, so that every photo and scan which they name is found afterwards.
            for is_store in (True, False):
                found = {*files, *(file for folder in folders for file in folder.rglob("*"))}
                for file in (file for file in found if (file.suffix == ".sqlite") == is_store):
                    _copy(file, draft / file.relative_to(root))
            draft.rename(out)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return out / path.relative_to(root)


def _copy(file: Path, copy: Path) -> None:
    if not file.is_file() or file.name.endswith(_PASSING):
        return
    copy.parent.mkdir(parents=True, exist_ok=True)
    if file.suffix == ".sqlite":
        copy_database(file, copy)
    else:
        with suppress(FileNotFoundError):  # A run of `grade` may just have removed it.
            shutil.copy2(file, copy)
