"""Keep each account with its student when `rename` changes their id.

That command sees one quiz, and a course has several. So an account moves only once no quiz has its
student under the old id. Otherwise a link would open the paper of whoever is given that id next.
"""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import NamedTuple

from pencilml._storage.host import Account, HostStore
from pencilml._storage.quiz import Store

Rename = tuple[str, str]


class Roll(NamedTuple):
    """Of one quiz."""

    students: Set[tuple[str, str]]
    """Each one's id and name."""
    renames: Sequence[Rename]


def roll_of(store: Store) -> Roll:
    sittings = *store.sittings.all(), *store.sittings.ended("dropped")
    people = filter(None, (sitting.person for sitting in sittings))
    return Roll({(person.id, person.name) for person in people}, store.results.renames())


def follow_renames(accounts: HostStore, rolls: Sequence[Roll]) -> None:
    renames = [rename for roll in rolls for rename in roll.renames]
    names: dict[str, set[str]] = {}
    for id, name in (student for roll in rolls for student in roll.students):
        names.setdefault(id, set()).add(name)
    with accounts.writing():
        found = filter(None, (accounts.find("student", id) for id in dict(renames)))
        accounts.move({own: id for own in found if (id := _new_id(own, renames, names))})


def _new_id(account: Account, renames: Sequence[Rename], names: Mapping[str, Set[str]]) -> str:
    """Empty if it stays. Where two students swapped ids, their names tell them apart."""
    if account.name in names.get(account.id, ()):
        return ""
    later = [id for id in _reached(account.id, renames) if id in names]
    namesakes = [id for id in later if account.name in names[id]]
    fitting = namesakes if namesakes or account.id in names else later
    return fitting[0] if len(fitting) == 1 else ""


def _reached(id: str, renames: Iterable[Rename]) -> set[str]:
    ids = {id}
    for before, after in renames:
        if before in ids:
            ids.add(after)
    return ids - {id}
