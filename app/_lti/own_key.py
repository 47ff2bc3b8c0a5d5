"""The course's RSA key, which signs what it tells a platform."""

import secrets
import time
from functools import cached_property
from hashlib import sha256
from typing import Any

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm

from pencilml._storage.lti import LtiStore

_BACKDATED_SECONDS = 30
"""A platform whose clock is slow would refuse a token from its future."""


def new_pem() -> str:
    key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    return key.private_bytes(*form, serialization.NoEncryption()).decode()


class OwnKey:
    """It is made when it is first needed."""

    def __init__(self, store: LtiStore) -> None:
        self._store = store

    @cached_property
    def _private(self) -> rsa.RSAPrivateKey:
        pem = self._store.platforms.own_key(new_pem).encode()
        # The slow check is for keys that others made.
        key = serialization.load_pem_private_key(pem, None, unsafe_skip_rsa_key_validation=True)
        assert isinstance(key, rsa.RSAPrivateKey)
        return key

    @cached_property
    def public_pem(self) -> str:
        form = serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
        return self._private.public_key().public_bytes(*form).decode()

    @property
    def id(self) -> str:
        return sha256(self.public_pem.encode()).hexdigest()[:16]

    def key_set(self) -> dict[str, Any]:
        jwk = RSAAlgorithm.to_jwk(self._private.public_key(), as_dict=True)
        key = {name: jwk[name] for name in ("kty", "n", "e")}
        return {"keys": [key | {"kid": self.id, "alg": "RS256", "use": "sig"}]}

    def sign(self, claims: dict[str, Any], seconds: int) -> str:
        now = int(time.time())
        once = {"iat": now - _BACKDATED_SECONDS, "exp": now + seconds, "jti": secrets.token_hex(16)}
        return jwt.encode(claims | once, self._private, "RS256", {"kid": self.id})
