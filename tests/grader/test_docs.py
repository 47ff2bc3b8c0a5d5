"""The examples in docs/answers.md, and the limits that docs/limits.md gives for typed answers."""

import re
from pathlib import Path

import pytest

from pencilml.grader import check_answer
from pencilml.grader.parsing import limits

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "answers.md").read_text(encoding="utf-8")
LABELS = {"labels": ["w1", "w2", "w3"]}


def table(heading):
    section = PAGE.split(f"## {heading}\n")[1].split("\n## ")[0]
    rows = [line[2:-2].split(" | ") for line in section.splitlines() if line.startswith("| ")]
    assert rows[1:]
    return rows[1:]


def examples(cell):
    found = re.findall(r"`([^`]+)`", cell.replace(r"\|", "|"))
    assert found
    return found


@pytest.mark.parametrize(("kind", "key", "forms"), table("Forms"))
def test_each_form_is_correct(kind, key, forms):
    options = LABELS if kind in ("choice", "selection", "sequence") else {}
    for typed in examples(forms):
        assert check_answer(kind, key.strip("`"), typed, **options).status == "correct", typed


@pytest.mark.parametrize(("refused", "why", "remedies"), table("Text that is refused"))
def test_each_refusal_has_a_readable_remedy(refused, why, remedies):
    assert check_answer("number", "1", refused.strip("`")).status == "invalid", why
    for typed in examples(remedies):
        assert check_answer("number", "1", typed).read_as is not None, typed


def test_the_limits_are_the_real_ones():
    stated = (DOCS / "limits.md").read_text(encoding="utf-8")
    for limit in (
        f"{limits.MAX_LENGTH:,} characters",
        f"{limits.MAX_DEPTH} levels",
        f"{limits.MAX_MAGNITUDE:g}".replace("+", ""),
        f"±{limits.MAX_EXPONENT:,}",
        f"factorial of {limits.MAX_FACTORIAL:,}",
        f"{limits.MAX_CHAIN} values",
        f"{limits.MAX_HEIGHT} operations",
        f"degree {limits.MAX_DEGREE} and {limits.MAX_TERMS} terms",
    ):
        assert limit in stated


@pytest.mark.parametrize("row", table("Text with two meanings"))
def test_the_usual_meaning_is_marked_and_the_rarer_one_is_doubted(row):
    typed, usual, rarer = (cell.strip("`") for cell in row)
    verdicts = [check_answer("number", key, typed).status for key in (usual, rarer, "77")]
    assert verdicts == ["correct", "invalid", "incorrect"]
