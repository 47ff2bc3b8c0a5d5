"""Why something cannot be printed."""


class MarkupError(ValueError):
    """Markdown or TeX outside the subset that every format can print."""

    def __init__(self, message: str, *clues: str) -> None:
        super().__init__(message)
        self.clues = tuple(filter(None, clues))
        """Pieces of the source by which to find the fault's place, the most telling first."""


class NoTypstError(ImportError):
    """PDF was asked for where Typst is not installed."""
