"""The units of the families' stories, as `unit` settings: each is the tuple of its spellings."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

Unit = tuple[str, ...]

BITS = ("bits", "bit")
NATS = ("nats", "nat")
MILLISECONDS = ("ms", "msec", "millisecond", "milliseconds")
SECONDS = ("s", "sec", "secs", "second", "seconds")
SECONDS_A_DAY = (*SECONDS, *(s + day for s in SECONDS for day in ("/day", " a day", " per day")))
MINUTES = ("min", "mins", "minute", "minutes")
HOURS = ("h", "hr", "hrs", "hour", "hours")
CENTIMETRES = ("cm", "centimetre", "centimetres", "centimeter", "centimeters")
INCHES = ("in", "inch", "inches")
GRAMS = ("g", "gram", "grams")
KILOGRAMS = ("kg", "kilogram", "kilograms")
DEGREES = ("°", "^circ", "deg", "degree", "degrees")
CELSIUS = (*DEGREES, "C", *(f"{degrees} {c}" for degrees in DEGREES for c in ("C", "Celsius")))
MILLIVOLTS = ("mV", "millivolt", "millivolts")
PENCE = ("p", "pence")
MARKS = ("mark", "marks")
TENS_OF_POUNDS = ("tens of pounds",)

_POWERS = {
    1: ("{}",),
    2: ("{}^2", "({})^2", "{} squared", "square {}", "sq {}"),
    -1: ("per {}", "/{}", "{}^-1"),
}


@cache
def power(unit: Unit, *exponents: int) -> Unit:
    """A variance has the exponent 2, and a density -1. A vector that mixes them has several."""
    return tuple(form.format(name) for n in exponents for form in _POWERS[n] for name in unit)


def of_story(stories: Mapping[str, Any], *exponents: int) -> Callable[[Any], Unit]:
    """The `unit` of the givens' story to these exponents, and none without a story."""
    spellings = {name: _spellings(story.unit) for name, story in stories.items()}
    return lambda given: power(spellings.get(given.story, ()), *exponents or (1,))


def _spellings(unit: str | Unit) -> Unit:
    """A template's header may name one of the units above, as in `unit = "seconds a day"`."""
    return tuple(globals()[unit.upper().replace(" ", "_")] if isinstance(unit, str) else unit)


OF_THE_VARIANCE = ("of the variance", "of the total variance", "of variance", "of the total")
