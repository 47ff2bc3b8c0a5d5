"""The example that mixes all that an instructor can set."""

import json
import zipfile
from pathlib import Path

import pypdfium2

from support.commands import run

SECRETS = ("Hessian", "overfit", "optimistic", "Rubric", "Model answer")


def text_of(path):
    if path.suffix == ".pdf":
        return " ".join(
            page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)
        )
    return path.read_text("utf-8", errors="replace")


def test_it_builds_exports_and_leaves_the_written_parts_pending():
    Path("quiz.toml").unlink()
    run("init --example exam")
    formats = "--format pdf --format md --format tex --format html"
    assert run(f"build quiz.toml --versions 1 --out out {formats}").stderr.count("Warning") == 0
    for path in Path("out/students").glob("v001.*"):
        sheet, solutions = text_of(path), text_of(Path("out/instructor/solutions", path.name))
        assert [word for word in SECRETS if word in sheet or word not in solutions] == []
        assert "(MAP)" in sheet

    Path("copy.csv").write_bytes(Path("out/instructor/keys.csv").read_bytes())
    (student,) = json.loads(run("grade out copy.csv --json").stdout)["students"]
    unmarked = {p["label"]: p["status"] for p in student["parts"] if p["score"] != p["max"]}
    assert unmarked == dict.fromkeys(["3w", "6", "7"], "pending")
    assert (student["score"], student["max"]) == (26, 40)

    for platform in ("moodle", "canvas"):
        run(f"export quiz.toml --to {platform} --versions 1 --out online")
    assert Path("online/instructor/moodle.xml").read_text("utf-8").count('type="essay"') == 3
    with zipfile.ZipFile("online/instructor/canvas.zip") as package:
        assert sum(package.read(name).count(b"essay_question") for name in package.namelist()) == 3
