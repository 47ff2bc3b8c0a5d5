"""A platform's users, their courses, and which student each is."""

from collections.abc import Iterable
from typing import NamedTuple

from pencilml._storage.host import Role
from pencilml._storage.lti.platforms import Context
from pencilml._storage.lti.tables import Tables

_KEEPING = ", ".join(
    f"{field} = coalesce(nullif(excluded.{field}, ''), {field})"
    for field in ("name", "email", "id", "username")
)


class Identity(NamedTuple):
    """What a platform says of someone. All but `sub` may be empty, shared or made up."""

    sub: str
    name: str
    email: str
    id: str
    username: str


class Member(NamedTuple):
    number: int
    platform: int
    identity: Identity
    student: str | None

    @property
    def name(self) -> str:
        return self.identity.name or self.identity.email or f"User {self.identity.sub}"


class Members(Tables):
    def of(self, platform: int) -> list[Member]:
        return self._where("platform = ?", platform)

    def numbered(self, number: int) -> Member:
        return self._where("number = ?", number)[0]

    def enrolled(self, context: Context, role: Role) -> list[Member]:
        query = "number IN (SELECT member FROM lti_enrolments WHERE context = ? AND role = ?)"
        return self._where(query, context.number, role)

    def enrol(self, context: Context, identity: Identity, role: Role) -> Member:
        with self._store.writing():
            self._change(
                "INSERT INTO lti_members (platform, sub, name, email, id, username) VALUES "
                f"(?, ?, ?, ?, ?, ?) ON CONFLICT (platform, sub) DO UPDATE SET {_KEEPING}",
                context.platform,
                *identity,
            )
            [member] = self._where("platform = ? AND sub = ?", context.platform, identity.sub)
            query = "INSERT OR REPLACE INTO lti_enrolments VALUES (?, ?, ?)"
            self._change(query, context.number, member.number, role)
        return member

    def unenrol(self, context: Context, members: Iterable[Member]) -> None:
        """They stay the students that they were."""
        for member in members:
            query = "DELETE FROM lti_enrolments WHERE context = ? AND member = ?"
            self._change(query, context.number, member.number)

    def match(self, member: Member, student: str | None) -> None:
        self._change("UPDATE lti_members SET student = ? WHERE number = ?", student, member.number)

    def _where(self, condition: str, *values: object) -> list[Member]:
        rows = self._rows(
            f"SELECT number, platform, student, {', '.join(Identity._fields)} FROM lti_members "
            f"WHERE {condition} ORDER BY number",
            *values,
        )
        return [Member(row[0], row[1], Identity(*row[3:]), row[2]) for row in rows]
