"""Pyodide: CPython for the browser, from its makers' npm package."""

import hashlib
import io
import os
import re
import shutil
import subprocess
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from pencilml._files import read_bytes, write_atomically, writing
from pencilml.generator.errors import PencilMLError

VERSION = "314.0.8"
CHECKSUM = "d07618c73093b68fe3a31d7af85c7b4180527390c4234155a29d453e9f2d2ad3"
"""Of the files that a site needs, wherever they come from."""

_ARCHIVE = f"pyodide-{VERSION}.tgz"
_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)
_CDN = f"https://cdn.jsdelivr.net/npm/pyodide@{VERSION}"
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
    files = _unpacked(read_bytes(cached, _MOST_BYTES)) if cached.is_file() else []
    if _checksum(files) != CHECKSUM:
        note(f"Fetching Pyodide {VERSION}, once, into {cached.parent}...")
        files = _fetched()
        if _checksum(files) != CHECKSUM:
            raise PencilMLError(
                "the Pyodide that was fetched has the wrong checksum, so it was not used. "
                f"Try again, or {_BY_HAND}"
            )
        with writing(cached):
            cached.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(cached, _packed(files))
    return _runtime(*files)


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


def _checksum(files: list[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(file).digest() for file in files)).hexdigest()


def _unpacked(archive: bytes) -> list[bytes]:
    """Empty if it is not the package."""
    try:
        with tarfile.open(fileobj=io.BytesIO(archive)) as package:
            members = (package.extractfile(f"package/{name}") for name in _FILES)
            return [member.read(_MOST_BYTES) for member in members if member]
    except (tarfile.TarError, KeyError, EOFError, OSError, zlib.error):
        return []


def _packed(files: list[bytes]) -> bytes:
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz", compresslevel=1) as package:
        for name, content in zip(_FILES, files, strict=True):
            member = tarfile.TarInfo(f"package/{name}")
            member.size = len(content)
            package.addfile(member, io.BytesIO(content))
    return archive.getvalue()


def _fetched() -> list[bytes]:
    if npm := shutil.which("npm"):
        return _unpacked(_by_npm(npm))
    if mirror := _mirror():
        return _unpacked(_downloaded(f"{mirror.rstrip('/')}/pyodide/-/{_ARCHIVE}"))
    return [_downloaded(f"{_CDN}/{name}") for name in _FILES]


def _by_npm(npm: str) -> bytes:
    """It knows the user's mirror, proxy, certificates and login."""
    with TemporaryDirectory() as folder:
        command = [npm, "pack", f"pyodide@{VERSION}", "--ignore-scripts", "--loglevel=error"]
        done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
        if done.returncode:
            raise _not_fetched(" ".join(done.stderr.decode(errors="replace").split())[:300])
        return read_bytes(Path(folder, _ARCHIVE), _MOST_BYTES)


def _downloaded(address: str) -> bytes:
    from http.client import HTTPException
    from urllib.request import urlopen

    try:
        with urlopen(address, timeout=_PATIENCE_SECONDS) as response:
            return bytes(response.read(_MOST_BYTES))
    except (OSError, ValueError, HTTPException) as error:
        raise _not_fetched(str(error)) from None


def _mirror() -> str:
    """As npm would choose it."""
    settings = {name.lower(): value for name, value in os.environ.items()}
    file = Path(settings.get("npm_config_userconfig") or Path.home() / ".npmrc")
    text = file.read_text("utf-8", "replace") if file.is_file() else ""
    named: list[str] = re.findall(r"""(?m)^\s*registry\s*=\s*["']?([^\s"']+)""", text)
    return settings.get("npm_config_registry") or ["", *named][-1]


def _not_fetched(cause: str) -> PencilMLError:
    return PencilMLError(
        f"cannot fetch Pyodide {VERSION}: {cause}. Check the connection, name a mirror in "
        f"NPM_CONFIG_REGISTRY, or {_BY_HAND}"
    )
