"""Tables of typed answers with the verdict that a fair marker gives."""

import json
from pathlib import Path

import pytest

from pencilml.grader import check_answer, make_kind

HERE = Path(__file__).parent
CORPUS = [
    json.loads(line)
    for line in (HERE.parent / "data" / "answers.jsonl").read_text(encoding="utf-8").splitlines()
]


def table_rows():
    lines = (HERE / "forms.txt").read_text(encoding="utf-8").splitlines()
    for number, line in enumerate(lines, start=1):
        first, *rest = line.split(" ¦ ")
        if first.startswith("## "):
            question = (first[3:], rest[0], json.loads(rest[1]) if rest[1:] else {})
        elif rest and not first.startswith("//"):
            texts = [text.replace("⏎", "\n").replace("⇥", "\t") for text in rest]
            yield pytest.param(*question, first, texts, id=f"{question[0]}-line-{number}")


@pytest.mark.parametrize("case", CORPUS, ids=lambda case: case["id"])
def test_corpus(case):
    verdict = check_answer(case["kind"], case["key"], case["typed"], **case["options"])
    assert verdict.status == case["expect"], case["why"]


@pytest.mark.parametrize(("kind", "key", "options", "expected", "texts"), list(table_rows()))
def test_forms(kind, key, options, expected, texts):
    status, _, detail = expected.partition(":")

    def as_expected(verdict):
        if verdict.status == "incorrect" and detail:
            return status == "incorrect" and (verdict.mistake or "-") == detail
        return verdict.status == status and detail in verdict.feedback

    verdicts = {text: check_answer(kind, key, text, **options) for text in texts}
    assert {text: v for text, v in verdicts.items() if not as_expected(v)} == {}

    marker = make_kind(kind, **options)
    for verdict in verdicts.values():
        if verdict.read_as is not None:
            assert marker.write(marker.read(verdict.read_as)) == verdict.read_as
