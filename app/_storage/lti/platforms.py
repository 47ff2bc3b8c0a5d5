"""Registered platforms, and their courses."""

import json
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from pencilml._storage.database import to_json
from pencilml._storage.lti.tables import Tables

Access = Literal["none", "connected", "assistants"]


class Platform(NamedTuple):
    number: int
    issuer: str
    client_id: str
    deployments: Sequence[str]
    sites: Sequence[str]
    """Where its courses are."""
    auth_url: str
    token_url: str
    keys_url: str
    trusted: Sequence[str]
    """The fields of an identity that its users cannot change."""


class Context(NamedTuple):
    number: int
    platform: int
    deployment: str
    id: str
    title: str
    asked_by: str
    access: Access
    roster_url: str
    roster_is_wanted: bool
    roster_note: str


class Platforms(Tables):
    def all(self) -> list[Platform]:
        rows = self._rows("SELECT * FROM lti_platforms WHERE settings IS NOT NULL")
        return [Platform(*row[:3], **json.loads(row[3])) for row in rows]

    def numbered(self, number: int) -> Platform | None:
        return next((platform for platform in self.all() if platform.number == number), None)

    def put(self, platform: Platform) -> None:
        """Its issuer and client id tell whether it is new."""
        settings = dict(zip(Platform._fields[3:], platform[3:], strict=True))
        self._change(
            "INSERT INTO lti_platforms (issuer, client_id, settings) VALUES (?, ?, ?) "
            "ON CONFLICT (issuer, client_id) DO UPDATE SET settings = excluded.settings",
            platform.issuer,
            platform.client_id,
            to_json(settings),
        )

    def remove(self, platform: Platform) -> None:
        self._change("UPDATE lti_platforms SET settings = NULL WHERE number = ?", platform.number)

    def own_key(self, make: Callable[[], str]) -> str:
        query = "SELECT pem FROM lti_key"
        if not self._rows(query):
            self._change("INSERT OR IGNORE INTO lti_key VALUES (1, ?)", make())
        return str(self._rows(query)[0][0])

    def spend(self, nonce: str, now: float, expires: float) -> bool:
        """False if it was spent before."""
        with self._store.writing():
            self._change("DELETE FROM lti_nonces WHERE expires < ?", now)
            return bool(
                self._change("INSERT OR IGNORE INTO lti_nonces VALUES (?, ?)", nonce, expires)
            )


class Contexts(Tables):
    def all(self) -> list[Context]:
        return self._where("platform IN (SELECT number FROM lti_platforms WHERE settings NOTNULL)")

    def numbered(self, number: int) -> Context | None:
        return next((context for context in self.all() if context.number == number), None)

    def find(self, platform: int, deployment: str, id: str) -> Context | None:
        found = self._where("(platform, deployment, id) = (?, ?, ?)", platform, deployment, id)
        return next(iter(found), None)

    def add(self, platform: int, deployment: str, id: str, title: str, asked_by: str) -> None:
        self._change(
            "INSERT OR IGNORE INTO lti_contexts (platform, deployment, id, title, asked_by) "
            "VALUES (?, ?, ?, ?, ?)",
            *(platform, deployment, id, title, asked_by),
        )

    def set_access(self, context: Context, access: Access) -> None:
        self._update(context, "access = ?", access)

    def set_roster_url(self, context: Context, url: str) -> None:
        self._update(context, "roster_url = ?", url)

    def want_roster(self, context: Context) -> None:
        self._update(context, "roster_is_wanted = 1")

    def note_roster(self, context: Context, note: str) -> None:
        self._update(context, "roster_is_wanted = 0, roster_note = ?", note)

    def _update(self, context: Context, change: str, *values: object) -> None:
        self._change(f"UPDATE lti_contexts SET {change} WHERE number = ?", *values, context.number)

    def _where(self, condition: str, *values: object) -> list[Context]:
        query = f"SELECT {', '.join(Context._fields)} FROM lti_contexts WHERE {condition}"
        return list(map(Context._make, self._rows(query, *values)))
