"""What an instructor decides by hand: overrides, voided parts and dismissed review items."""

from collections.abc import Iterable, Sequence

from pencilml._grading.gradebook import Gradebook
from pencilml._grading.model import ReviewItem, marks_text, out_of, quoted
from pencilml._grading.work import Part, load_work
from pencilml._quiz import BuiltQuiz, Labels, labels_of
from pencilml._storage.quiz import Override, Sitting
from pencilml.generator.errors import PencilMLError, suggest
from pencilml.render.source import one_line


def _find_part(sheets: Iterable[Labels], name: str) -> tuple[str, Part]:
    """The label and the ids of the part that a label or PROBLEM.PART names on these sheets."""
    every = dict.fromkeys(entry for labels in sheets for entry in labels.items())
    wanted = name.strip().casefold()
    found = {part: label for label, part in every if wanted in (label, ".".join(part).casefold())}
    if not found:
        known = (".".join(part) if "." in name else label for label, part in every)
        raise PencilMLError(f"there is no part {quoted(name)}. {suggest(name, known)}")
    if len(found) > 1:
        raise PencilMLError(
            f"{wanted} is not the same part on every sheet. "
            f"Name one of: {', '.join(map('.'.join, found))}."
        )
    ((part, label),) = found.items()
    return label, part


def set_override(book: BuiltQuiz, sitting: Sitting, name: str, score: float, reason: str) -> None:
    store = book.store
    with book.writing():
        work = load_work(book, sitting)
        label, part = _find_part([work.labels], name)
        issued = work.issued[part[0]]
        points = issued.points(book.quiz.worth(book.quiz.problem(part[0])))
        worth = points[issued.keys.index(work.key(part))]
        if part in store.judgements.voided() or not worth:
            raise PencilMLError(
                f"{label} is voided or has no points, so it cannot be given a score"
            )
        if not 0 <= score <= worth:
            raise PencilMLError(f"the score for {label} must be from 0 to {marks_text(worth)}")
        old, new = (
            work.overrides.get(part),
            Override(score, worth, one_line(reason), work.typed(part)),
        )
        if new != old:
            store.judgements.set_score(sitting.number, work.draws[part[0]].number, part[1], new)
            before = out_of(old.score, old.max) if old else ""
            store.results.record(
                "override", sitting.id, label, before, out_of(score, worth), new.reason
            )


def remove_override(book: BuiltQuiz, sitting: Sitting, name: str) -> None:
    store = book.store
    with book.writing():
        work = load_work(book, sitting)
        label, part = _find_part([work.labels], name)
        if not (old := work.overrides.get(part)):
            raise PencilMLError(f"{sitting.id} has no override for {label}")
        store.judgements.set_score(sitting.number, work.draws[part[0]].number, part[1], None)
        before = out_of(old.score, old.max)
        store.results.record("override", sitting.id, label, before, note="removed")


def set_voided(book: Gradebook, name: str, voided: bool) -> None:
    label, part = _find_part((labels_of(book.issued(sitting)) for sitting in book.roll()), name)
    store = book.store
    with book.writing():
        if (part in store.judgements.voided()) == voided:
            book.notes.append(f"{label} is {'already' if voided else 'not'} voided.")
            return
        store.judgements.set_voided(*part, voided=voided)
        store.results.record("void" if voided else "unvoid", label=label, note=".".join(part))


def dismiss(book: BuiltQuiz, review: Sequence[ReviewItem], names: Iterable[str]) -> None:
    """Each name is an item's id, or a kind, which stands for today's items of that kind."""
    chosen: dict[str, ReviewItem] = {}
    for name in names:
        found = {item.id: item for item in review if name.strip().lower() in (item.id, item.kind)}
        if not found:
            raise PencilMLError(
                f"nothing on the review list has the id or kind {quoted(name)}. "
                "The list is in instructor/review.csv."
            )
        chosen |= found
    with book.writing():
        dismissed = book.store.judgements.dismissed()
        for item in (item for item in chosen.values() if item.id not in dismissed):
            book.store.judgements.dismiss(item.id)
            book.store.results.record("dismiss", item.student, item.label, note=item.message)
