"""From a platform's request to log in, to a launch that has passed every check.

Nothing is stored before a platform's signature is seen. The nonce and the browser's proof are both
made from the state with the course's secret.
"""

import hmac
import re
import secrets
import time
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import urlencode

import jwt

from pencilml._lti import claims
from pencilml._lti.claims import LTI, Claims, Part, key, line, table
from pencilml._lti.platforms import with_query
from pencilml._lti.tool import Tool
from pencilml._storage.lti import Identity, Platform
from pencilml.generator.errors import PencilMLError

LOGIN_SECONDS = 600
LEEWAY_SECONDS = 60
_STATE = re.compile(r"([0-9]{1,9})-([0-9]{1,12})-[0-9a-f]{32}")
_AGAIN = "Open the activity again from your course."


class RefusedError(PencilMLError):
    pass


class Login(NamedTuple):
    url: str
    """Where the browser goes next."""
    state: str
    proof: str
    """For that browser alone to keep."""


class Launch(NamedTuple):
    platform: Platform
    deployment: str
    is_choosing: bool
    """Whether it is a request for a deep link."""
    identity: Identity
    part: Part
    claims: Claims


def log_in(tool: Tool, asked: Mapping[str, str]) -> Login:
    issuer, client = asked.get("iss", ""), asked.get("client_id")
    found = [
        platform
        for platform in tool.store.platforms.all()
        if platform.issuer == issuer and client in (None, "", platform.client_id)
    ]
    if len(found) != 1 or not asked.get("login_hint"):
        raise RefusedError(
            "this does not come from a platform and client ID that are registered here. "
            "The course's staff can check them with 'pencilml lti'."
        )
    state = f"{found[0].number}-{int(time.time())}-{secrets.token_hex(16)}"
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": found[0].client_id,
        "redirect_uri": tool.addresses["launch"],
        "state": state,
        "nonce": tool.host.accounts.signed("nonce", state),
        **{hint: asked[hint] for hint in ("login_hint", "lti_message_hint") if hint in asked},
    }
    url = with_query(found[0].auth_url, urlencode(query))
    return Login(url, state, tool.host.accounts.signed("state", state))


def read_launch(tool: Tool, form: Mapping[str, str], proof: str) -> Launch:
    state, signed, now = form.get("state", ""), tool.host.accounts.signed, time.time()
    found = _STATE.fullmatch(state)
    if not found or not hmac.compare_digest(proof.encode(), signed("state", state).encode()):
        raise RefusedError(
            "this browser did not begin this launch, has used it already, or blocks cookies here. "
            f"{_AGAIN} If this page is inside another, the activity must open in a new window."
        )
    platform, expires = tool.store.platforms.numbered(int(found[1])), int(found[2]) + LOGIN_SECONDS
    if not platform or now > expires:
        raise RefusedError(f"this launch is too old. {_AGAIN}")
    if "error" in form:
        raise RefusedError(f"the platform did not sign you in ({line(form['error'])}). {_AGAIN}")
    token, nonce = _verified(tool, platform, form.get("id_token", "")), signed("nonce", state)
    _require(token["nonce"] == nonce, "its nonce is another launch's")
    launch = _message(platform, token)
    _require(tool.store.platforms.spend(nonce, now, expires + LEEWAY_SECONDS), "it was used before")
    return launch


def _verified(tool: Tool, platform: Platform, token: str) -> dict[str, Any]:
    try:
        key_id = key(jwt.get_unverified_header(token), "kid")
        for afresh in (False, True):
            public = tool.services(platform).key(key_id, afresh=afresh)
            if public and (verified := _decoded(token, public, platform)):
                return verified
    except (jwt.ExpiredSignatureError, jwt.ImmatureSignatureError):
        raise _invalid("it has expired, or the two servers' clocks differ") from None
    except jwt.PyJWTError as error:
        raise _invalid(line(str(error))) from None
    raise _invalid("none of the platform's keys signed it")


def _decoded(token: str, public: jwt.PyJWK, platform: Platform) -> dict[str, Any] | None:
    try:
        return jwt.decode(
            token,
            public.key,
            ["RS256"],
            {"require": ["iss", "aud", "exp", "iat", "nonce", "sub"]},
            issuer=[platform.issuer],
            audience=platform.client_id,
            leeway=LEEWAY_SECONDS,
        )
    except jwt.InvalidSignatureError:
        return None


def _message(platform: Platform, token: Claims) -> Launch:
    client, deployment = platform.client_id, key(token, LTI + "deployment_id")
    _require(token["aud"] in (client, [client]), "it is meant for another tool too")
    _require(token.get("azp", client) == client, "it was issued to another tool")
    _require(deployment in platform.deployments, f"deployment '{deployment}' is not registered")
    _require(token.get(LTI + "version") == "1.3.0", "its version is not 1.3.0")
    kind = token.get(LTI + "message_type")
    is_choosing = kind == "LtiDeepLinkingRequest"
    _require(is_choosing or kind == "LtiResourceLinkRequest", "its message type is unknown")
    _require(sub := key(token, "sub"), "it names no user")
    _require(isinstance(token.get(LTI + "roles"), list), "it has no roles")
    _require(key(table(token, LTI + "context"), "id"), "it names no course")
    _require(is_choosing or key(table(token, LTI + "resource_link"), "id"), "it names no activity")
    id = table(token, LTI + "lis").get("person_sourcedid")
    identity = claims.identity(sub, token, id, table(token, LTI + "ext").get("user_username"))
    part = claims.part_of(token[LTI + "roles"])
    return Launch(platform, deployment, is_choosing, identity, part, token)


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise _invalid(fault)


def _invalid(fault: str) -> RefusedError:
    return RefusedError(
        f"the launch was refused: {fault}. {_AGAIN} If that fails too, tell the course's staff."
    )
