"""Persons, and who works which paper."""

import json
from collections.abc import Mapping
from sqlite3 import Connection
from typing import NamedTuple

from pencilml._storage.database import insert, to_json


class Person(NamedTuple):
    id: str
    name: str
    email: str
    lms: Mapping[str, str]


class Sitting(NamedTuple):
    """One working of a paper: a person's, or that of a version which is handed out unnamed."""

    number: int
    paper: int
    version: str | None
    person: Person | None
    file: str
    """The name of its files: safe and distinct on every system, and without an ending."""

    @property
    def id(self) -> str:
        """What responses and grades call it."""
        return self.person.id if self.person else str(self.version)


class Sittings:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def all(self) -> list[Sitting]:
        """In the order that they were added. A paper is empty if its report was taken back."""
        return self._where("paper IN (SELECT paper FROM kept_issued)")

    def find(self, id: str) -> Sitting | None:
        """By a person's id, or else a version's name. Its paper may be empty."""
        found = self._where("persons.id = ?", id)
        return next(iter(found or self._where("person IS NULL AND version = ?", id)), None)

    def files(self) -> dict[int, str]:
        return dict(self._db.execute("SELECT number, file FROM sittings WHERE file IS NOT NULL"))

    def add(self, person: Person, file: str) -> Sitting:
        """With an empty paper of their own."""
        if known := self.find(person.id):
            self.describe(known, person)
            return known._replace(person=person)
        paper = insert(self._db, "papers", {"version": None})
        row = {"paper": paper, "person": insert(self._db, "persons", _row(person)), "file": file}
        return Sitting(insert(self._db, "sittings", row), paper, None, person, file)

    def add_version(self, version: str, file: str) -> Sitting:
        paper = insert(self._db, "papers", {"version": version})
        number = insert(self._db, "sittings", {"paper": paper, "file": file})
        return Sitting(number, paper, version, None, file)

    def describe(self, sitting: Sitting, person: Person) -> None:
        """Change its person's details, or give an unnamed version to a new person."""
        if sitting.person is None:
            number = insert(self._db, "persons", _row(person))
            query = "UPDATE sittings SET person = ? WHERE number = ?"
            self._db.execute(query, [number, sitting.number])
            return
        self._db.execute(
            "UPDATE persons SET id = :id, name = :name, email = :email, lms = :lms "
            "WHERE number = (SELECT person FROM sittings WHERE number = :sitting)",
            {**_row(person), "sitting": sitting.number},
        )

    def rename(self, sitting: Sitting, person: Person, file: str) -> None:
        """Whatever names the old id for people to read follows."""
        self.describe(sitting, person)
        self._db.execute("UPDATE sittings SET file = ? WHERE number = ?", [file, sitting.number])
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

    def _where(self, condition: str, *values: str) -> list[Sitting]:
        rows = self._db.execute(
            "SELECT sittings.number, paper, version, file, id, name, email, lms FROM sittings "
            "JOIN papers ON papers.number = paper LEFT JOIN persons ON persons.number = person "
            f"WHERE file IS NOT NULL AND {condition} ORDER BY sittings.number",
            values,
        )
        return [
            Sitting(number, paper, version, id and Person(id, name, email, json.loads(lms)), file)
            for number, paper, version, file, id, name, email, lms in rows
        ]


def _row(person: Person) -> dict[str, str]:
    return {**person._asdict(), "lms": to_json(person.lms)}
