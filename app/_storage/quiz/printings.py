"""The layout of every sheet that was written with corner codes."""

import json
import zlib
from sqlite3 import Connection
from typing import Any

from pencilml._storage.database import insert, to_json


class Printings:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def add(self, sitting: int, name: str, layout: Any) -> None:
        """One name always has one layout."""
        row = {"sitting": sitting, "name": name, "layout": zlib.compress(to_json(layout).encode())}
        insert(self._db, "printings", row, "INSERT OR IGNORE")

    def layout(self, sitting: int, name: str) -> Any:
        """None if there is no such printing."""
        query = "SELECT layout FROM printings WHERE sitting = ? AND name = ?"
        row = self._db.execute(query, [sitting, name]).fetchone()
        return row and json.loads(zlib.decompress(row[0]))
