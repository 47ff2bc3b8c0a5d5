"""An error for the student, and one for the author."""


class UnreadableError(ValueError):
    """Typed text that is not an answer of this kind. The message is for the student."""


class BadKeyError(ValueError):
    """A kind, key or option that makes no sense. The message is for the author."""
