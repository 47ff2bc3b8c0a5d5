"""Search for typed text that crashes or stalls the answer reader, or that it cannot read back.

    uv run --group fuzz python fuzz/answers.py ../corpus -max_total_time=600

The folder keeps the corpus between runs, and any input that fails. Flags go to libFuzzer.
An input is one byte that picks a question, and then the typed text.
"""

import json
import pkgutil
import sys
import time
from importlib import import_module
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["pencilml"]):
    from pencilml import grader
    from pencilml.grader.parsing.tokens import FUNCTION_NAMES

    for module in pkgutil.walk_packages(grader.__path__, "pencilml.grader."):
        import_module(module.name)

CASES = Path(__file__).parents[1] / "tests/data/answers.jsonl"
SLOWEST = 1.0
"""Seconds of processor time for one answer, which instrumenting makes several times longer."""
LIMITS = [f"-max_len={2 * grader.MAX_LENGTH}", "-rss_limit_mb=1024", "-timeout=30"]
TOKENS = [
    *FUNCTION_NAMES,
    *"−×·√∛π½²⁻₁±∓≈≤≥≠→∞∪∩∖∈∅ωμσᵀ‰⁄\u200b\u0305\t\n",
    *r"""\frac{ }{ \sqrt[ \binom \text{ \left( \right) \begin{pmatrix} \end{pmatrix} \\ \over
    \overline{ \pm [[ ]] ^T ^-1 ^( *10^ e-300 e300 1e-9 0.0 1,234 ... -> => <= != x1 x2 x^2 w1 s1
    mu1= P( log_2 log10( inf -oo I_2 np. percent none mean |x| {x| (twice) 170!""".split(),  # noqa: SIM905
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
    ("integer", "-123456789012", {}),
]


def question_of(case: dict) -> tuple[str, str, dict]:
    return case["kind"], case["key"], case["options"]


SEEDS = [json.loads(line) for line in CASES.read_text("utf-8").splitlines()]
QUESTIONS = list({repr(q): q for q in [*map(question_of, SEEDS), *EXTRA_QUESTIONS]}.values())
assert len(QUESTIONS) <= 256, "One byte no longer picks every question."


@atheris.instrument_func
def check(data: bytes) -> None:
    kind, key, options = QUESTIONS[sum(data[:1]) % len(QUESTIONS)]
    typed = data[1:].decode("utf-8", "ignore")
    case = f"{kind} {key!r} {options}, typed {typed!r}"
    start = time.process_time()
    verdict = grader.check_answer(kind, key, typed, **options)
    assert time.process_time() - start < SLOWEST, f"Slow: {case}"
    assert verdict.feedback or verdict.status != "invalid", f"No reason: {case}"
    assert (verdict.read_as is not None) == (verdict.status in ("correct", "incorrect")), case
    # Written out, an answer such as diag(1, 2, ...) can be longer than anyone may type.
    if verdict.read_as is not None and len(verdict.read_as) <= grader.MAX_LENGTH:
        again = grader.check_answer(kind, key, verdict.read_as, **options)
        assert again.read_as == verdict.read_as, f"Not read back: {case}: {verdict}, then {again}"


def main(folder: str, *flags: str) -> None:
    corpus, dictionary = Path(folder, "inputs"), Path(folder, "tokens.dict")
    corpus.mkdir(parents=True, exist_ok=True)
    for case in SEEDS:
        typed = case["typed"].encode("utf-8", "ignore")
        (corpus / case["id"]).write_bytes(bytes([QUESTIONS.index(question_of(case))]) + typed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in token.encode()) for token in TOKENS)
    dictionary.write_text("".join(f'"{token}"\n' for token in escaped))
    paths = [f"-dict={dictionary}", f"-artifact_prefix={folder}/", str(corpus)]
    atheris.Setup([sys.argv[0], *LIMITS, *flags, *paths], check)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
