"""Worked examples from textbooks and courses. Each line of the data file credits its source."""

import json
from pathlib import Path

import pytest

import pencilml

LINES = (Path(__file__).parents[1] / "data/published.jsonl").read_text("utf-8").splitlines()
CASES = [case for case in map(json.loads, LINES) if case["family"] in pencilml.families()]


def flat(value):
    return [leaf for item in value for leaf in flat(item)] if isinstance(value, list) else [value]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['family']}:{case['id']}")
def test_published_example(case):
    problem = pencilml.generate(case["family"], givens=case["givens"])
    parts = {part["id"]: part for part in problem.to_dict(solution=True)["parts"]}
    for name, expected in case["expect"].items():
        assert isinstance(parts[name]["value"], list) == isinstance(expected, list)
        wanted = [v if isinstance(v, str) else pytest.approx(v, rel=1e-12) for v in flat(expected)]
        assert flat(parts[name]["value"]) == wanted
    answers = {name: part["key"] for name, part in parts.items()} | case.get("accept", {})
    assert {part.status for part in problem.mark(answers).parts} == {"correct"}
