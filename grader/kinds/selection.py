"""Any number of the question's labels: select all that apply."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from pencilml.grader.errors import UnreadableError
from pencilml.grader.kinds.boxes import BoxType
from pencilml.grader.kinds.kind import Credit, Spell
from pencilml.grader.kinds.labels import Labelled
from pencilml.grader.parsing.text import plain, quoted

Ticked = tuple[str, ...]

_NONE = re.compile(r"none(?: of them)?|nothing|∅|\{ *\}|\[ *\]", re.IGNORECASE)
_ALL = re.compile(r"all(?: of them)?", re.IGNORECASE)
_SEPARATOR = re.compile(r"[&/]|(?<=[^\W_]) ?\+ ?(?=[^\W\d_])")
_RANGE = re.compile(r"(?=\b(\w+)\W*?(?:-|\bto\b)\W*(\w+))")


@dataclass(frozen=True, kw_only=True)
class Selection(Labelled[Ticked]):
    name = "selection"
    box = BoxType.TICKS
    how_to_type = "every label that applies, with commas between them"
    rule = (
        "Select all that apply. You earn the share of the right options that you select, minus "
        "the share of the wrong options that you select, and never less than zero."
    )

    def read(self, typed: str) -> Ticked:
        if set(listed := typed.strip().split(", ")) <= set(self.labels):
            return self.standard(listed)
        text = plain(typed)
        # An option may itself be called "None" or "All".
        for pattern, meant in ((_NONE, ()), (_ALL, tuple(self.labels))):
            if pattern.fullmatch(text):
                try:
                    return self.standard(self.find_labels(text))
                except UnreadableError:
                    return meant
        self._refuse_range(text)
        return self.standard(self.find_labels(_SEPARATOR.sub(", ", text), run_together=True))

    def _refuse_range(self, text: str) -> None:
        """A-C is two options or three."""
        places = {label.casefold(): at for at, label in enumerate(self.labels)}
        for first, last in _RANGE.findall(text.casefold()):
            if first in places and places.get(last, 0) > places[first] + 1:
                raise UnreadableError("This could be a range. Please list each option.")

    def unknown(self, text: str) -> UnreadableError:
        return UnreadableError(
            f"{quoted(text)} is not clear as an answer here. List some of: "
            f"{', '.join(self.labels)}."
        )

    def matches(self, answer: Ticked, key: Ticked, slack: float = 1.0) -> bool:
        return set(answer) == set(key)

    def credit(self, answer: Ticked, key: Ticked) -> Credit:
        """The true positive rate minus the false positive rate, so selecting all earns nothing."""
        right, wrong = len(set(key)), len(self.labels) - len(set(key))
        hits, false_alarms = len(set(answer) & set(key)), len(set(answer) - set(key))
        share = hits / (right or 1) - false_alarms / (wrong or 1)
        return Credit(
            max(share, 0.0),
            f"Right options selected: {hits} of {right}. "
            f"Wrong options selected: {false_alarms} of {wrong}.",
        )

    def standard(self, value: Iterable[str]) -> Ticked:
        return tuple(sorted(set(value), key=list(self.labels).index))

    def write(self, value: Ticked, figures: int = 6) -> str:
        return ", ".join(self.standard(value)) or "none"

    def write_exactly(self, value: Ticked, spell: Spell) -> str:
        return self.write(value)
