"""The errors that reach a user, each as one plain message."""

from collections.abc import Iterable
from difflib import get_close_matches

_MOST_LISTED = 100


class PencilMLError(ValueError):
    """Something that the user can put right. The message says what and how."""


class GivensError(PencilMLError):
    """Givens that make no sense. The message names the field."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(field, message)

    def __str__(self) -> str:
        return "given '{}': {}".format(*self.args)


class AuthorError(PencilMLError):
    """A fault in a family's code or text, rather than in what a user asked of it."""


class RejectedError(Exception):
    """A draw that breaks a rule of the vet. The message is the rule."""


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that helps with a mistyped name: the closest one, or else what there is."""
    by_spelling = {candidate.casefold(): candidate for candidate in known}
    typed = name.casefold()[:100]
    close = get_close_matches(typed, by_spelling, n=1) or [
        spelling for spelling in by_spelling if len(typed) > 1 and typed in spelling
    ]
    if close:
        return "Did you mean " + " or ".join(f"'{by_spelling[c]}'" for c in close[:4]) + "?"
    if len(by_spelling) > _MOST_LISTED:
        first = ", ".join(list(by_spelling.values())[:3])
        return f"There are {len(by_spelling):,} to choose from, such as {first}."
    return f"Choose from: {', '.join(by_spelling.values())}."
