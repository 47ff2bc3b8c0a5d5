"""What grading takes from the quiz file as it is now: points, tolerances, shares and own keys."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pencilml._catalogue import Catalogue
from pencilml._quiz import BuiltQuiz, ProblemSpec, Quiz, QuizFile, read_quiz
from pencilml._quiz.by_part import ByPart
from pencilml._quiz.online import Online
from pencilml._quiz.own import OwnQuestion, Working
from pencilml._quiz.quiz_file import check_parts

Note = Callable[[str], None]


def present_file(
    built: BuiltQuiz, catalogue: Catalogue, named: Path | None, note: Note
) -> QuizFile | None:
    if named or built.source.is_file():
        return read_quiz(named or built.source, catalogue, loads_images=False)
    note(
        f"{built.source} is gone, so the stored points and tolerances are used. "
        "If it has moved, name it with --quiz."
    )
    return None


def is_own_file(built: BuiltQuiz, edited: Quiz, note: Note) -> bool:
    """The file may have been reused for the next quiz, or left behind by a copy."""
    source = built.source
    if edited.title != built.quiz.title:
        note(
            f"{source} now has another title, so the stored points and tolerances are used. "
            "If it is still this quiz, name it with --quiz."
        )
        return False
    beside = built.folder.resolve().parent / source.name
    if beside.is_file() and not beside.samefile(source):
        note(
            f"The points and tolerances are those of {source}. For those of {beside}, "
            "name it with --quiz."
        )
    return True


def marked_as(quiz: Quiz, edited: Quiz) -> Quiz:
    specs = {spec.id: spec for spec in edited.problems}
    problems = tuple(_marked_as(spec, specs.get(spec.id)) for spec in quiz.problems)
    # A file that shares no problem with this quiz has been reused for another.
    if not any(spec.id in specs for spec in problems):
        return quiz
    quiz = replace(quiz, shares=edited.shares, partial_credit=edited.partial_credit)
    return replace(quiz, problems=problems, online=edited.online)


def check_points(built: BuiltQuiz, file: QuizFile) -> None:
    for spec in marked_as(built.quiz, file.quiz).problems:
        if spec.part_points != built.quiz.problem(spec.id).part_points:
            check_parts(file.path, file.quiz, spec, built.store.papers.parts_asked(spec.id))


def _marked_as(issued: ProblemSpec, edited: ProblemSpec | None) -> ProblemSpec:
    if edited is None or "family" in issued.differences(edited):
        return issued
    if bool(issued.working) != bool(edited.working):  # Then its points are for other parts.
        return replace(issued, tolerance=edited.tolerance)
    spec = replace(
        issued, points=edited.points, part_points=edited.part_points, tolerance=edited.tolerance
    )
    if issued.question and edited.question:
        return replace(spec, question=issued.question.corrected_by(edited.question))
    if issued.working and edited.working:
        working = issued.working.corrected_by(replace(edited.working, text=issued.working.text))
        return replace(spec, working=replace(working, points=edited.working.points))
    return spec


def left_to_build(quiz: Quiz, file: QuizFile) -> list[str]:
    """A note, if the file has changes that grading ignores."""
    names: tuple[str, ...] = ("title", "date", "duration", "instructions", "paper")
    names += ("subtitle", "cover", "formula_sheet", "titles", "room", "codes")
    ignored = [name for name in names if getattr(quiz, name) != getattr(file.quiz, name)]
    specs = {spec.id: spec for spec in file.quiz.problems}
    if [spec.id for spec in quiz.problems] != list(specs):
        ignored.append("the list of problems")
    reworded = []
    for spec in quiz.problems:
        edited = specs.get(spec.id, spec)
        ignored += [f"{key} of {spec.id}" for key in spec.differences(edited)]
        if bool(spec.working) != bool(edited.working):
            ignored.append(f"working and points of {spec.id}")
        if (
            spec.question
            and edited.question
            and not spec.question.asks_the_same_as(edited.question)
        ):
            reworded.append(
                f"So {spec.id} also keeps its stored key, model answer and rubric. If only its "
                f"wording was mended, run 'pencilml build --reword {spec.id}' and grade again."
            )
    note = (
        f"Grading ignores the change of {', '.join(ignored)} in {file.path}. "
        "Only 'pencilml build' changes the papers."
    )
    return [note, *reworded] if ignored else []


def differences(old: Quiz, new: Quiz) -> list[tuple[str, str, str]]:
    """Each setting that differs, with its old and new value."""
    before = _by_name(old)
    return [(name, before[name], now) for name, now in _by_name(new).items() if now != before[name]]


def _keyed(own: OwnQuestion) -> dict[str, str]:
    return {
        "correct": str([at + 1 for at in own.correct]),
        "model answer": repr(own.answer),
        "rubric": "; ".join(f"{item.points:+g} {item.text}" for item in own.rubric) or "none",
        "points for working": f"{own.points:g}" if isinstance(own, Working) else "",
    }


def _by_name(quiz: Quiz) -> dict[str, str]:
    values: dict[str, float | ByPart | None] = {
        f"{kind}_follow_through": share for kind, share in vars(quiz.shares).items()
    }
    for spec in quiz.problems:
        values |= {
            f"points of {spec.id}": spec.part_points or spec.points,
            f"tolerance of {spec.id}": spec.tolerance,
        }
    texts = {name: _written(value) for name, value in values.items()}
    for spec in quiz.problems:
        if own := spec.question or spec.working:
            texts |= {f"{key} of {spec.id}": text for key, text in _keyed(own).items()}
    for key, value in vars(quiz.online or Online()).items():
        texts[f"online {key}"] = "none" if value in ("", None) else str(value)
    return texts | {"partial_credit": str(quiz.credits_entries).lower()}


def _written(value: float | ByPart | None) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{part} {each:g}" for part, each in sorted(value.items()))
    if isinstance(value, Sequence):
        return ", ".join(map(_written, value))
    return "default" if value is None else f"{value:g}"
