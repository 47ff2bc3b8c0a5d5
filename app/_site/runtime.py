"""Pyodide: CPython for the browser, from its makers' npm package."""

import hashlib
import io
import os
import re
import shutil
import subprocess
import tarfile
import zipfile
from base64 import b64encode
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from pencilml._files import read_bytes, write_atomically, writing
from pencilml.generator.errors import PencilMLError

VERSION = "314.0.8"
INTEGRITY = (
    "sha512-74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41"
    "dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ=="
)
"""Of the package, as npm states it."""

_ARCHIVE = f"pyodide-{VERSION}.tgz"
_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)
_PUBLIC_REGISTRY = ""
_MOST_BYTES = 50_000_000
_PATIENCE_SECONDS = 300
_BY_HAND = f"unpack the npm package pyodide@{VERSION}, and name its folder with --runtime DIR."


class Runtime(NamedTuple):
    loader: bytes
    glue: bytes
    interpreter: bytes
    lock: bytes
    standard_library: Mapping[str, bytes]


def cached_archive() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("pencilml", False) / _ARCHIVE


def pinned(note: Callable[[str], None]) -> Runtime:
    """From the cache, or else fetched into it."""
    cached = cached_archive()
    archive = read_bytes(cached, _MOST_BYTES) if cached.is_file() else b""
    if _integrity(archive) != INTEGRITY:
        note(f"Fetching Pyodide {VERSION}, once, into {cached.parent}...")
        archive = _by_npm(npm) if (npm := shutil.which("npm")) else _downloaded()
        if _integrity(archive) != INTEGRITY:
            raise PencilMLError(
                f"the {_ARCHIVE} that was fetched has the wrong checksum, so it was not used. "
                f"Try again, or {_BY_HAND}"
            )
        with writing(cached):
            cached.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(cached, archive)
    with tarfile.open(fileobj=io.BytesIO(archive)) as package:
        members = ((member.name, package.extractfile(member)) for member in package)
        files = {name.removeprefix("package/"): file.read() for name, file in members if file}
    return _runtime(*(files[name] for name in _FILES))


def from_folder(folder: Path, warn: Callable[[str], None]) -> Runtime:
    """The folder with Pyodide's files, or one that npm or tar put that folder in."""
    places = (folder / inner for inner in (".", "package", "pyodide", "node_modules/pyodide"))
    place = next((place for place in places if (place / _FILES[0]).is_file()), folder)
    if missing := [name for name in _FILES if not (place / name).is_file()]:
        raise PencilMLError(
            f"{folder} does not hold Pyodide {VERSION}: it has no {missing[0]}. "
            f"Leave --runtime out, or {_BY_HAND}"
        )
    try:
        runtime = _runtime(*(read_bytes(place / name, _MOST_BYTES) for name in _FILES))
    except zipfile.BadZipFile:
        raise PencilMLError(f"{place / _FILES[-1]} is damaged. Again {_BY_HAND}") from None
    if f'"{VERSION}"'.encode() not in runtime.loader:
        warn(f"{place} holds another Pyodide than {VERSION}. Try the site before you publish it.")
    return runtime


def _runtime(
    loader: bytes, glue: bytes, interpreter: bytes, lock: bytes, library: bytes
) -> Runtime:
    with zipfile.ZipFile(io.BytesIO(library)) as zipped:
        files = {f.filename: zipped.read(f) for f in zipped.infolist() if not f.is_dir()}
    return Runtime(loader, glue, interpreter, lock, files)


def _integrity(archive: bytes) -> str:
    return "sha512-" + b64encode(hashlib.sha512(archive).digest()).decode()


def _by_npm(npm: str) -> bytes:
    """It knows the user's mirror, proxy, certificates and login."""
    with TemporaryDirectory() as folder:
        command = [npm, "pack", f"pyodide@{VERSION}", "--ignore-scripts", "--loglevel=error"]
        done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
        if done.returncode:
            raise _not_fetched(" ".join(done.stderr.decode(errors="replace").split())[:300])
        return read_bytes(Path(folder, _ARCHIVE), _MOST_BYTES)


def _downloaded() -> bytes:
    from http.client import HTTPException
    from urllib.request import urlopen

    address = f"{_registry().rstrip('/')}/pyodide/-/{_ARCHIVE}"
    try:
        with urlopen(address, timeout=_PATIENCE_SECONDS) as response:
            return bytes(response.read(_MOST_BYTES))
    except (OSError, ValueError, HTTPException) as error:
        raise _not_fetched(str(error)) from None


def _registry() -> str:
    """As npm would choose it."""
    settings = {name.lower(): value for name, value in os.environ.items()}
    file = Path(settings.get("npm_config_userconfig") or Path.home() / ".npmrc")
    text = file.read_text("utf-8", "replace") if file.is_file() else ""
    named: list[str] = re.findall(r"""(?m)^\s*registry\s*=\s*["']?([^\s"']+)""", text)
    return settings.get("npm_config_registry") or [_PUBLIC_REGISTRY, *named][-1]


def _not_fetched(cause: str) -> PencilMLError:
    return PencilMLError(
        f"cannot fetch Pyodide {VERSION}: {cause}. Check the connection, name a mirror in "
        f"NPM_CONFIG_REGISTRY, or {_BY_HAND}"
    )
