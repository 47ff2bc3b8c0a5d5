"""Turn plain data into a family's checked givens, and back."""

import dataclasses
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple, get_type_hints

from pencilml.generator.errors import AuthorError, GivensError, PencilMLError, suggest
from pencilml.generator.exact_text import number_text
from pencilml.generator.fields import Reader
from pencilml.generator.rounded import Rounded, as_written, notes_in
from pencilml.generator.values import map_leaves, to_floats


class Field(NamedTuple):
    read: Reader
    description: str
    required: bool


@cache
def fields_of(givens_class: type) -> dict[str, Field]:
    hints = get_type_hints(givens_class, include_extras=True)
    found = {}
    for field in dataclasses.fields(givens_class):
        notes: tuple[Any, ...] = getattr(hints[field.name], "__metadata__", ())
        if len(notes) != 2:
            raise AuthorError(
                f"declare the given '{field.name}' as Annotated[type, reader, description]"
            )
        if getattr(notes[0], "__annotations__", {}).get("return") is Reader:
            raise AuthorError(f"the given '{field.name}' needs brackets: {notes[0].__name__}(...)")
        found[field.name] = Field(notes[0], notes[1], field.default is dataclasses.MISSING)
    return found


def read_givens(givens_class: type, data: Mapping[str, Any]) -> Any:
    """Givens that a family drew, which have no excuse for being rounded."""
    given, rounded = read_own_givens(givens_class, data)
    for name in rounded:
        raise GivensError(name, "is drawn rounded. Draw exact fractions")
    return given


def read_own_givens(givens_class: type, data: Mapping[str, Any]) -> tuple[Any, dict[str, Rounded]]:
    """Read each field, then let the class's own `check` compare them with each other."""
    fields = fields_of(givens_class)
    supplied = _by_field_name(data, fields)
    values = {}
    for name, field in fields.items():
        if supplied.get(name) is not None:
            try:
                values[name] = field.read(supplied[name])
            except ValueError as error:
                raise GivensError(name, str(error)) from None
        elif field.required:
            raise GivensError(name, f"is missing. {field.description}")
    rounded = {}
    for name, value in values.items():
        if notes := list(notes_in(value, f"'{name}'")):
            rounded[name] = Rounded(as_written(value), notes)
            values[name] = map_leaves(lambda leaf: leaf, value)
    given = givens_class(**values)
    if hasattr(given, "check"):
        given.check()
    return given, rounded


def _by_field_name(data: Mapping[str, Any], fields: Mapping[str, Field]) -> dict[str, Any]:
    if not isinstance(data, Mapping):
        raise PencilMLError(f"givens must be names with values, for: {', '.join(fields)}")
    supplied = {}
    for written, value in data.items():
        name = "_".join(str(written).replace("-", " ").split())
        if name not in fields:
            alike = [field for field in fields if field.lower() == name.lower()]
            name = alike[0] if len(alike) == 1 else name.lower()
        if name not in fields:
            raise GivensError(str(written)[:60], f"is unknown. {suggest(name, fields)}")
        if name in supplied:
            raise GivensError(name, "appears twice. Remove one.")
        supplied[name] = value
    return supplied


def write_givens(given: Any, rounded: Mapping[str, Rounded]) -> dict[str, Any]:
    """JSON data that `read_own_givens` takes back: a number is an integer or exact text."""
    values = vars(given) | {name: each.written for name, each in rounded.items()}
    return {
        name: as_lists(map_leaves(_write_leaf, value))
        for name, value in values.items()
        if value is not None
    }


def _write_leaf(leaf: Any) -> Any:
    if not isinstance(leaf, Fraction):
        return leaf
    return leaf.numerator if leaf.denominator == 1 else number_text(leaf)


def as_lists(value: Any) -> Any:
    return [as_lists(item) for item in value] if isinstance(value, tuple) else value


def givens_in_floats(given: Any) -> Any:
    return type(given)(**{name: to_floats(value) for name, value in vars(given).items()})
