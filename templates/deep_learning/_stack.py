"""The tables in which the givens describe a stack of layers, and changes to it."""

from collections.abc import Mapping, Sequence
from typing import Any

from pencilml.generator import fields
from pencilml.solvers.layers import Layer, Shape

Table = dict[str, Any]

_TYPES = {
    "conv": ("kernel", "filters", "stride", "padding"),
    "pool": ("kernel", "stride", "padding"),
    "dense": ("units",),
}
_OF_THE_INPUT = ("height", "width", "channels")
_NOUNS = {
    "kernel": "window size",
    "filters": "number of filters",
    "units": "number of units",
    "channels": "number of channels",
}


def _lower_case(raw: Any, example: str) -> Table:
    if not isinstance(raw, Mapping):
        raise ValueError(f"must be a table such as {example}")
    return {str(name).strip().lower(): value for name, value in raw.items()}


def _settings(table: Table, allowed: Sequence[str]) -> Table:
    read = {}
    for name, value in table.items():
        if name not in allowed:
            raise ValueError(f"cannot have '{name[:20]}'. It takes {', '.join(allowed)}")
        try:
            read[name] = fields.whole(0 if name == "padding" else 1, 100_000)(value)
        except ValueError as error:
            raise ValueError(f"has a value for '{name}' that {error}") from None
    return read


def read_layer(raw: Any) -> Table:
    """table of type, and kernel, stride, padding, filters or units"""
    table = _lower_case(raw, '{ type = "conv", kernel = 3, filters = 8 }')
    kind = str(table.pop("type", "")).strip().lower()
    if kind not in _TYPES:
        raise ValueError('needs a type of "conv", "pool" or "dense"')
    settings = _settings(table, _TYPES[kind])
    for name in _TYPES[kind]:
        if name not in (*settings, "stride", "padding"):
            raise ValueError(f"needs '{name}'")
    return {"type": kind, **settings}


def read_change(raw: Any) -> Table:
    """table of layer and one of its settings, or of the input's height, width or channels"""
    table = _lower_case(raw, "{ layer = 1, stride = 2 } or { height = 64 }")
    allowed = ("layer", *_TYPES["conv"], "units") if "layer" in table else _OF_THE_INPUT
    change = _settings(table, allowed)
    if len(change.keys() - {"layer"}) != 1:
        raise ValueError("must set just one thing")
    return change


def as_layer(table: Table) -> Layer:
    """Unless it is given, the stride is 1, or for pooling the size of the window."""
    kind, kernel = table["type"], table.get("kernel", 1)
    stride = table.get("stride") or (kernel if kind == "pool" else 1)
    size = table.get("filters") or table.get("units") or 0
    return Layer(kind, kernel, stride, table.get("padding", 0), size)


def changed(shape: Shape, stack: Sequence[Layer], change: Table) -> tuple[Shape, list[Layer]]:
    (name,), layers = change.keys() - {"layer"}, list(stack)
    if "layer" not in change:
        if len(shape) != 3:
            raise ValueError(f"the input has no {name}")
        return tuple(map(change.get, _OF_THE_INPUT, shape)), layers
    at = change["layer"] - 1
    if at >= len(layers) or name not in _TYPES[layers[at].type]:
        raise ValueError(f"there is no layer {at + 1} with '{name}'")
    layers[at] = layers[at]._replace(**{name if name in Layer._fields else "size": change[name]})
    return shape, layers


def described(change: Table) -> str:
    (name,) = change.keys() - {"layer"}
    place = f"layer {change['layer']}" if "layer" in change else "the input"
    return f"The {_NOUNS.get(name, name)} of {place} becomes {change[name]}."
