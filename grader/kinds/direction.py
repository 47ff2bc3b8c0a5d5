"""A vector of any length and either sign, such as an eigenvector."""

import math
import re
from dataclasses import dataclass

from pencilml.grader.kinds.closeness import DUST, EDGE, TOO_FEW_DIGITS
from pencilml.grader.kinds.kind import Slip
from pencilml.grader.kinds.vector import Entries, Vector
from pencilml.grader.parsing.chains import rounds

_ANY_MULTIPLE = re.compile(r"(^|^[^=]*= *)(?:±(?=[^,]*[(\[<])|(?:span|[ctk] ?\*?) ?(?=[(\[{<]))")
_ONE_SIGN = Slip("sign", "Check the sign of each entry against the others.")


@dataclass(frozen=True, kw_only=True)
class Direction(Vector):
    """The tolerance, relative or absolute, bounds the sine of the angle to the key."""

    name = "direction"

    def read_plain(self, text: str) -> Entries:
        # "(1, 1) or (-1, -1)" is no hedge, so it is held to the rule for a chain.
        text = re.sub(r"(?<=[)\]]) or (?=-?[(\[])", " = ", text)
        return super().read_plain(_ANY_MULTIPLE.sub(r"\1", text).strip())

    def matches(self, answer: Entries, key: Entries, slack: float = 1.0) -> bool:
        length, key_length = math.hypot(*answer), math.hypot(*key)
        if len(answer) != len(key) or not length or not key_length:
            return False
        pairs = [(a / length, k / key_length) for a, k in zip(answer, key, strict=True)]
        cosine = sum([a * k for a, k in pairs])
        sine = math.hypot(*[a - cosine * k for a, k in pairs])
        return (
            sine
            <= slack * (self.tolerance if self.absolute is None else self.absolute) * EDGE + DUST
        )

    def slip(self, answer: Entries, key: Entries) -> Slip | None:
        if len(answer) != len(key):
            return super().slip(answer, key)
        length = math.hypot(*key)
        if length and any(rounds(answer, [k / s for k in key]) for s in (1, -1, length, -length)):
            return TOO_FEW_DIGITS
        return _ONE_SIGN if self.matches(tuple(map(abs, answer)), tuple(map(abs, key))) else None

    def flaw(self, key: Entries) -> str | None:
        return None if any(key) else "It must be a vector other than zero."
