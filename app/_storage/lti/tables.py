"""Statements that are each a transaction, or part of the caller's."""

from typing import Any

from pencilml._storage.host import HostStore


class Tables:
    def __init__(self, store: HostStore) -> None:
        self._store = store

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._store.reading() as db:
            return db.execute(query, values).fetchall()

    def _change(self, query: str, *values: object) -> int:
        """Returns how many rows it changed."""
        with self._store.writing() as db:
            return db.execute(query, values).rowcount
