"""Look into a built quiz's store."""

import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

from pencilml._quiz import BuiltQuiz, open_built


@contextmanager
def opened(folder="out"):
    with open_built(Path(folder), print) as store:
        yield BuiltQuiz(Path(folder), store)


def issued(folder="out"):
    """By student and problem. Their texts can no longer be loaded."""
    with opened(folder) as built:
        return {sitting.id: built.issued(sitting) for sitting in built.sittings}


def sql(folder, query, *values, name="quiz.sqlite"):
    with closing(sqlite3.connect(Path(folder, "instructor", name))) as database, database:
        return database.execute(query, values).fetchall()
