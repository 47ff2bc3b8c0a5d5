"""Change a student's id. They keep their paper, their responses and their grade."""

from pencilml._quiz.built import BuiltQuiz, student_of
from pencilml._quiz.file_names import FileNames
from pencilml._quiz.naming import described
from pencilml._quiz.printing import remove_files
from pencilml._quiz.seating import is_answered
from pencilml._storage.quiz import Person, Sitting
from pencilml._tables.roster import MOST_CHARACTERS, tidy, tidy_id
from pencilml.generator.errors import PencilMLError


def new_person(id: str, name: str, email: str) -> Person:
    """As typed on the command line."""
    texts = tidy_id(id), tidy(name), tidy(email)
    if not texts[0] or any(len(t) > MOST_CHARACTERS or not t.isprintable() for t in texts):
        raise PencilMLError(f"an id or a name is one line of 1 to {MOST_CHARACTERS} characters")
    return Person(*texts, {})


def rename(built: BuiltQuiz, sitting: Sitting, typed: str) -> str:
    """Returns what was done. Their files are removed, and must be written again."""
    store, id, old = built.store, new_person(typed, "", "").id, student_of(sitting)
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
        remove_files(built, [sitting, double] if double else [sitting])
    withdrawn = f" The second paper, which was made for {id}, is withdrawn." * bool(double)
    return f"{described(old)} now has the id {id}.{withdrawn}"


def _double(built: BuiltQuiz, sitting: Sitting, id: str) -> Sitting | None:
    """The second student that a roster with the new id has made of them."""
    alike = (other for other in built.sittings if other.id.casefold() == id.casefold())
    double = next(alike, None) or built.store.sittings.find(id)
    if double is None or double.number == sitting.number:
        return None
    old, new = student_of(sitting), student_of(double)
    same = [
        a and a.casefold() == b.casefold()
        for a, b in ((old.email, new.email), (old.name, new.name))
    ]
    if not any(same):
        raise PencilMLError(
            f"{described(new)} already has that id, with another name and address. Choose another."
        )
    if is_answered(built, double):
        raise PencilMLError(
            f"{described(new)} has answers or scores on a paper of their own. If they belong to "
            f"the paper of {old.id}, take them back with 'pencilml grade --undo' first."
        )
    return double
