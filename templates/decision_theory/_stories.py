"""Settings for a choice between two classes from one measurement."""

from typing import NamedTuple


class Story(NamedTuple):
    setting: str
    item: str
    classes: tuple[str, str]


STORIES = {
    "screening": Story(
        "A clinic screens patients by the score $x$ of a blood test.", "patient", ("ill", "healthy")
    ),
    "payments": Story(
        "A bank checks card payments by an activity score $x$.", "payment", ("fraud", "genuine")
    ),
    "sonar": Story(
        "A ship classifies objects on the sea bed by the level $x$ of their sonar echo.",
        "object",
        ("mine", "rock"),
    ),
    "factory": Story(
        "A factory inspects welds by the reading $x$ of an ultrasound probe.",
        "weld",
        ("cracked", "sound"),
    ),
}
