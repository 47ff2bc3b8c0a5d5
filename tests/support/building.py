"""A quiz file and a roster in the present folder, built into `out`."""

import csv
from pathlib import Path

from support.commands import run

BAYES = '[[problems]]\nfamily = "bayes-rule"\n'
UPDATE = '[[problems]]\nfamily = "gaussian-mean-update"\n'
ROSTER = "id,name\n007,Sample A\n008,Sample B\n"


def write_quiz(problems=BAYES + UPDATE, head='title = "Sample quiz"'):
    Path("quiz.toml").write_text(f'secret = "not-for-students"\n{head}\n{problems}', "utf-8")


def build(options="--format md", *, roster=ROSTER, out="out", status=0):
    Path("roster.csv").write_text(roster, "utf-8")
    return run(f"build quiz.toml --roster roster.csv --out {out} {options}", status=status)


def keys(out="out"):
    with Path(out, "instructor/keys.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row.pop("id"): row for row in csv.DictReader(file)}


def files(out="out", but=()):
    found = (path for path in Path(out).rglob("*") if path.is_file() and path.name not in but)
    return {path.relative_to(out).as_posix(): path.read_bytes() for path in found}


def papers(out="out"):
    """The files that two builds with one secret write byte for byte alike."""
    return files(out, but=("quiz.sqlite", "responses.xlsx", "print.pdf"))


def sheet(student="007", out="out"):
    return Path(out, "students", f"{student}.md").read_text("utf-8")
