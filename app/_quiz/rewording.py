"""Give issued problems today's words for the same numbers."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from hashlib import sha256

from pencilml._quiz.built import BuiltQuiz
from pencilml._quiz.issued import thaw
from pencilml._quiz.quiz_file import QuizFile
from pencilml._quiz.spec import ProblemSpec, Quiz
from pencilml._storage.database import Frozen
from pencilml.generator.errors import PencilMLError
from pencilml.generator.marking import reproduces


def with_wording(
    built: BuiltQuiz, file: QuizFile, renewed: Collection[str], warn: Callable[[str], None]
) -> Quiz:
    """Each problem with a digest of the rewording files that its papers were written from."""
    issued = {} if built.is_empty else {spec.id: spec for spec in built.quiz.problems}
    problems = []
    for spec in file.quiz.problems:
        wording = _digest(file, spec)
        if spec.id in issued and spec.id not in renewed and issued[spec.id].wording != wording:
            warn(
                f"the rewording of '{spec.id}' has changed, but issued papers keep their words. "
                f"To give them the new ones for the same numbers, add --reword {spec.id}"
            )
            wording = issued[spec.id].wording
        problems.append(replace(spec, wording=wording))
    return replace(file.quiz, problems=tuple(problems))


def _digest(file: QuizFile, spec: ProblemSpec) -> str:
    known = file.catalogue.index()
    paths = (known[family].rewording for family in sorted(spec.families) if family in known)
    text = b"".join(path.read_bytes() for path in paths if path)
    return sha256(text).hexdigest()[:16] if text else ""


def reworded(
    built: BuiltQuiz, file: QuizFile, ids: Collection[str]
) -> Iterator[tuple[int, Frozen]]:
    """By each draw's number. Own questions take their words from the settings instead."""
    specs = {spec.id: spec for spec in file.quiz.problems if spec.id in ids and not spec.question}
    for draw in built.store.papers.draws() if specs else ():
        if draw.problem in specs:
            old = thaw(built.store.papers.frozen(draw.number), file.catalogue)
            new = old.solved_again(file.catalogue, specs[draw.problem])
            if not reproduces(old.graph, old.keys):
                raise PencilMLError(
                    f"'{draw.problem}' no longer gives the keys that were issued, so it cannot be "
                    "reworded. Use --reissue, or first 'pencilml grade --new-keys'."
                )
            yield draw.number, new
