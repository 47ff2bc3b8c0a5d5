"""The tables `[phrases]` and `[words]` of a quiz file, which put a paper into another language."""

import re
from collections.abc import Mapping
from functools import lru_cache, partial
from typing import Any

from pencilml._quiz import values
from pencilml._quiz.retexting import Retexting
from pencilml.generator.errors import suggest
from pencilml.render.phrases import ENGLISH, IN_PROBLEMS, PLACEHOLDER
from pencilml.render.source import PIECE, escape_markdown

MOST_WORDS = 2_000
MOST_CHARACTERS = 1_000

Pairs = tuple[tuple[str, str], ...]

_IN_TEX = re.compile(r"(?<=\\text\{)[^{}]*(?=\})")
_NOT_IN_TEX = re.compile(r"[\\{}$%&#_^~]")


def read_phrases(value: Any) -> Pairs:
    phrases = {re.sub("[- ]", "_", name.lower()): text for name, text in _table(value).items()}
    for name, text in phrases.items():
        if name not in ENGLISH:
            raise ValueError(f"has no phrase '{name[:60]}'. {suggest(name, ENGLISH)}")
        known = PLACEHOLDER.findall(ENGLISH[name])
        if unknown := set(PLACEHOLDER.findall(text)) - set(known):
            raise ValueError(
                f"{name} has no {{{min(unknown)}}}. In English it is '{ENGLISH[name]}'"
            )
    if not re.fullmatch("[a-z]{2,3}", phrases.get("language", "en")):
        raise ValueError('language must be a code in small letters, such as "de"')
    return tuple(phrases.items())


def read_words(value: Any) -> Pairs:
    words = tuple((" ".join(old.split()), new) for old, new in _table(value).items() if old.strip())
    if letter := next((old for old, _ in words if re.fullmatch(r"[A-Z]\.?", old)), None):
        raise ValueError(
            f"cannot replace '{letter}', which also names options. Give it with the next word."
        )
    return words


def _table(value: Any) -> dict[str, str]:
    if not isinstance(value, dict):
        raise ValueError('must be a table, with lines such as answer = "Antwort:"')
    if len(value) > MOST_WORDS or any(len(name) > MOST_CHARACTERS for name in value):
        raise ValueError(
            f"is past the limit of {MOST_WORDS:,} texts of {MOST_CHARACTERS:,} characters"
        )
    return {name: values.text(text, MOST_CHARACTERS) for name, text in value.items()}


@lru_cache(maxsize=8)
def translation(phrases: Pairs, words: Pairs) -> Retexting | None:
    """For the texts of problems, which are stored in English."""
    sentences = tuple((ENGLISH[name], text) for name, text in phrases if name in IN_PROBLEMS)
    if not (sentences or words):
        return None
    plain = _Words(dict(words))
    return Retexting(partial(_in_markdown, sentences, plain), plain.replaced)


class _Words:
    """Whole words only, and the longest text first."""

    def __init__(self, words: Mapping[str, str]) -> None:
        self._words = words
        olds = (
            re.escape(old).replace(r"\ ", r"\s+") for old in sorted(words, key=len, reverse=True)
        )
        self._pattern = re.compile(rf"(?<![^\W_])(?:{'|'.join(olds) or '(?!)'})(?![^\W_])")

    def replaced(self, text: str, escape: Any = str) -> str:
        return self._pattern.sub(lambda old: escape(self._words[" ".join(old[0].split())]), text)


def _in_markdown(sentences: Pairs, words: _Words, markdown: str) -> str:
    for english, own in sentences:
        pattern = re.sub(r"\\\{([a-z]+)\\\}", r"(?P<\1>\\$[^$]*\\$|\\d+)", re.escape(english))
        markdown = re.sub(pattern, partial(_filled, escape_markdown(own)), markdown)
    pieces: list[str] = []
    end = 0
    for found in PIECE.finditer(markdown):
        pieces += (
            words.replaced(markdown[end : found.start()], escape_markdown),
            _in_piece(found, words),
        )
        end = found.end()
    return "".join(pieces) + words.replaced(markdown[end:], escape_markdown)


def _filled(sentence: str, english: re.Match[str]) -> str:
    return PLACEHOLDER.sub(lambda name: english[name[1]], sentence)


def _in_piece(piece: re.Match[str], words: _Words) -> str:
    if piece["figure"]:
        return f"![{words.replaced(piece['alt'], escape_markdown)}](figure:{piece['figure']})"
    return _IN_TEX.sub(
        lambda text: words.replaced(text[0], partial(_NOT_IN_TEX.sub, " ")), piece[0]
    )
