"""The error that an author gets for text that cannot be printed."""


class MarkupError(ValueError):
    """Markdown or TeX outside the subset that every format can print."""
