"""A platform's keys and access tokens, kept while they last."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from threading import Lock
from urllib.parse import urlencode

import jwt

from pencilml._lti.calls import PlatformError, Reply, UnavailableError, call
from pencilml._lti.claims import key
from pencilml._lti.own_key import OwnKey
from pencilml._storage.lti import Platform

KEYS_KEPT_SECONDS = 3600
KEYS_PAUSE_SECONDS = 5
"""Anyone can name an unknown key, and must not make us flood the platform."""
_TOKEN_KEPT_SECONDS = 1800
"""One that ends sooner is refused, and replaced then."""


class Services:
    def __init__(self, platform: Platform, own_key: OwnKey, clock: Callable[[], float]) -> None:
        self.platform, self._own_key, self._clock = platform, own_key, clock
        self._tokens: dict[str, tuple[str, float]] = {}
        self._keys: dict[str, jwt.PyJWK] = {}
        self._keys_read = self._keys_asked = 0.0
        self._keys_fault = ""
        self._asking = Lock()

    def key(self, id: str, *, afresh: bool) -> jwt.PyJWK | None:
        """A platform changes its keys without notice, so ask `afresh` before giving up."""
        if afresh or abs(self._clock() - self._keys_read) > KEYS_KEPT_SECONDS:
            with self._asking:
                if abs(self._clock() - self._keys_asked) >= KEYS_PAUSE_SECONDS:
                    self._read_keys()
                if self._keys_fault:
                    raise UnavailableError(self._keys_fault)
        return self._keys.get(id)

    def _read_keys(self) -> None:
        try:
            listed = call(self.platform, self.platform.keys_url, {}).json().get("keys")
        except PlatformError as error:
            self._keys_fault = f"the platform's keys could not be read ({error}). Try again soon."
        else:
            keys = {}
            for entry in listed if isinstance(listed, list) else []:
                with suppress(jwt.PyJWTError, KeyError, TypeError, ValueError):
                    if entry["kty"] == "RSA":
                        keys[key(entry, "kid")] = jwt.PyJWK(entry, "RS256")
            self._keys, self._keys_read, self._keys_fault = keys, self._clock(), ""
        self._keys_asked = self._clock()

    def ask(
        self, scope: str, url: str, headers: Mapping[str, str], body: bytes | None = None
    ) -> Reply:
        for _ in range(2):
            bearer = {"Authorization": f"Bearer {self._token(scope)}"}
            reply = call(self.platform, url, {**headers, **bearer}, body)
            if reply.status != 401:
                break
            del self._tokens[scope]
        return reply

    def _token(self, scope: str) -> str:
        if scope not in self._tokens or self._tokens[scope][1] < self._clock():
            self._tokens[scope] = self._new_token(scope), self._clock() + _TOKEN_KEPT_SECONDS
        return self._tokens[scope][0]

    def _new_token(self, scope: str) -> str:
        client, url = self.platform.client_id, self.platform.token_url
        form = {
            "grant_type": "client_credentials",
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": self._own_key.sign({"iss": client, "sub": client, "aud": url}, 240),
            "scope": scope,
        }
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        reply = call(self.platform, url, headers, urlencode(form).encode())
        if 400 <= reply.status < 500:
            raise UnavailableError(
                f"no access was given ({reply.complaint}). In the platform, check the tool's "
                "public key and the services that it may use."
            )
        if not (token := key(reply.json(), "access_token")) or not token.isascii():
            raise UnavailableError("the platform's answer holds no access token")
        return token
