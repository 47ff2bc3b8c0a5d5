"""What the quiz store and the practice history share: a schema, stamped with its format."""

import sqlite3
from pathlib import Path


def create_schema(db: sqlite3.Connection, schema: Path, application: int, version: int) -> None:
    """Inside the caller's transaction, so that no other process sees half a schema."""
    # `executescript` would commit first.
    for statement in schema.read_text("utf-8").split(";\n"):
        db.execute(statement)
    db.execute(f"PRAGMA application_id = {application}")
    db.execute(f"PRAGMA user_version = {version}")
