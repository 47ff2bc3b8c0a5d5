"""How typed text would be read. It is shown while a student types, so it never looks at the key."""

from dataclasses import dataclass, field

from pencilml.generator.keys import Key
from pencilml.grader import MAX_LENGTH, UnreadableError, is_blank
from pencilml.render.form import fields
from pencilml.render.form.fields import MOST_WRITTEN, Asked


@dataclass(frozen=True)
class Reading:
    """All are None for a blank."""

    read_as: str | None = None
    error: str | None = None
    labels: str | None = field(default=None, compare=False)
    """`read_as` in the family's own symbols, by which its options go whatever the notation."""


def reading_of(key: Key, part: Asked, typed: str) -> Reading:
    if is_blank(typed):
        return Reading()
    if key.is_written:
        if len(typed) > MOST_WRITTEN:
            return Reading(error=f"Only the first {MOST_WRITTEN:,} characters are kept.")
        words = len(typed.split())
        return Reading(f"{words} word{'s' * (words != 1)}")
    try:
        own = key.preview(typed)
    except UnreadableError as reason:
        return Reading(error=fields.fault(part, typed) or str(reason))
    return Reading(key.as_typed(own), labels=own)


def how_read(reading: Reading) -> str:
    return reading.error or "" if reading.read_as is None else f"Read as {reading.read_as}"


def storable(typed: str, most: int = MAX_LENGTH) -> str:
    """Text that is too long stays too long to be read."""
    return typed[: most + 1].encode(errors="replace").decode()
