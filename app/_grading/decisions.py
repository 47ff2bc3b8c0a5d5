"""What an instructor decides by hand: overrides, voided parts and dismissed review items."""

from collections.abc import Iterable, Sequence

from pencilml._grading.gradebook import Gradebook
from pencilml._grading.model import ReviewItem, counted, marks_text, out_of, quoted
from pencilml._grading.work import Part, Work, load_work
from pencilml._quiz import BuiltQuiz, Labels, labels_of
from pencilml._storage.quiz import Import, Judgement, Sitting
from pencilml._tables.headings import own_spelling
from pencilml.generator.errors import PencilMLError, suggest
from pencilml.render.source import one_line

MOST_REASON = 2000


def find_part(sheets: Iterable[Labels], name: str) -> tuple[str, Part]:
    """The label and the ids of the part that a label or PROBLEM.PART names on these sheets."""
    every = dict.fromkeys(entry for labels in sheets for entry in labels.items())
    wanted = own_spelling(name.strip().casefold(), {label for label, _ in every})
    found = {part: label for label, part in every if wanted in _names(label, part)}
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


def _names(label: str, part: Part) -> list[str]:
    """A question of the quiz file's own also goes by its id, unless that is a number."""
    is_whole = label.isdecimal() and not part[0][0].isdecimal()
    return [label, ".".join(part).casefold(), *[part[0].casefold()] * is_whole]


def judge(
    book: BuiltQuiz,
    work: Work,
    label: str,
    judgement: Judgement | None,
    event: str,
    *,
    source: Import | None = None,
    place: str = "",
    who: str = "",
) -> None:
    """Store it with its history, inside the caller's transaction. None removes the last one."""
    part, store = work.labels[label], book.store
    if judgement == (old := work.overrides.get(part)):
        return
    about = work.sitting.number, work.draws[part[0]].number, part[1]
    store.judgements.set_score(*about, judgement, source and source.number, who)
    note = (
        " ".join(filter(None, [judgement.reason, place and f"({place})"]))
        if judgement
        else "removed"
    )
    store.results.record(event, work.sitting.id, label, _told(old), _told(judgement), note)


def _told(judgement: Judgement | None) -> str:
    if judgement and judgement.rubric is not None:
        return counted(len(judgement.rubric), "rubric item")
    return out_of(judgement.score, judgement.max) if judgement and judgement.is_scored else ""


def set_override(book: BuiltQuiz, sitting: Sitting, name: str, score: float, reason: str) -> None:
    with book.writing():
        work = load_work(book, sitting)
        label, part = find_part([work.labels], name)
        worth = work.worth(book.quiz, part)
        if part in book.store.judgements.voided() or not worth:
            raise PencilMLError(
                f"{label} is voided or has no points, so it cannot be given a score"
            )
        if not 0 <= score <= worth:
            raise PencilMLError(f"the score for {label} must be from 0 to {marks_text(worth)}")
        judgement = Judgement(score, worth, one_line(reason), work.typed(part))
        judge(book, work, label, judgement, "override")


def remove_override(book: BuiltQuiz, sitting: Sitting, name: str) -> None:
    with book.writing():
        work = load_work(book, sitting)
        label, part = find_part([work.labels], name)
        if part not in work.overrides:
            raise PencilMLError(f"{sitting.id} has no override for {label}")
        judge(book, work, label, None, "override")


def set_voided(book: Gradebook, name: str, voided: bool) -> None:
    label, part = find_part((labels_of(book.issued(sitting)) for sitting in book.roll()), name)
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
    set_dismissed(book, chosen.values(), True)


def set_dismissed(
    book: BuiltQuiz, items: Iterable[ReviewItem], dismissed: bool, who: str = ""
) -> None:
    store, event = book.store, "dismiss" if dismissed else "undismiss"
    with book.writing():
        before = store.judgements.dismissed()
        for item in (item for item in items if (item.id in before) != dismissed):
            store.judgements.set_dismissed(item.id, dismissed=dismissed, who=who)
            store.results.record(event, item.student, item.label, note=item.message)
