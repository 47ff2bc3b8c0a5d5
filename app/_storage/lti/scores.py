"""Activities that take grades, and the queue of those grades."""

from typing import NamedTuple

from pencilml._storage.lti.platforms import Context
from pencilml._storage.lti.tables import Tables

_OF_STUDENTS = (
    "lti_scores JOIN lti_links ON lti_links.number = link "
    "JOIN lti_enrolments USING (context, member) WHERE role = 'student' AND link = ?"
)


class Link(NamedTuple):
    number: int
    context: int
    id: str
    title: str
    quiz: str
    line_item: str


class Score(NamedTuple):
    link: int
    member: int
    announced: str
    held: str
    stamp: float
    tries: int
    due: float | None
    fault: str


class Tally(NamedTuple):
    sent: int
    waiting: int
    failed: int


class Scores(Tables):
    def links(self, context: Context) -> list[Link]:
        query = f"SELECT {', '.join(Link._fields)} FROM lti_links WHERE context = ?"
        return list(map(Link._make, self._rows(query, context.number)))

    def put_link(self, context: Context, id: str, title: str, quiz: str, line_item: str) -> None:
        """A new column has none of the old one's grades. Without a column, it is forgotten."""
        with self._store.writing():
            for old in self.links(context):
                if old.id == id and old.line_item != line_item:
                    self.forget(old)
            if line_item:
                self._change(
                    "INSERT INTO lti_links (context, id, title, quiz, line_item) "
                    "VALUES (?, ?, ?, ?, ?) ON CONFLICT (context, id) "
                    "DO UPDATE SET title = excluded.title, quiz = excluded.quiz",
                    *(context.number, id, title, quiz, line_item),
                )

    def forget(self, link: Link) -> None:
        with self._store.writing():
            self._change("DELETE FROM lti_scores WHERE link = ?", link.number)
            self._change("DELETE FROM lti_links WHERE number = ?", link.number)

    def fill(self, link: Link, now: float) -> None:
        """Queue whoever's announced grade is not the one that their row knows."""
        self._change(
            "INSERT INTO lti_scores (link, member, announced, due) "
            "SELECT ?, member, coalesce(grade, 'null'), ? FROM lti_enrolments "
            "JOIN lti_members ON lti_members.number = member "
            "LEFT JOIN announced ON quiz = ? AND announced.student = lti_members.student "
            "WHERE context = ? AND role = 'student' ON CONFLICT (link, member) DO UPDATE "
            "SET announced = excluded.announced, due = excluded.due, tries = 0 "
            "WHERE announced != excluded.announced",
            *(link.number, now, link.quiz, link.context),
        )

    def due(self, link: Link, now: float) -> list[Score]:
        return self._where(link, "due <= ? ORDER BY due, member", now)

    def with_faults(self, link: Link) -> list[Score]:
        return self._where(link, "fault != ''")

    def tally(self, link: Link) -> Tally:
        [row] = self._rows(
            "SELECT total(due ISNULL AND fault = '' AND held != 'null'), total(due NOTNULL), "
            f"total(due ISNULL AND fault != '') FROM {_OF_STUDENTS}",
            link.number,
        )
        return Tally(*map(int, row))

    def save(self, score: Score) -> None:
        self._change(
            "UPDATE lti_scores SET (announced, held, stamp, tries, due, fault) "
            "= (?, ?, ?, ?, ?, ?) WHERE link = ? AND member = ?",
            *score[2:],
            *score[:2],
        )

    def send_again(self, link: Link, now: float) -> None:
        query = "UPDATE lti_scores SET due = ?, tries = 0 WHERE link = ? AND fault != ''"
        self._change(query, now, link.number)

    def _where(self, link: Link, condition: str, *values: object) -> list[Score]:
        query = f"SELECT {', '.join(Score._fields)} FROM {_OF_STUDENTS} AND {condition}"
        return list(map(Score._make, self._rows(query, link.number, *values)))
