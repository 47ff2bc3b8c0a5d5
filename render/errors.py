"""Why something cannot be printed."""


class MarkupError(ValueError):
    """Markdown or TeX outside the subset that every format can print."""


class NoTypstError(ImportError):
    """PDF was asked for where Typst is not installed."""
