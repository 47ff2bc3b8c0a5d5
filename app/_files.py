"""Read users' files as they were saved, and write files all at once or not at all."""

import json
import os
import tomllib
from collections import Counter
from decimal import Decimal
from pathlib import Path
from typing import Any

from pencilml.generator.errors import PencilMLError

MOST_SETTINGS_BYTES = 1_000_000


def read_bytes(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(most + 1)
    except OSError as error:
        raise PencilMLError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > most:
        raise PencilMLError(f"{path} is larger than the limit of {most:,} bytes")
    return content


def read_text(path: Path, most: int) -> str:
    return decode(read_bytes(path, most), path)


def decode(content: bytes, path: Path) -> str:
    from charset_normalizer import from_bytes

    encodings = ["utf_8", "utf_16", "cp1252"]
    text = from_bytes(content, cp_isolation=encodings, threshold=1).best()
    if text is None:
        raise PencilMLError(f"{path} is not text. Save it as UTF-8.")
    return str(text)


def read_settings(path: Path) -> dict[str, Any]:
    """A JSON or TOML file. Decimals come back as `Decimal`, exactly as they were written."""
    text = "\n".join(read_text(path, MOST_SETTINGS_BYTES).splitlines())
    is_json = text.lstrip().startswith("{") or path.suffix.lower() == ".json"
    try:
        if not is_json:
            return tomllib.loads(text, parse_float=Decimal)
        data = json.loads(text, parse_float=Decimal, object_pairs_hook=_without_repeats)
    except (ValueError, ArithmeticError, RecursionError) as error:
        language = "JSON" if is_json else "TOML"
        raise PencilMLError(
            f"{path} is not valid {language}: {error}. "
            'Text and fractions need straight quotes, as in "1/3".'
        ) from None
    if not isinstance(data, dict):
        raise PencilMLError(f'{path} must hold names with values, as in {{"name": 1}}')
    return data


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for name, times in Counter(name for name, _ in pairs).items():
        if times > 1:
            raise ValueError(f"'{name}' appears twice")
    return dict(pairs)


def write_atomically(path: Path, content: bytes) -> None:
    """A failure leaves whatever was at the path before."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(content)  # A pipe or a device must not be replaced.
            return
        target = path.resolve()
        draft = target.with_name(f".{target.name[:100]}.{os.getpid()}.tmp")
        try:
            draft.write_bytes(content)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise PencilMLError(f"cannot write {path}: {error.strerror}") from None
