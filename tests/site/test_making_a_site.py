"""With a stand-in for Pyodide. tests/browser runs the real one."""

import gzip
import io
import json
import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest

from pencilml._site import course, libraries, runtime, writing
from pencilml._site.inside import BLOCK, Mirror
from support.commands import run
from support.own import OWN
from support.static_site import web_space

SITE = "site --out www --runtime pyodide"


@pytest.fixture(autouse=True)
def in_a_course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(libraries, "libraries", lambda: {"sympy/__init__.py": b""})
    monkeypatch.setattr(libraries, "own_code", dict)
    Path("pyodide").mkdir()
    for name in ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"):
        Path("pyodide", name).write_text(f'"{runtime.VERSION}"')
    zipfile.ZipFile("pyodide/python_stdlib.zip", "w").close()


def files():
    return {str(path): path.read_bytes() for path in Path("www").rglob("*") if path.is_file()}


def bundled():
    stream = io.BytesIO(gzip.decompress(next(Path("www").glob("*-app-*/files.bin")).read_bytes()))
    return {name: stream.read(size) for name, size, _ in json.loads(stream.readline())}


def test_a_quiz_goes_in_without_its_secret_and_with_a_warning():
    lines = [line for line in OWN.splitlines() if not line.startswith("secret")]
    Path("quiz.toml").write_text("\n".join(['secret = "hush-hush" # to do: harder', *lines]))
    assert "proof, variance, loss. Do not set them" in run(f"{SITE} --quiz quiz.toml").stderr
    everything = b"".join([*bundled().values(), *files().values()])
    assert b"Hessian" in everything
    assert [word for word in (b"hush", b"harder", bytes(Path.cwd())) if word in everything] == []
    Path("course.json").write_bytes(bundled()["course/course.json"])
    assert course.unpack(Path())[1][0].quiz.problem("variance").question.correct == (0, 2)


def with_family(opening):
    run("new own-loss --python --families .")
    code = Path("own_loss.py")
    code.write_text(f"{code.read_text()}\n{opening}\n")
    return f"{SITE} --families ."


def test_only_what_the_families_import_is_taken_from_their_folder():
    for name in ("helper.py", "grades.py", "roster.csv"):
        Path(name).write_text("import sympy")
    run(with_family("from . import helper"))
    taken = {Path(name).name for name in bundled() if name.startswith("course/families")}
    assert taken == {"own_loss.py", "own_loss.md.j2", "helper.py"}


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("import numpy.linalg", "the site has no 'numpy'"),
        ("open(__file__.replace('own_loss.py', 'data.csv')).close()", "needs a file"),
    ],
)
def test_a_family_that_would_fail_in_the_browser_is_refused(code, message):
    Path("data.csv").touch()
    assert message in run(with_family(code), status=1).stderr
    assert not Path("www").exists()


def test_a_foreign_folder_is_left_alone():
    Path("www").mkdir()
    Path("www/index.html").write_text("My page")
    assert "left as it is" in run(SITE, status=1).stderr
    assert files() == {str(Path("www/index.html")): b"My page"}


def test_an_update_keeps_what_was_put_beside_the_site_and_survives_a_full_disk(monkeypatch):
    run(SITE)
    Path("www/CNAME").write_text("mine")
    before, write = files(), writing.write_atomically
    Path("quiz.toml").write_text(OWN)

    def fail_at_the_bundle(path, content):
        if path.match("*-app-*/files.bin"):
            raise OSError(28, "No space left on device")
        write(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(writing, "write_atomically", fail_at_the_bundle)
        assert "No space" in run(f"{SITE} --quiz quiz.toml", status=1).stderr
    assert before.items() <= files().items()
    run(SITE)
    assert files() == before


def test_a_site_past_the_limit_is_not_written(monkeypatch):
    monkeypatch.setattr(writing, "MOST_BYTES", 1000)
    assert "the limit is 1,000" in run(SITE, status=1).stderr
    assert not Path("www").exists()


def test_a_folder_without_the_runtime_is_named():
    Path("pyodide/pyodide.asm.wasm").unlink()
    assert "it has no pyodide.asm.wasm" in run(SITE, status=1).stderr


@pytest.mark.parametrize("setting", ["variable", "file", "none"])
def test_the_runtime_comes_once_from_a_mirror_or_the_cdn_if_its_checksum_fits(setting, monkeypatch):
    archive = Path("mirror/pyodide/-", runtime.cached_archive().name)
    archive.parent.mkdir(parents=True)
    with tarfile.open(archive, "w:gz") as package:
        package.add("pyodide", "package")
    monkeypatch.setattr(runtime, "cached_archive", lambda: Path("cache", archive.name))
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for name in ("npm_config_registry", "NPM_CONFIG_REGISTRY", "npm_config_userconfig"):
        monkeypatch.delenv(name, raising=False)
    with web_space(Path("mirror").absolute()) as mirror:
        shutil.copytree("pyodide", "mirror/cdn")
        monkeypatch.setattr(runtime, "_CDN", f"{mirror.url}/{'cdn' if setting == 'none' else 'no'}")
        Path("npmrc").write_text(f"registry = {mirror.url}/\n" * (setting == "file"))
        monkeypatch.setenv("NPM_CONFIG_USERCONFIG", "npmrc")
        if setting == "variable":
            monkeypatch.setenv("NPM_CONFIG_REGISTRY", mirror.url)
        assert "wrong checksum" in run("site --out www", status=1).stderr
        assert not Path("cache").exists()
        files = [Path("pyodide", name).read_bytes() for name in runtime._FILES]
        monkeypatch.setattr(runtime, "CHECKSUM", runtime._checksum(files))
        run("site --out www")
        mirror.is_up = False
        run("site --out www")
        Path("cache", archive.name).write_bytes(b"damaged")
        assert "--runtime DIR" in run("site --out www", status=1).stderr


def test_only_changed_blocks_are_stored_and_they_restore_the_folder(tmp_path):
    (folder := tmp_path / "history").mkdir()
    mirror, stored = Mirror(folder), {}
    for content, changed in (
        (b"a" * (12 * BLOCK + 1), 13),
        (b"b" + b"a" * 12 * BLOCK, 1),
        (b"b" + b"a" * 11 * BLOCK, 2),
    ):
        (folder / "file").write_bytes(content)
        changes = list(mirror.changes())
        stored |= {(name, number): block for name, number, block in changes}
        Mirror(folder).restore([(*key, block) for key, block in stored.items() if block])
        assert (len(changes), (folder / "file").read_bytes()) == (changed, content)
