"""Change a student's id. They keep their paper, their responses and their grade."""

from pencilml._quiz.built import BuiltQuiz, student_of
from pencilml._quiz.enrolment import described
from pencilml._quiz.file_names import FileNames
from pencilml._quiz.folder import FEEDBACK
from pencilml._quiz.printing import remove_printed
from pencilml._storage.quiz import Person, Sitting
from pencilml._tables.roster import MOST_CHARACTERS, tidy_id
from pencilml.generator.errors import PencilMLError


def rename(built: BuiltQuiz, sitting: Sitting, typed: str) -> str:
    """Returns what was done. Their files are removed, and must be written again."""
    store, id, old = built.store, tidy_id(typed), student_of(sitting)
    if not 0 < len(id) <= MOST_CHARACTERS or not id.isprintable():
        raise PencilMLError(f"an id is one line of 1 to {MOST_CHARACTERS} characters")
    with built.revising():
        double = _double(built, sitting, id)
        if double:
            store.sittings.withdraw_double(double, sitting)
        lms = {name: id if text == old.id else text for name, text in old.lms.items()}
        person = (double and double.person) or Person(id, old.name, old.email, lms)
        others = (
            file for number, file in store.sittings.files().items() if number != sitting.number
        )
        store.sittings.rename(sitting, person._replace(id=id), FileNames(others).take(id))
        store.results.record("rename", id, before=old.id, after=id)
        store.printouts.outdate_papers(sitting.number)
        _remove_files(built, [sitting, double] if double else [sitting])
    withdrawn = f" The second paper, which was made for {id}, is withdrawn." * bool(double)
    return f"{described(old)} now has the id {id}.{withdrawn}"


def _double(built: BuiltQuiz, sitting: Sitting, id: str) -> Sitting | None:
    """The second student that a roster with the new id has made of them."""
    alike = (other for other in built.sittings if other.id.casefold() == id.casefold())
    double = next(alike, None) or built.store.sittings.find(id)
    if double is None or double.number == sitting.number:
        return None
    store, old, new = built.store, student_of(sitting), student_of(double)
    same = [
        a and a.casefold() == b.casefold()
        for a, b in ((old.email, new.email), (old.name, new.name))
    ]
    if not any(same):
        raise PencilMLError(
            f"{described(new)} already has that id, with another name and address. Choose another."
        )
    responses = store.responses.of(double.number, store.responses.counted_imports())
    is_answered = any(r.text and r.source.way != "trial" for r in responses)
    if is_answered or store.judgements.scores(double.number):
        raise PencilMLError(
            f"{described(new)} has answers or scores on a paper of their own. If they belong to "
            f"the paper of {old.id}, take them back with 'pencilml grade --undo' first."
        )
    return double


def _remove_files(built: BuiltQuiz, sittings: list[Sitting]) -> None:
    names, printouts = {s.number: s.file for s in sittings}, built.store.printouts
    for (number, _), printed in printouts.papers().items():
        if number in names:
            remove_printed(built.folder, printed.files)
    for number, format in printouts.feedback():
        if number in names:
            (built.folder / FEEDBACK / f"{names[number]}.{format}").unlink(missing_ok=True)
