"""Search for typed text that crashes or stalls the answer reader, or that it cannot read back.

    uv run --group fuzz python fuzz/answers.py ../corpus -max_total_time=600

An input is two bytes that pick a question, and then the typed text.
"""

import json
import time
from pathlib import Path

import atheris

import harness

with atheris.instrument_imports(include=["pencilml"]):
    harness.import_all("pencilml.grader")
    from pencilml import grader
    from pencilml.grader.parsing.tokens import FUNCTION_NAMES

CASES = Path(__file__).parents[1] / "tests/data/answers.jsonl"
TOKENS = [
    *FUNCTION_NAMES,
    *"−×·√∛π½²⁻₁±∓≈≤≥≠→∞∪∩∖∈∅ωμσᵀ‰⁄\u200b\u0305\t\n",
    *r"""\frac{ }{ \sqrt[ \binom \text{ \left( \right) \begin{pmatrix} \end{pmatrix} \\ \over
    \overline{ \pm [[ ]] ^T ^-1 ^( *10^ e-300 e300 1e-9 0.0 1,234 ... -> => <= != x1 x2 x^2 w1 s1
    mu1= P( log_2 log10( inf -oo I_2 np. percent none mean |x| {x| (twice) 170!
    Phi( Φ( C( N( (6) x""".split(),  # noqa: SIM905
    *(f" {word} " for word in ["or", "and", "U", "in", "is", "to", "out of", "=", "i.e."]),
]
EXTRA_QUESTIONS = [
    ("number", "172.6", {"absolute": 0.05}),
    ("vector", "[3, 2]", {"entries": [["mean", "mu"], ["variance", "0.25"]]}),
    ("matrix", "[[2], [7]]", {}),
    ("matrix", "[[2, 1], [7, 3]]", {"entries": [["w1"], ["w2"]]}),
    ("choice", "w1", {"labels": ["w1", "w2"], "aliases": {"w1": ["sea bass"], "w2": ["not w1"]}}),
    ("formula", "log(x)/y", {"vars": ["x", "y"], "domain": {"x": [1, 2]}, "absolute": 0.01}),
    ("boundary", "x^2 - 4 = 0", {"vars": ["x"], "absolute": 0.01}),
    ("integer", "27", {}),
    ("integer", "38", {"bound": "least", "unit": ["samples"]}),
    ("integers", "[14, 14, 64]", {"sides": True}),
    ("selection", "a, c", {"labels": ["a", "b", "c"]}),
    ("set", "{2, 3}", {"items": ["x", "sample"], "points": [[5, 5], [1, 2], [6, 1]]}),
    ("vector", "[800, 80]", {"entries": [["mean"], ["variance"]], "law": ["N", "Normal"]}),
    ("interval", "[0.75, 0.85]", {"around": True}),
    ("integer", "-123456789012", {}),
]


def question_of(case: dict) -> tuple[str, str, dict]:
    return case["kind"], case["key"], case["options"]


SEEDS = [json.loads(line) for line in CASES.read_text("utf-8").splitlines()]
QUESTIONS = list({repr(q): q for q in [*map(question_of, SEEDS), *EXTRA_QUESTIONS]}.values())


@atheris.instrument_func
def check(data: bytes) -> None:
    kind, key, options = QUESTIONS[int.from_bytes(data[:2]) % len(QUESTIONS)]
    typed = data[2:].decode("utf-8", "ignore")
    case = f"{kind} {key!r} {options}, typed {typed!r}"
    start = time.process_time()
    verdict = grader.check_answer(kind, key, typed, **options)
    assert time.process_time() - start < harness.SLOWEST, f"Slow: {case}"
    assert verdict.feedback or verdict.status != "invalid", f"No reason: {case}"
    assert (verdict.read_as is not None) == (verdict.status in ("correct", "incorrect")), case
    # Written out, an answer such as diag(1, 2, ...) can be longer than anyone may type.
    if verdict.read_as is not None and len(verdict.read_as) <= grader.MAX_LENGTH:
        again = grader.check_answer(kind, key, verdict.read_as, **options)
        assert again.read_as == verdict.read_as, f"Not read back: {case}: {verdict}, then {again}"


def seed_of(case: dict) -> bytes:
    return QUESTIONS.index(question_of(case)).to_bytes(2) + case["typed"].encode("utf-8", "ignore")


if __name__ == "__main__":
    harness.fuzz(check, map(seed_of, SEEDS), TOKENS, longest=2 * grader.MAX_LENGTH)
