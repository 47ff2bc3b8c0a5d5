"""A family in one file: givens and expressions in a template's header, and no code."""

from pencilml._one_file.blueprint import load

__all__ = ["load"]
