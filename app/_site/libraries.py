"""The Python that the tutor imports, copied from this installation so that keys are the same."""

import re
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

import pencilml
from pencilml.generator.errors import PencilMLError

Files = dict[str, bytes]
"""By path, with slashes."""

_NEEDED = ("flask", "fsrs", "jinja2", "markdown-it-py", "mdit-py-plugins", "sympy")
"""All are pure Python, or have a pure fallback."""
_UNUSED_FOLDERS = {"tests", "benchmarks", "__pycache__", ".."}
_NOT_FOR_STUDENTS = {
    "_cli",
    "_desk",
    "_grading",
    "_host",
    "_lms",
    "_scanning",
    "shell",
    "__pycache__",
}
_LICENCE = re.compile("licen[cs]e|copying|notice", re.IGNORECASE)


def libraries() -> Files:
    """With their licences."""
    files = {}
    for distribution in _with_requirements(_NEEDED, set()):
        if distribution.files is None:
            raise PencilMLError(
                f"{distribution.name} was installed without a list of its files. "
                "Install PencilML in a virtual environment, and make the site from there."
            )
        for file in distribution.files:
            is_licence = file.parts[0].endswith(".dist-info") and _LICENCE.match(file.name)
            if is_licence or (file.suffix == ".py" and _UNUSED_FOLDERS.isdisjoint(file.parts)):
                files[file.as_posix()] = file.read_binary()
    return files


def own_code() -> Files:
    root = Path(pencilml.__file__).parent
    paths = (path.relative_to(root) for path in root.rglob("*") if path.is_file())
    return {
        f"pencilml/{path.as_posix()}": (root / path).read_bytes()
        for path in paths
        if _NOT_FOR_STUDENTS.isdisjoint(path.parts)
    }


def _with_requirements(names: tuple[str, ...], seen: set[str]) -> Iterator[metadata.Distribution]:
    """A requirement with a condition is for an extra, another system or an older Python."""
    for name in names:
        distribution = metadata.distribution(name)
        if distribution.name not in seen:
            seen.add(distribution.name)
            yield distribution
            always = (line for line in distribution.requires or () if ";" not in line)
            yield from _with_requirements(tuple(re.split(r"[^\w.-]", a)[0] for a in always), seen)
