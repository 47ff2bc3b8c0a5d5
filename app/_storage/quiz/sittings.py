"""Persons, and who works which paper."""

import json
from collections.abc import Mapping
from sqlite3 import Connection
from typing import Literal, NamedTuple

from pencilml._storage.database import insert, to_json
from pencilml._storage.quiz.papers import StoredPaper

Ending = Literal["replaced", "dropped"]


class Person(NamedTuple):
    id: str
    name: str
    email: str
    lms: Mapping[str, str]


class Sitting(NamedTuple):
    """One working of a paper: a person's, or that of a version or spare which nobody has yet."""

    number: int
    paper: StoredPaper
    person: Person | None
    file: str
    """The name of its files: safe and distinct on every system, and without an ending."""
    ended: Ending | None = None

    @property
    def id(self) -> str:
        """What responses and grades call it."""
        return self.person.id if self.person else self.paper.name

    @property
    def is_unused_spare(self) -> bool:
        return self.paper.kind == "spare" and self.person is None


class Sittings:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def all(self) -> list[Sitting]:
        """Those that count, in the order of the class list, and then the spares.

        A paper is empty if the report that filled it was taken back.
        """
        found = self._where("ended IS NULL AND paper IN (SELECT paper FROM kept_issued)")
        return sorted(found, key=lambda sitting: sitting.is_unused_spare)

    def ended(self, ending: Ending) -> list[Sitting]:
        return self._where("ended = ?", ending)

    def find(self, id: str) -> Sitting | None:
        """By a person's id, or else a paper's name. It may be dropped, or its paper empty."""
        found = self._where("persons.id = ? AND ended IS NOT 'replaced'", id)
        return next(iter(found or self._where("person IS NULL AND papers.name = ?", id)), None)

    def numbered(self, number: int) -> Sitting | None:
        """Whether or not it counts. None if it was withdrawn."""
        return next(iter(self._where("sittings.number = ?", number)), None)

    def files(self) -> dict[int, str]:
        return dict(self._db.execute("SELECT number, file FROM sittings WHERE file IS NOT NULL"))

    def add(self, paper: StoredPaper, person: Person | None, file: str) -> Sitting:
        row = {"paper": paper.number, "person": person and self._number(person), "file": file}
        return Sitting(insert(self._db, "sittings", row), paper, person, file)

    def put(self, sitting: Sitting) -> None:
        """Change whose it is, what its files are called, or whether it counts."""
        person = sitting.person and self._number(sitting.person)
        self._db.execute(
            "UPDATE sittings SET person = ?, file = ?, ended = ? WHERE number = ?",
            [person, sitting.file, sitting.ended, sitting.number],
        )

    def describe(self, sitting: Sitting, person: Person) -> None:
        """Change its person's details, or give an unnamed version to a new person."""
        if sitting.person is None:
            self.put(sitting._replace(person=person))
            return
        self._db.execute(
            "UPDATE persons SET id = :id, name = :name, email = :email, lms = :lms WHERE id = :old",
            {**_row(person), "old": sitting.id},
        )

    def rename(self, sitting: Sitting, person: Person, file: str) -> None:
        """Whatever names the old id for people to read follows."""
        self.describe(sitting, person)
        self.put(sitting._replace(person=person, file=file))
        for table in ("history", "notices"):
            query = f"UPDATE {table} SET student = ? WHERE student = ?"
            self._db.execute(query, [person.id, sitting.id])

    def withdraw_double(self, double: Sitting, kept: Sitting) -> None:
        """One person was added twice. The second sitting is withdrawn, and frees its id."""
        query = "SELECT person FROM sittings WHERE number = ?"
        gone, stays = (self._db.execute(query, [s.number]).fetchone()[0] for s in (double, kept))
        query = "UPDATE sittings SET person = ?, file = NULL WHERE person = ?"
        self._db.execute(query, [stays, gone])
        self._db.execute("DELETE FROM persons WHERE number = ?", [gone])

    def _number(self, person: Person) -> int:
        """They are added if they are new."""
        known = self._db.execute("SELECT number FROM persons WHERE id = ?", [person.id]).fetchone()
        return int(known[0]) if known else insert(self._db, "persons", _row(person))

    def _where(self, condition: str, *values: str | int) -> list[Sitting]:
        rows = self._db.execute(
            "SELECT sittings.number, file, ended, paper, papers.name, kind, "
            "id, persons.name, email, lms FROM sittings "
            "JOIN papers ON papers.number = paper LEFT JOIN persons ON persons.number = person "
            f"WHERE file IS NOT NULL AND {condition} ORDER BY coalesce(("
            "SELECT min(number) FROM sittings AS own WHERE own.person = persons.number"
            "), sittings.number)",
            values,
        )
        return [
            Sitting(
                number,
                StoredPaper(*paper),
                id and Person(id, name, email, json.loads(lms)),
                file,
                ended,
            )
            for number, file, ended, *paper, id, name, email, lms in rows
        ]


def _row(person: Person) -> dict[str, str]:
    return {**person._asdict(), "lms": to_json(person.lms)}
