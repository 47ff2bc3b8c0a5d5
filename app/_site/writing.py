"""Write the site into a folder, where an earlier one works until the moment that it is replaced.

Two folders are named for their contents: one for Python and the libraries, and one for PencilML and
the course. So no cache can mix two versions, and `index.html`, which names them, is the switch.
"""

import gzip
import hashlib
import json
import re
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from string import Template
from zlib import crc32

from pencilml._catalogue import Catalogue
from pencilml._files import write_atomically, writing
from pencilml._site import course, libraries
from pencilml._site.libraries import Files
from pencilml._site.runtime import VERSION, Runtime
from pencilml.generator.errors import PencilMLError

MOST_BYTES = 25_000_000

_SHELL = Path(__file__).with_name("shell")
_INDEX, _OFFLINE, _BUNDLE = "index.html", "pencilml-offline.js", "files.bin"
_MARK = b'<meta name="generator" content="PencilML site">'
_FOLDER = re.compile(r"pencilml-(?:app|python)-[0-9a-f]{12}")
_STATIC = {
    "pencilml/_serving/static/": "look/",
    "pencilml/_web/static/": "static/",
    "pencilml/render/form/static/": "form/",
}
_NOTICE = f"""This folder holds Pyodide (made for {VERSION}), under the Mozilla Public License 2.0.
Its source is at https://github.com/pyodide/pyodide. It includes CPython, under the PSF License.
{_BUNDLE} is gzip, and has the licence of each Python library in that library's dist-info folder.
"""


def check_free(out: Path) -> None:
    """It may hold hidden files, such as .git, and whatever was put beside an earlier site."""
    if not out.exists():
        return
    if out.is_dir():
        if (out / _INDEX).is_file() and _MARK in (out / _INDEX).read_bytes():
            return
        if all(p.name.startswith(".") or _FOLDER.fullmatch(p.name) for p in out.iterdir()):
            return
    raise PencilMLError(
        f"{out} holds something other than a PencilML site, and is left as it is. "
        f"Name a new folder, such as --out {out / 'practice' if out.is_dir() else 'practice'}."
    )


def write_site(
    out: Path,
    runtime: Runtime,
    quizzes: Sequence[Path],
    catalogue: Catalogue,
    warn: Callable[[str], None],
) -> int:
    """Returns its size in bytes."""
    check_free(out)
    files = _site(runtime, quizzes, catalogue, warn)
    if (size := sum(map(len, files.values()))) > MOST_BYTES:
        raise PencilMLError(
            f"the site would take {size:,} bytes, and the limit is {MOST_BYTES:,}. "
            "Use fewer or smaller images in the quizzes."
        )
    with writing(out):
        for name, content in files.items():
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(out / name, content)
        current = {name.partition("/")[0] for name in files}
        for old in out.iterdir():
            if _FOLDER.fullmatch(old.name) and old.name not in current:
                shutil.rmtree(old)
    return size


def _site(
    runtime: Runtime, quizzes: Sequence[Path], catalogue: Catalogue, warn: Callable[[str], None]
) -> Files:
    """In the order to write them in."""
    installed = libraries.libraries()
    modules = {re.split("[/.]", name)[0] for name in installed} | sys.stdlib_module_names
    own = course.pack(quizzes, catalogue, modules | {"pencilml"}, warn)
    python, python_files = _folder("python", _python(runtime, installed))
    app, app_files = _folder("app", _app(own))
    files = python_files | app_files
    bundles = {name: len(content) for name, content in files.items() if name.endswith(_BUNDLE)}
    index = _filled(_INDEX, app=app, python=python, bytes=sum(bundles.values()))
    site = {"index": index, "files": list(files), "folders": [python, app]}
    return files | {
        _INDEX: index.encode(),
        _OFFLINE: f"const SITE = {json.dumps(site)};\n{_filled('offline.js')}".encode(),
    }


def _python(runtime: Runtime, installed: Files) -> Files:
    """Some servers know no type for .mjs or .wasm, so no file has those endings."""
    inside = _under("python/", {**runtime.standard_library, **installed})
    for_loader = {"pyodide.asm.wasm": runtime.interpreter, "pyodide-lock.json": runtime.lock}
    return {
        "pyodide.js": runtime.loader,
        "pyodide.asm.js": runtime.glue,
        "NOTICE.txt": _NOTICE.encode(),
        _BUNDLE: _bundle(for_loader | inside),
    }


def _app(own: Files) -> Files:
    files, inside = {}, _under("course/", own)
    for name, content in libraries.own_code().items():
        if folder := next(filter(name.startswith, _STATIC), None):
            files[_STATIC[folder] + name.removeprefix(folder)] = content
        else:
            inside[f"python/{name}"] = content
    shell = {path.name: path.read_bytes() for path in _SHELL.iterdir()}
    del shell[_INDEX], shell["offline.js"]
    files["static/server.js"] = shell.pop("server.js")
    return {**files, **shell, _BUNDLE: _bundle(inside)}


def _bundle(files: Files) -> bytes:
    """Gzip of a line of JSON with each path, size and checksum, and then the contents."""
    names = sorted(files)
    index = json.dumps([[name, len(files[name]), crc32(files[name])] for name in names]).encode()
    return gzip.compress(b"".join([index, b"\n", *map(files.__getitem__, names)]), 6, mtime=0)


def _folder(sort: str, files: Files) -> tuple[str, Files]:
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(name.encode() + hashlib.sha256(files[name]).digest())
    folder = f"pencilml-{sort}-{digest.hexdigest()[:12]}"
    return folder, _under(f"{folder}/", dict(sorted(files.items())))


def _under(prefix: str, files: Mapping[str, bytes]) -> Files:
    return {prefix + name: content for name, content in files.items()}


def _filled(name: str, **values: object) -> str:
    return Template((_SHELL / name).read_text("utf-8")).safe_substitute(values)
