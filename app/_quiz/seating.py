"""Who works which paper: shared versions, spares, make-ups and dropped students.

A student has one sitting that counts, whose files bear their id. Their earlier ones are kept.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from pencilml._quiz.built import BuiltQuiz, student_of
from pencilml._quiz.file_names import FileNames
from pencilml._quiz.naming import described, find_student
from pencilml._quiz.printing import remove_files
from pencilml._quiz.reporter import Reporter
from pencilml._storage.quiz import Person, Sitting, StoredPaper
from pencilml._tables import Student
from pencilml.generator.errors import PencilMLError, suggest


def deal(
    versions: Sequence[StoredPaper],
    newcomers: Sequence[Student],
    roster: Sequence[Student],
    seated: Sequence[Sitting],
) -> list[StoredPaper]:
    """For each newcomer, the least used version that neither neighbour on the list has."""
    has = {sitting.id: sitting.paper for sitting in seated if sitting.person}
    listed = dict.fromkeys(student.id for student in roster)
    order = [*(id for id in has if id not in listed), *listed]
    places, uses = {id: at for at, id in enumerate(order)}, Counter(has.values())
    for new in newcomers:
        at = places[new.id]
        beside = [has.get(id) for id in order[max(at - 1, 0) : at + 2]]
        has[new.id] = min(versions, key=lambda version: (beside.count(version), uses[version]))
        uses[has[new.id]] += 1
    return [has[new.id] for new in newcomers]


def make_ups(built: BuiltQuiz, students: Iterable[str], report: Reporter) -> dict[str, Sitting]:
    """By the name of the paper to be drawn, the sitting that it follows."""
    due = {}
    for sitting in (_find_person(built.sittings, name) for name in students):
        who = described(student_of(sitting))
        if sitting.paper.kind == "make-up" and not is_answered(built, sitting):
            report.note(f"{who} already has a make-up paper, which has no answers yet.")
        else:
            due[f"{sitting.id} after sitting {sitting.number}"] = sitting
            report.note(f"{who} gets a make-up paper. Their answers will be marked against it.")
    return due


def is_answered(built: BuiltQuiz, sitting: Sitting) -> bool:
    store = built.store
    responses = store.responses.of(sitting.number, store.responses.counted_imports())
    is_real = (response.text and response.source.way != "trial" for response in responses)
    is_scanned = any(scan.decision != "discard" for scan in store.scans.of(sitting.number))
    return any(is_real) or is_scanned or bool(store.judgements.scores(sitting.number))


def papers_of(built: BuiltQuiz, sitting: Sitting) -> dict[str, StoredPaper]:
    """Those that they have had, the first as "paper-1"."""
    own = [sitting, *(s for s in built.ended("replaced") if s.id == sitting.id)]
    return {f"paper-{n}": s.paper for n, s in enumerate(sorted(own), 1)}


def move(built: BuiltQuiz, old: Sitting, paper: StoredPaper) -> None:
    """Make this paper the one that counts for a student. Inside a revision."""
    sittings, files = built.store.sittings, FileNames(built.store.sittings.files().values())
    waiting = [s for s in built.ended("replaced") if s.id == old.id]
    waiting += [s for s in built.sittings if s.is_unused_spare]
    new = next((sitting for sitting in waiting if sitting.paper == paper), None)
    remove_files(built, [old, new] if new else [old])
    # A spare that was photocopied has several sittings. Only the last to leave sets it free.
    if old.paper.kind == "spare" and sum(s.paper == old.paper for s in built.sittings) == 1:
        sittings.put(old._replace(person=None, file=files.take(old.paper.name)))
    else:
        label = next(name for name, own in papers_of(built, old).items() if own == old.paper)
        sittings.put(old._replace(file=files.take(f"{old.file}-{label}"), ended="replaced"))
    if new:
        sittings.put(new._replace(person=old.person, file=old.file, ended=None))
    else:
        sittings.add(paper, old.person, old.file)
    before, after = (own.version or own.kind for own in (old.paper, paper))
    built.store.results.record("paper", old.id, before=before, after=after)


def assign(built: BuiltQuiz, student: str, name: str, newcomer: Person | None) -> str:
    """Give a student a spare, a version or an earlier paper of theirs. Returns what was done."""
    built.check_not_sat()
    with built.revising():
        if newcomer and not built.store.sittings.find(newcomer.id):
            return _seat_newcomer(built, newcomer, _find_paper(built, name, {}))
        old = _find_person(built.sittings, student, " Add a new student with --name.")
        paper, who = _find_paper(built, name, papers_of(built, old)), described(student_of(old))
        if paper == old.paper:
            return f"{who} already has {name}."
        move(built, old, paper)
        kept = (
            " The answers stored so far stay with the paper before. "
            "If they are for this one, grade their file again."
        )
        return f"{who} now has {name}." + kept * is_answered(built, old)


def seat(built: BuiltQuiz, student: str | Person, paper: StoredPaper) -> Sitting:
    """The sitting of whoever is seen to have written on this paper. Inside a revision."""
    built.check_not_sat()
    id = student if isinstance(student, str) else student.id
    is_new = isinstance(student, Person) and not built.store.sittings.find(id)
    old = None if is_new else _find_person(built.sittings, id)
    if not (paper.version or (old and paper in papers_of(built, old).values())):
        raise PencilMLError("this paper was drawn for another student, and cannot be given away.")
    if old is None:
        assert isinstance(student, Person)
        _seat_newcomer(built, student, paper)
    elif old.paper != paper:
        move(built, old, paper)
    seated = built.store.sittings.find(old.id if old else id)
    assert seated
    return seated


def _seat_newcomer(built: BuiltQuiz, person: Person, paper: StoredPaper) -> str:
    sittings = built.store.sittings
    file = FileNames(sittings.files().values()).take(person.id)
    if spare := next((s for s in built.sittings if s.paper == paper and s.is_unused_spare), None):
        remove_files(built, [spare])
        sittings.put(spare._replace(person=person, file=file))
    else:
        sittings.add(paper, person, file)
    built.store.results.record("paper", person.id, after=paper.name)
    return f"{described(Student(*person))} is added, with {paper.name}."


def _find_paper(built: BuiltQuiz, name: str, own: dict[str, StoredPaper]) -> StoredPaper:
    papers = own | {paper.version: paper for paper in built.papers if paper.version}
    if not (paper := papers.get(name.strip().lower())):
        raise PencilMLError(f"there is no paper '{name}' to give. {suggest(name, papers)}")
    if paper.kind == "version" and built.exported:
        raise PencilMLError(f"{built.folder} was exported, so students cannot share its versions.")
    everyone = (*built.sittings, *built.ended("dropped"))
    holder = next((s for s in everyone if s.paper == paper and s.person), None)
    if paper.kind == "spare" and holder and paper not in own.values():
        raise PencilMLError(
            f"{name} belongs to {described(student_of(holder))}. Give them another paper first."
        )
    return paper


def set_dropped(built: BuiltQuiz, student: str, dropped: bool) -> str:
    """Their paper and answers stay in the store. Returns what was done."""
    with built.revising():
        sitting = find_student([*built.sittings, *built.ended("dropped")], student)
        who = described(student_of(sitting))
        if bool(sitting.ended) == dropped:
            return f"{who} is {'already' if dropped else 'not'} dropped."
        if dropped and len(built.sittings) == 1:
            raise PencilMLError(f"{who} is the only student, and a quiz needs one.")
        remove_files(built, [sitting])
        built.store.sittings.put(sitting._replace(ended="dropped" if dropped else None))
        built.store.results.record("drop" if dropped else "undrop", sitting.id)
    return f"{who} is dropped. --undo brings them back." if dropped else f"{who} is back."


def _find_person(sittings: Sequence[Sitting], name: str, remedy: str = "") -> Sitting:
    try:
        return find_student([sitting for sitting in sittings if sitting.person], name)
    except PencilMLError as error:
        raise PencilMLError(f"{error}{remedy}") from None
