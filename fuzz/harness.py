"""What the fuzzers share. Each takes a folder, and then flags for libFuzzer.

The folder keeps the corpus between runs, and any input that fails.
"""

import pkgutil
import sys
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path

import atheris

SLOWEST = 1.0
"""Seconds of processor time for one input, which instrumenting makes several times longer."""


def import_all(package: str) -> None:
    """Only what is imported before the search starts is instrumented."""
    for module in pkgutil.walk_packages(import_module(package).__path__, f"{package}."):
        import_module(module.name)


def fuzz(
    check: Callable[[bytes], None], seeds: Iterable[bytes], tokens: Iterable[str], longest: int
) -> None:
    if not sys.argv[1:]:
        sys.exit(sys.modules["__main__"].__doc__)
    program, folder, *flags = sys.argv
    corpus, dictionary = Path(folder, "inputs"), Path(folder, "tokens.dict")
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in token.encode()) for token in tokens)
    dictionary.write_text("".join(f'"{token}"\n' for token in escaped))
    limits = [f"-max_len={longest}", "-rss_limit_mb=1024", "-timeout=30"]
    paths = [f"-dict={dictionary}", f"-artifact_prefix={folder}/", str(corpus)]
    atheris.Setup([program, *limits, *flags, *paths], check)
    atheris.Fuzz()
