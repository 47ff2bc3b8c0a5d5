"""The instructor's own families and quizzes, and nothing else that lies beside them."""

import ast
import json
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import replace
from importlib.metadata import entry_points
from pathlib import Path
from tempfile import TemporaryDirectory

from pencilml._catalogue import ENTRY_POINTS, INSTALLED, Catalogue
from pencilml._practice import mock
from pencilml._quiz import ProblemSpec, Quiz, QuizFile, read_quiz
from pencilml._site.libraries import Files
from pencilml.generator.errors import PencilMLError
from pencilml.generator.info import TEMPLATE_SUFFIX, code_beside, id_of

_INDEX = "course.json"


def pack(
    paths: Sequence[Path], catalogue: Catalogue, modules: Set[str], warn: Callable[[str], None]
) -> Files:
    """`modules` are those that the browser has. What would fail there is refused here."""
    quizzes = []
    for path in paths:
        file = read_quiz(path, catalogue, warn)
        mock.minutes_for(path, file.quiz, mock.draw_exam(file, 0))
        quizzes.append([path.name, _public(file.quiz).to_data()])
        catalogue = file.catalogue
        if laid_open := [spec.id for spec in file.quiz.problems if _is_fixed(spec)]:
            warn(
                f"anyone who can open the site can read all of {path} but its secret and comments, "
                f"with the keys and model answers of {', '.join(laid_open)}. Do not set them in an "
                "exam."
            )
        elif file.quiz.secret:
            warn(f"the site shows which families {path} sets. Its secret is left out.")
    folders = [f"families-{number}" for number, _ in enumerate(catalogue.folders, 1)]
    files = {_INDEX: json.dumps({"folders": folders, "quizzes": quizzes}).encode()}
    for name, folder in zip(folders, catalogue.folders, strict=True):
        for path in _family_files(folder, modules):
            files[f"{name}/{path.relative_to(folder).as_posix()}"] = path.read_bytes()
    _try_out(files, catalogue)
    for point in entry_points(group=ENTRY_POINTS):
        warn(f"the families of {point.value} are left out. Name their folder with --families.")
    return files


def unpack(folder: Path) -> tuple[Catalogue, list[QuizFile]]:
    course = json.loads((folder / _INDEX).read_bytes())
    catalogue = INSTALLED.including(*(folder / name for name in course["folders"]))
    return catalogue, [
        QuizFile(folder / name, Quiz.from_data(data), catalogue) for name, data in course["quizzes"]
    ]


def _public(quiz: Quiz) -> Quiz:
    """With the secret, a student could draw everyone's real paper."""
    return replace(quiz, secret=None, problems=tuple(map(_without_paths, quiz.problems)))


def _without_paths(spec: ProblemSpec) -> ProblemSpec:
    if not (spec.question and spec.question.picture):
        return spec
    picture = replace(spec.question.picture, file=Path(spec.question.picture.file).name)
    return replace(spec, question=replace(spec.question, picture=picture))


def _is_fixed(spec: ProblemSpec) -> bool:
    return bool(spec.question or spec.givens or (spec.working and spec.working.answer))


def _family_files(folder: Path, modules: Set[str]) -> set[Path]:
    """The templates, their code, and what that imports from the folder."""
    found = set(folder.glob(f"[!.]*{TEMPLATE_SUFFIX}"))
    due = list(map(code_beside, found))
    while due:
        code = due.pop()
        if code not in found and code.is_file() and code.is_relative_to(folder):
            found.add(code)
            due += _imported_by(code, modules)
    return found


def _imported_by(code: Path, modules: Set[str]) -> Iterator[Path]:
    """The files beside it that it may mean."""
    try:
        tree = ast.parse(code.read_bytes())
    except SyntaxError as error:
        raise PencilMLError(f"{code}, line {error.lineno}: {error.msg}") from None
    for node in ast.walk(tree):
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        level, stem = (node.level, node.module) if isinstance(node, ast.ImportFrom) else (0, None)
        for alias in node.names:
            steps = f"{stem or ''}.{alias.name}".strip(".").split(".")
            if level:
                for depth in range(1, len(steps) + 1):
                    place = code.parents[level - 1].joinpath(*steps[:depth])
                    yield from (place.with_suffix(".py"), place / "__init__.py")
            elif steps[0] not in modules:
                raise PencilMLError(
                    f"{code}, line {node.lineno}: the site has no '{steps[0]}'. There a family can "
                    "use the standard library, SymPy and PencilML's solvers."
                )


def _try_out(files: Files, catalogue: Catalogue) -> None:
    """A copy shows whether a family needs a file that stays behind."""
    templates = (t for folder in catalogue.folders for t in folder.glob(f"[!.]*{TEMPLATE_SUFFIX}"))
    with TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
        copy = unpack(Path(folder))[0]
        for family in sorted(set(map(id_of, templates))):
            _draw_from(catalogue, family)
            try:
                _draw_from(copy, family)
            except (PencilMLError, OSError) as error:
                raise PencilMLError(
                    f"the family '{family}' needs a file that the site would lack, which takes "
                    f"only templates and the Python files that they import: {error}"
                ) from None


def _draw_from(catalogue: Catalogue, family: str) -> None:
    catalogue.load(family).draw(0, catalogue.find(family).levels[0])
