"""The addresses that a platform and this tool give each other."""

import re
from collections.abc import Mapping
from urllib.parse import urlsplit

from pencilml._storage.lti import Platform
from pencilml.generator.errors import PencilMLError

OWN_PATHS = {
    "launch": "/lti/launch",
    "login": "/lti/login",
    "keys": "/lti/keys",
    "choose": "/lti/choose",  # It only tells a login from the others, and is never opened.
}
# Strict, so that no two parsers can disagree about the host.
_URL = re.compile(r"(https?)://([a-z0-9.-]+)(?::(\d{1,5}))?(?:[/?][!-~]*)?", re.I | re.ASCII)
_LOOPBACK = ("127.0.0.1", "localhost")
_CANVAS = "https://sso.canvaslms.com"


def moodle(site: str) -> dict[str, str]:
    return {
        "issuer": site,
        "auth_url": f"{site}/mod/lti/auth.php",
        "token_url": f"{site}/mod/lti/token.php",
        "keys_url": f"{site}/mod/lti/certs.php",
    }


def canvas() -> dict[str, str]:
    """Every school that Instructure hosts has the same."""
    return {
        "issuer": "https://canvas.instructure.com",
        "auth_url": f"{_CANVAS}/api/lti/authorize_redirect",
        "token_url": f"{_CANVAS}/login/oauth2/token",
        "keys_url": f"{_CANVAS}/api/lti/security/jwks",
    }


def origin_of(url: str) -> str | None:
    """None unless it is HTTPS, or stays on this computer."""
    if not (found := _URL.fullmatch(url)):
        return None
    scheme, host, port = found[1].lower(), found[2].lower(), int(found[3] or 0)
    if port > 65535 or (scheme == "http" and host not in _LOOPBACK):
        return None
    is_usual = port in (0, 443 if scheme == "https" else 80)
    return f"{scheme}://{host}" if is_usual else f"{scheme}://{host}:{port}"


def origins_of(platform: Platform) -> list[str]:
    urls = (*platform.sites, platform.auth_url, platform.token_url, platform.keys_url)
    return sorted({origin for url in urls if (origin := origin_of(url))})


def is_at(platform: Platform, url: str) -> bool:
    return origin_of(url) in origins_of(platform)


def read_address(text: str) -> str:
    if not origin_of(url := text.strip()):
        raise PencilMLError(
            f"'{text}' is not a platform's address. Write one such as https://lms.example.edu. "
            "Plain http is only for this computer."
        )
    return url


def with_query(url: str, query: str) -> str:
    parts = urlsplit(url)
    return parts._replace(query="&".join(filter(None, [parts.query, query]))).geturl()


def own_addresses(url: str) -> Mapping[str, str]:
    return {name: url + path for name, path in OWN_PATHS.items()}
