"""What the families built on samples round a point x share: stories, checks and draws."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Annotated, NamedTuple, Protocol

from pencilml.generator import Draws, Matrix, Real, Vector, ask, fields
from pencilml.solvers.linalg import squared_distance
from pencilml.templates._names import Names, entry_names

Offset = tuple[int, ...]
"""A sample's place relative to x, in steps of a grid."""

MOST_SAMPLES = 200
MOST_DIMENSIONS = 6
MOST_CLASSES = 8
FARTHEST = 35
"""In widths. Further out, a Gaussian window is too small for an answer to be read."""


class Story(NamedTuple):
    item: str
    features: tuple[str, ...]
    classes: tuple[str, ...]


STORIES = {
    "fish": Story(
        "fish on a conveyor belt", ("length", "lightness", "width"), ("salmon", "sea bass", "trout")
    ),
    "fruit": Story(
        "fruit at a packing plant", ("weight", "firmness", "sweetness"), ("apple", "pear", "quince")
    ),
    "birds": Story(
        "recorded bird call", ("duration", "pitch", "loudness"), ("robin", "wren", "thrush")
    ),
    "rocks": Story(
        "rock from a survey", ("hardness", "grain size", "porosity"), ("basalt", "granite", "slate")
    ),
}

Samples = Annotated[Matrix, fields.points(1, MOST_SAMPLES, MOST_DIMENSIONS), "A row per sample."]
Query = Annotated[Vector, fields.point(MOST_DIMENSIONS), "The point that is asked about."]
Labels = Annotated[
    tuple[int, ...],
    fields.list_of(fields.whole(1, MOST_CLASSES), 2, MOST_SAMPLES),
    "The class of each sample: 1, 2, ...",
]
Width = Annotated[
    Real, fields.positive(), "h: the whole edge of a cube, or a Gaussian's standard deviation."
]
Window = Annotated[str, fields.one_of(("cube", "gaussian")), "The shape of the window."]
StoryName = Annotated[str | None, fields.one_of(STORIES), "The setting of the text."]


class Sampled(Protocol):
    @property
    def samples(self) -> Matrix: ...
    @property
    def x(self) -> Vector: ...
    @property
    def story(self) -> str | None: ...


class Labelled(Sampled, Protocol):
    @property
    def labels(self) -> tuple[int, ...]: ...


def check_samples(given: Sampled) -> None:
    size = len(given.samples[0])
    fields.require(len(given.x) == size, "x", f"must have a length of {size}, like each sample")
    fields.require(not given.story or size <= 3, "story", "names only 3 features. Leave it out.")


def check_labels(given: Labelled) -> None:
    check_samples(given)
    n, classes = len(given.samples), max(given.labels)
    fields.require(len(given.labels) == n, "labels", f"needs {n} entries, one per sample")
    fields.require(classes > 1, "labels", "needs at least two classes")
    fields.require(not given.story or classes <= 3, "story", "names only 3 classes. Leave it out.")


def check_reach(samples: Matrix, x: Vector, width: Real, field: str) -> None:
    """Refuse a Gaussian estimate that is too small to write down."""
    near = any(squared_distance(sample, x) <= (FARTHEST * width) ** 2 for sample in samples)
    fields.require(
        near,
        field,
        f"leaves x over {FARTHEST} widths from the samples, where a Gaussian window all but "
        "vanishes. Widen it, or move x.",
    )


def options(given: Labelled) -> tuple[ask.Option, ...]:
    return ask.classes(max(given.labels), STORIES[given.story].classes if given.story else ())


def class_names(given: Labelled) -> Names:
    return entry_names(options(given), "P({}|x)", "p(x|{})")


def volume_unit(given: Sampled) -> tuple[str, ...]:
    """The stories measure in arbitrary units."""
    word = {2: "square", 3: "cubic"}.get(len(given.x))
    return (f"{word} units", f"units^{len(given.x)}") if word else ()


def setting(given: Sampled) -> str:
    """The opening sentence of a statement."""
    if not given.story:
        return f"Each sample is a {'point' if len(given.x) > 1 else 'number'}."
    story = STORIES[given.story]
    *most, last = story.features[: len(given.x)]
    features = f"{', '.join(most)} and {last}" if most else last
    return f"Each sample gives the {features} of one {story.item}, in arbitrary units."


def members(given: Labelled) -> tuple[Matrix, ...]:
    """The samples of each class."""
    pairs = list(zip(given.samples, given.labels, strict=True))
    return tuple(
        tuple(sample for sample, label in pairs if label == wanted)
        for wanted in range(1, max(given.labels) + 1)
    )


def squares(samples: Matrix, x: Vector) -> Vector:
    """Each sample's squared distance from x."""
    return tuple(squared_distance(sample, x) for sample in samples)


@cache
def shell(dimensions: int, least: int, most: int) -> tuple[Offset, ...]:
    """The offsets whose largest coordinate is from `least` to `most` in size."""
    grid = product(range(-most, most + 1), repeat=dimensions)
    return tuple(offset for offset in grid if max(map(abs, offset)) >= least)


def on_line(rng: Draws, size: int, most: int) -> tuple[Offset, ...]:
    """Offsets in one dimension, in order, of which no two are equally far from x."""
    distances = rng.sample(range(1, most + 1), size)
    return tuple(sorted((rng.choice((-1, 1)) * distance,) for distance in distances))


def place(
    rng: Draws, offsets: Sequence[Offset], unit: Fraction, clear: int = 1
) -> tuple[Matrix, Vector]:
    """The samples and x, on a grid of this unit, with every coordinate at least `clear` steps."""
    centre = [clear - min(0, *axis) + rng.integer(0, 3) for axis in zip(*offsets, strict=True)]
    samples = tuple(
        tuple(unit * (start + step) for start, step in zip(centre, offset, strict=True))
        for offset in offsets
    )
    return samples, tuple(unit * start for start in centre)
