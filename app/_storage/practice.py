"""What a practice history holds. A row is read by its columns' names."""

import sqlite3
from typing import Any

from pencilml._storage.database import insert
from pencilml.generator.errors import PencilMLError

Row = sqlite3.Row


class NotFoundError(PencilMLError):
    """No session, problem or part has this id."""


class Records:
    """The history during one transaction."""

    def __init__(self, db: sqlite3.Connection) -> None:
        db.row_factory = Row
        self._db = db

    def add_session(self, **row: Any) -> int:
        return insert(self._db, "sessions", row)

    def session(self, number: int) -> Row:
        return self._find("session", number)

    def end_session(self, session: int, now: float) -> None:
        query = "UPDATE sessions SET ended = ? WHERE id = ? AND ended IS NULL"
        self._db.execute(query, [now, session])

    def lessons_broken_off(self) -> list[int]:
        """Those with something left to do that were begun, or are the last. The latest first."""
        last = self._sessions("deadline IS NULL ORDER BY id DESC LIMIT 1")
        left = (row for row in self.open_problems() if row["is_begun"] or row["is_last"])
        found = {row["session"] for row in left if row["is_begun"] or row["session"] in last}
        with_an_end = self._sessions(
            "mode IN ('diagnostic', 'retry') AND ended IS NULL AND (id = ? OR EXISTS (SELECT 1 "
            "FROM problems JOIN events ON problem = problems.id WHERE session = sessions.id))",
            last[0] if last else None,
        )
        return sorted({*found, *with_an_end}, reverse=True)

    def open_problems(self, session: int | None = None) -> list[Row]:
        """Outside mock exams, the oldest first."""
        return self._all(
            "SELECT p.id, session, p.title, "
            "EXISTS (SELECT 1 FROM events WHERE problem = p.id) AS is_begun, "
            "number = (SELECT max(number) FROM problems WHERE session = p.session) AS is_last "
            "FROM problems AS p JOIN sessions ON sessions.id = session "
            "WHERE score IS NULL AND deadline IS NULL AND session = coalesce(?, session) "
            "ORDER BY p.id",
            session,
        )

    def running_mocks(self, due_by: float = float("inf")) -> list[int]:
        """The latest first."""
        running = "deadline IS NOT NULL AND ended IS NULL AND deadline <= ?"
        return sorted(self._sessions(running, due_by), reverse=True)

    def finished_mocks(self, most: int) -> list[int]:
        """The latest first."""
        finished = "deadline IS NOT NULL AND ended IS NOT NULL"
        return self._sessions(f"{finished} ORDER BY ended DESC, id DESC LIMIT ?", most)

    def add_problem(self, **row: Any) -> int:
        return insert(self._db, "problems", row)

    def problem(self, number: int) -> Row:
        return self._find("problem", number)

    def problems_in(self, session: int) -> list[Row]:
        """Without their texts."""
        return self._all(
            "SELECT id, number, title, topic, score, points FROM problems WHERE session = ? "
            "ORDER BY number",
            session,
        )

    def last_problem(self, session: int) -> Row | None:
        query = "SELECT * FROM problems WHERE session = ? ORDER BY number DESC LIMIT 1"
        return next(iter(self._all(query, session)), None)

    def finish_problem(self, problem: int, score: float) -> None:
        self._db.execute("UPDATE problems SET score = ? WHERE id = ?", [score, problem])

    def add_event(self, **row: Any) -> Row:
        return self._find("event", insert(self._db, "events", row))

    def events(self, problem: int) -> list[Row]:
        return self._all("SELECT * FROM events WHERE problem = ? ORDER BY id", problem)

    def delete_verdicts(self, problem: int) -> None:
        self._db.execute("DELETE FROM events WHERE problem = ? AND action = 'answer'", [problem])

    def worked_parts(self) -> list[Row]:
        """Each with the time of its first readable answer, or of its being given up."""
        return self._all(
            "SELECT problem, min(at) AS at, problems.score IS NOT NULL AS is_finished "
            "FROM events JOIN problems ON problems.id = problem "
            "WHERE action = 'reveal' OR (action = 'answer' AND status != 'invalid') "
            "GROUP BY problem, part"
        )

    def save_draft(self, problem: int, part: str, typed: str, now: float) -> None:
        row = {"problem": problem, "part": part, "at": now, "typed": typed}
        insert(self._db, "drafts", row, "REPLACE")

    def drafts(self, problem: int) -> list[Row]:
        return self._all("SELECT part, typed, at FROM drafts WHERE problem = ?", problem)

    def topic(self, topic: str) -> Row | None:
        query = "SELECT topic, credit, weight, level, card FROM topics WHERE topic = ?"
        return next(iter(self._all(query, topic)), None)

    def save_topic(self, **row: Any) -> None:
        insert(self._db, "topics", row, "REPLACE")

    def families(self) -> dict[str, Row]:
        return {row["family"]: row for row in self._all("SELECT * FROM families")}

    def count_problem(self, family: str, share: float) -> None:
        self._db.execute(
            "INSERT INTO families (family, problems, last_share) VALUES (?, 1, ?) "
            "ON CONFLICT (family) DO UPDATE "
            "SET problems = problems + 1, last_share = excluded.last_share",
            [family, share],
        )

    def days(self) -> list[Row]:
        return self._all("SELECT * FROM days ORDER BY day")

    def count_parts(self, day: str, topic: str, parts: int, credit: float, mastery: float) -> None:
        self._db.execute(
            "INSERT INTO days (day, topic, parts, credit, mastery) VALUES (?, ?, ?, ?, ?) "
            "ON CONFLICT (day, topic) DO UPDATE SET parts = parts + excluded.parts, "
            "credit = credit + excluded.credit, mastery = excluded.mastery",
            [day, topic, parts, credit, mastery],
        )

    def mistakes(self) -> list[Row]:
        """Those not yet mended first, and of them the most frequent."""
        return self._all("SELECT * FROM mistakes ORDER BY mended, times DESC, at DESC")

    def count_mistake(
        self, problem: Row, part: str, mistake: str, feedback: str, now: float
    ) -> None:
        made_in = [problem[name] for name in ("family", "level", "title", "givens")]
        self._db.execute(
            "INSERT INTO mistakes "
            "(family, level, title, givens, part, mistake, feedback, at, times, mended) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, 1, 0) ON CONFLICT (family, mistake) "
            "DO UPDATE SET part = excluded.part, level = excluded.level, title = excluded.title, "
            "givens = excluded.givens, feedback = excluded.feedback, at = excluded.at, "
            "times = times + 1, mended = 0",
            [*made_in, part, mistake, feedback, now],
        )

    def uncount_mistake(self, family: str, mistake: str) -> None:
        query = "UPDATE mistakes SET times = times - 1 WHERE family = ? AND mistake = ?"
        self._db.execute(query, [family, mistake])
        self._db.execute("DELETE FROM mistakes WHERE times = 0")

    def mend(self, family: str, mistake: str) -> None:
        query = "UPDATE mistakes SET mended = 1 WHERE family = ? AND mistake = ?"
        self._db.execute(query, [family, mistake])

    def every_event(self) -> list[Row]:
        """With its problem and session, the oldest first."""
        return self._all(
            "SELECT at, session, mode, problem, topic, family, level, part, action, typed, status, "
            "mistake FROM events JOIN problems ON problems.id = problem "
            "JOIN sessions ON sessions.id = session ORDER BY events.id"
        )

    def every_problem(self) -> list[Row]:
        return self._all(
            "SELECT id, session, family, level, givens, score, points AS max FROM problems"
        )

    def is_empty(self) -> bool:
        return not self._sessions("true LIMIT 1")

    def erase(self) -> None:
        tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        for table in self._all(tables):
            self._db.execute(f'DELETE FROM "{table["name"]}"')

    def _all(self, query: str, *values: object) -> list[Row]:
        return self._db.execute(query, values).fetchall()

    def _sessions(self, condition: str, *values: object) -> list[int]:
        return [
            row["id"] for row in self._all(f"SELECT id FROM sessions WHERE {condition}", *values)
        ]

    def _find(self, noun: str, number: int) -> Row:
        rows = (
            self._all(f"SELECT * FROM {noun}s WHERE id = ?", number) if 0 < number < 2**63 else []
        )
        if not rows:
            raise NotFoundError(f"the history has no {noun} {number}. It may have been reset.")
        return rows[0]
