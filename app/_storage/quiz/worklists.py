"""What waits for a person, found without loading any paper."""

import json
from sqlite3 import Connection
from typing import NamedTuple

from pencilml._storage.database import to_json
from pencilml._storage.quiz.scans import COUNTED, IS_CURRENT, with_latest_judgement


class ScannedAnswer(NamedTuple):
    """One sitting's boxes for one part."""

    sitting: int
    scans: tuple[int, ...]
    is_waiting: bool
    is_doubtful: bool
    """Whether a box that still waits is."""


class ScannedQuestion(NamedTuple):
    problem: str
    part: str
    label: str
    """Its first, since in a pool a part's label may differ from sheet to sheet."""
    answers: int
    waiting: int
    doubtful: int


class WrittenAnswer(NamedTuple):
    sitting: int
    is_marked: bool
    items: tuple[str, ...]
    comment: str


# A paper is held while it is unclear whose some page is, or which scan of it counts.
_PAGES = f"""
WITH live AS (
    SELECT own.number, coalesce(latest.sitting, printed_for) AS sitting, printing, page,
        is_unnamed, latest.kind IS 'attach' AS is_attached
    FROM {with_latest_judgement("scans", "scan")}
    WHERE own.kind = 'page' AND {IS_CURRENT} AND latest.kind IS NOT 'discard'
), held AS (
    SELECT sitting FROM live JOIN sittings ON sittings.number = sitting
    WHERE ended IS NULL AND file IS NOT NULL GROUP BY sitting
    HAVING count(*) > count(DISTINCT printing || page)
    OR max(is_attached) AND max(is_unnamed AND NOT is_attached)
    OR person IS NULL AND EXISTS (SELECT 1 FROM persons)
)"""
_IS_READY = "ended IS NULL AND file IS NOT NULL AND sittings.number NOT IN held"
_BOXES = f"""
SELECT own.problem, own.part, min(label) AS label, live.sitting,
    group_concat(DISTINCT own.scan) AS scans, max(latest.seen IS NULL) AS is_waiting,
    max(latest.seen IS NULL AND state = 'doubtful') AS is_doubtful
FROM {with_latest_judgement("readings", "reading")}
JOIN live ON live.number = own.scan JOIN sittings ON sittings.number = live.sitting
WHERE {{}} AND own.kind != 'written' AND {_IS_READY}
AND EXISTS (SELECT 1 FROM issued WHERE issued.draw = own.draw AND +paper = sittings.paper)
GROUP BY own.problem, own.part, live.sitting"""


class Worklists:
    """Papers that are `held` are in none of the other lists."""

    def __init__(self, db: Connection) -> None:
        self._db = db

    def held(self) -> set[int]:
        return {sitting for (sitting,) in self._db.execute(f"{_PAGES} SELECT sitting FROM held")}

    def strays(self) -> int:
        """How many unidentified and foreign pages nobody has placed or discarded."""
        query = (
            f"SELECT count(*) FROM {with_latest_judgement('scans', 'scan')} WHERE own.kind IN "
            f"('unidentified', 'foreign') AND {IS_CURRENT} AND latest.kind IS NOT 'discard'"
        )
        return int(self._db.execute(query).fetchone()[0])

    def scanned_questions(self) -> list[ScannedQuestion]:
        rows = self._db.execute(
            f"{_PAGES} SELECT problem, part, min(label), count(*), sum(is_waiting), "
            f"sum(is_doubtful) FROM ({_BOXES.format(1)}) GROUP BY problem, part"
        )
        return list(map(ScannedQuestion._make, rows))

    def scanned_labels(self) -> dict[tuple[str, str], str]:
        """By problem and part, of any page that was ever read. Far quicker than the questions."""
        query = "SELECT problem, part, min(label) FROM readings GROUP BY problem, part"
        return {(problem, part): label for problem, part, label in self._db.execute(query)}

    def may_wait(self, problem: str, part: str) -> bool:
        """Whether any such page has a box of this part that is not confirmed."""
        query = (
            f"SELECT 1 FROM {with_latest_judgement('readings', 'reading')} WHERE own.problem = ? "
            "AND own.part = ? AND own.kind != 'written' AND latest.seen IS NULL LIMIT 1"
        )
        return bool(self._db.execute(query, [problem, part]).fetchone())

    def scanned_answers(self, problem: str, part: str) -> list[ScannedAnswer]:
        boxes = _BOXES.format("own.problem = ? AND own.part = ?")
        query = f"{_PAGES} SELECT sitting, scans, is_waiting, is_doubtful FROM ({boxes}) ORDER BY 1"
        return [
            ScannedAnswer(sitting, tuple(map(int, scans.split(","))), *states)
            for sitting, scans, *states in self._db.execute(query, [problem, part])
        ]

    def written_answers(self, problem: str, part: str) -> list[WrittenAnswer]:
        """Of everyone who has handed anything in, or has a mark for this part."""
        rows = self._db.execute(
            f"""{_PAGES}
            SELECT sittings.number, score, rubric, coalesce(reason, '') FROM sittings
            LEFT JOIN judgements AS latest ON latest.number = (
                SELECT max(number) FROM judgements
                WHERE kind IN ('score', 'unscore') AND sitting = sittings.number AND part = :part
                AND (import IS NULL OR import IN (SELECT number FROM kept_imports))
                AND draw = (
                    SELECT draw FROM kept_issued JOIN draws ON draws.number = draw
                    WHERE paper = sittings.paper AND problem = :problem
                    ORDER BY kept_issued.number DESC
                )
            )
            WHERE {_IS_READY} AND (
                latest.kind = 'score' OR sittings.number IN (SELECT sitting FROM live) OR EXISTS (
                    SELECT 1 FROM responses WHERE sitting = sittings.number
                    AND text != '' AND basis = '' AND {COUNTED.format("responses")}
                )
            )""",
            {"problem": problem, "part": part},
        )
        return [
            WrittenAnswer(n, (score, items) != (None, None), tuple(json.loads(items or "[]")), said)
            for n, score, items, said in rows
        ]

    def stamp(self) -> str:
        """Changes with anything that could change a grade, a feedback sheet or a review item."""
        row = self._db.execute(
            "SELECT revision, (SELECT max(number) FROM responses), "
            "(SELECT max(number) FROM scans), "
            "(SELECT max(number) FROM requests), (SELECT max(number) FROM imports), "
            "(SELECT number FROM judgements WHERE +kind NOT IN ('dismiss', 'undismiss') "
            "ORDER BY number DESC) FROM quiz"
        ).fetchone()
        return to_json(row)
