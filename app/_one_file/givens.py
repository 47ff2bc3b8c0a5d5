"""The table [givens]: how each given is drawn, and what a user's own may be."""

import dataclasses
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import Annotated, Any, NamedTuple

from pencilml._one_file.header import Table
from pencilml.generator import Draws, fields
from pencilml.generator.values import shape_of

MOST_LENGTH = 20
_EXAMPLE = "{ from = 2, to = 6 } or { one_of = [1, 2, 5] }"


class Given(NamedTuple):
    draw: Callable[[Draws], Any]
    read: fields.Reader


def read_givens(table: Table) -> dict[str, Given]:
    givens = {}
    for name, written in table.data.items():
        if name == "require":
            continue
        table.check_name(name, name)
        if isinstance(written, dict):
            givens[name] = _drawn(table.table(name, _EXAMPLE))
        elif isinstance(written, str) and not _is_number(written):
            raise table.fault(
                name,
                f"'{name}' must be a number, a list, or a table such as {_EXAMPLE}. "
                "What is worked out from other givens goes in [[steps]], with shown = true.",
            )
        else:
            givens[name] = _one_of(table, name, [written])
    return givens


def givens_class(givens: dict[str, Given]) -> type:
    """A dataclass with no generated code, so that a given may be called `lambda`."""

    def fill(self: object, /, **values: Any) -> None:
        vars(self).update(values)

    hints = {name: Annotated[Any, g.read, f"Add: {g.read.__doc__}."] for name, g in givens.items()}
    plain = type("Givens", (), {"__annotations__": hints, "__init__": fill, "__doc__": "Givens."})
    return dataclasses.dataclass(init=False, repr=False, eq=False)(plain)


def _is_number(written: Any) -> bool:
    with suppress(ValueError):
        return fields.number()(written) is not None
    return False


def _drawn(table: Table) -> Given:
    if "one_of" in table.data:
        table.allow(["one_of", "size", "distinct"])
        listed = table.data["one_of"]
        if not (isinstance(listed, list) and listed):
            raise table.fault("one_of", "'one_of' needs a list, such as [1, 2, 5]")
        return _repeated(table, _one_of(table, "one_of", listed), len(set(map(str, listed))))
    if "distribution" in table.data:
        table.allow(["distribution", "step"])
        return _distribution(table)
    table.allow(["from", "to", "step", "except", "size", "distinct", "one_of", "distribution"])
    low, high, step = table.number("from"), table.number("to"), table.number("step", 1)
    if low > high or step <= 0:
        raise table.fault("from", "'from' must be at most 'to', and 'step' above 0")
    if low < high < low + step:
        raise table.fault(
            "from", "only 'from' can be drawn. Add a smaller step, such as step = 0.1"
        )
    written = table.data.get("except", [])
    try:
        left_out = set(fields.numbers(0, 100)(written if isinstance(written, list) else [written]))
    except ValueError as error:
        raise table.fault("except", f"'except' {error}") from None
    skipped = sorted(n for n in left_out if low <= n <= high and (n - low) % step == 0)
    count = (high - low) // step + 1 - len(skipped)
    if not count:
        raise table.fault("except", "'except' leaves nothing to draw. Widen the range.")

    def draw(rng: Draws) -> Fraction:
        number = low + step * rng.integer(0, count - 1)
        for gap in skipped:
            number += step * (gap <= number)
        return number

    return _repeated(table, Given(draw, fields.number()), count)


def _one_of(table: Table, key: str, listed: list[Any]) -> Given:
    """Numbers, lists or tables of one size, or else words."""
    first = listed[0]
    shape = _shape(first)
    if isinstance(first, str) and not _is_number(first):
        read = fields.words()
    elif len(shape) <= 2 and all(0 < length <= MOST_LENGTH for length in shape):
        read = _of_shape(fields.number(), shape)
    else:
        raise table.fault(key, f"a list needs 1 to {MOST_LENGTH} numbers, or as many rows of them")
    try:
        values = list(map(read, listed))
    except ValueError as error:
        raise table.fault(key, f"each value of '{key}' {error}") from None
    is_word = isinstance(values[0], str)
    return Given(lambda rng: rng.choice(values), fields.one_of(values) if is_word else read)


def _shape(written: Any) -> tuple[int, ...]:
    return (len(written), *_shape(next(iter(written), 0))) if isinstance(written, list) else ()


def _of_shape(read: fields.Reader, shape: tuple[int, ...]) -> fields.Reader:
    for length in reversed(shape):
        read = fields.list_of(read, length, length)
    return read


def _repeated(table: Table, entry: Given, choices: int) -> Given:
    size = table.data.get("size", [])
    shape = tuple(size) if isinstance(size, list) else (size,)
    depth = len(shape) + len(shape_of(entry.draw(Draws(""))))
    if depth > 2 or not all(type(n) is int and 0 < n <= MOST_LENGTH for n in shape):
        raise table.fault(
            "size", f"'size' must be a length up to {MOST_LENGTH}, or [rows, columns] of numbers"
        )
    distinct = table.flag("distinct", default=False)
    if distinct and not (len(shape) == 1 and shape[0] <= choices):
        raise table.fault(
            "distinct", "'distinct' needs a size, and at least as many values to draw"
        )

    def draw(rng: Draws, shape: tuple[int, ...] = shape) -> Any:
        if not shape:
            return entry.draw(rng)
        drawn: list[Any] = []
        for _ in range(50 * shape[0]):
            value = draw(rng, shape[1:])
            drawn += [] if distinct and value in drawn else [value]
            if len(drawn) == shape[0]:
                break
        rng.require(len(drawn) == shape[0], "the entries of a given are distinct")
        return tuple(drawn)

    return Given(draw, _of_shape(entry.read, shape))


def _distribution(table: Table) -> Given:
    size = table.data["distribution"]
    step = table.number("step") if "step" in table.data else Fraction(1, 10)
    if not (type(size) is int and 2 <= size <= MOST_LENGTH):
        raise table.fault(
            "distribution", f"'distribution' must be a length from 2 to {MOST_LENGTH}"
        )
    if step.numerator != 1 or not size <= step.denominator <= 10_000:
        raise table.fault(
            "step", f"'step' must cut 1 into {size} to 10,000 equal shares, as step = 0.05 does"
        )
    out_of = step.denominator
    return Given(lambda rng: rng.distribution(size, out_of), fields.distribution(size, size))
