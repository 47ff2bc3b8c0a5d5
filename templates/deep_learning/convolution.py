"""A small feature map by hand, through a ReLU and pooling, and the gradients on the way back."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Annotated

from pencilml.generator import Draws, Family, Level, Matrix, Real, ask, fields, read_stories
from pencilml.generator.figures import Diagram
from pencilml.solvers import convolution as conv
from pencilml.solvers import linalg, network
from pencilml.solvers.exact import Numbers
from pencilml.templates._steps import declare_story

STORIES = read_stories(__file__)
LONGEST_SIDE = 8
SUMMARIES: dict[str, Callable[[Numbers], Real]] = {"max": max, "average": linalg.mean}
SLOPES = {"max": conv.to_largest, "average": conv.to_all}
GRID = fields.points(1, LONGEST_SIDE, LONGEST_SIDE)


@dataclass(frozen=True)
class Givens:
    image: Annotated[Matrix, GRID, "The input, of one channel."]
    kernel: Annotated[Matrix, fields.points(1, 5, 5), "The weights, which are not flipped."]
    bias: Annotated[Real, fields.number(), "Added to every entry of the feature map."] = 0
    stride: Annotated[int, fields.whole(1, LONGEST_SIDE), "The kernel's step."] = 1
    padding: Annotated[int, fields.whole(0, 2), "The zeros added on each side."] = 0
    relu: Annotated[bool, fields.flag(), "Whether a ReLU follows."] = False
    pooling: Annotated[str | None, fields.one_of(SUMMARIES), "The pooling that comes last."] = None
    pool_size: Annotated[int, fields.whole(2, LONGEST_SIDE), "The side of its window."] = 2
    pool_stride: Annotated[int, fields.whole(1, LONGEST_SIDE), "Its window's step."] = 2
    upstream: Annotated[Matrix | None, GRID, "The gradient of a loss at the last output."] = None
    pixel: Annotated[
        tuple[int, ...] | None,
        fields.list_of(fields.whole(1), 2, 2),
        "The row and column of an input whose gradient is asked for.",
    ] = None
    story: Annotated[str | None, fields.one_of(STORIES), "The setting of the text."] = None

    def check(self) -> None:
        fields.require(min(self.map_size) > 0, "kernel", "must fit in the padded image")
        height, width = self.map_size
        if self.pooling:
            fits = self.pool_size <= min(height, width)
            fields.require(fits, "pool_size", f"must fit in the {height} by {width} feature map")
            height, width = ((n - self.pool_size) // self.pool_stride + 1 for n in self.map_size)
        if self.upstream:
            alike = conv.size_of(self.upstream) == (height, width)
            fields.require(alike, "upstream", f"must be {height} by {width}, like the output")
        if self.pixel:
            fields.require(bool(self.upstream), "pixel", "needs 'upstream' too")
            inside = self.pixel[0] <= len(self.image) and self.pixel[1] <= len(self.image[0])
            fields.require(inside, "pixel", "must be a row and a column of the image")

    @property
    def window(self) -> conv.Size:
        return conv.size_of(self.kernel)

    @property
    def map_size(self) -> conv.Size:
        sides = zip(conv.size_of(self.image), self.window, strict=True)
        height, width = ((n + 2 * self.padding - k) // self.stride + 1 for n, k in sides)
        return height, width

    def padded(self) -> Matrix:
        return conv.padded(self.image, self.padding)

    def patches(self) -> tuple[Matrix, ...]:
        return conv.patches(self.image, self.window, self.stride, self.padding)

    def pooled_patches(self, activations: Matrix) -> tuple[Matrix, ...]:
        return conv.patches(activations, (self.pool_size,) * 2, self.pool_stride)

    def uses(self) -> list[tuple[conv.Cell, Real]]:
        row, column = self.pixel or (1, 1)
        return conv.uses(
            (row - 1, column - 1), self.kernel, self.map_size, self.stride, self.padding
        )


family = Family(Givens, short_is_exact=True)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    hard = level == "hard"
    height, width = {"easy": (3, 4), "standard": (4, 4), "hard": (5, 5)}[level]
    image = tuple(tuple(rng.integer(0, 6) for _ in range(width)) for _ in range(height))
    a, b, c, d, e = rng.sample((-3, -2, -1, 1, 2, 3), 5)
    # Zeros keep the larger kernel quick. Its windows overlap at their corners, so those have none.
    top, left, middle, right, bottom = rng.shuffled((e, 0, 0, 0, 0))
    kernel = ((a, top, b), (left, middle, right), (c, bottom, d)) if hard else ((a, b), (c, d))
    stride, padding = (2, 1) if hard else (1, 0)
    sums = conv.flat(conv.correlate(image, kernel, stride, padding))
    # The ReLU leaves four entries on, or five where most are then lost to a maximum.
    on = 5 if level == "standard" else 4
    last_on, first_off = sorted(map(int, sums), reverse=True)[on - 1 : on + 1]
    biases = [bias for bias in range(1 - last_on, -first_off) if 0 < abs(bias) <= 12]
    rng.require(bool(biases), "some small bias leaves the usual number of entries positive")
    # A mean hands back quarters, which these keep whole.
    above = linalg.scale(4 if hard else 1, rng.sample((-3, -2, -1, 1, 2, 3, 4), 4))
    return Givens(
        image=image,
        kernel=kernel,
        bias=rng.choice(biases),
        stride=stride,
        padding=padding,
        relu=True,
        pooling={"easy": rng.choice(SUMMARIES), "standard": "max", "hard": "average"}[level],
        pool_stride=1,
        upstream=None if level == "easy" else (above[:2], above[2:]),
        pixel=(rng.choice((2, 4)), rng.choice((2, 4))) if hard else None,
        story=rng.choice(STORIES),
    )


declare_story(family, STORIES)


@family.part(ask.matrix(), marks=4)
def feature_map(image: Matrix, kernel: Matrix, stride: int, padding: int, bias: Real) -> Matrix:
    return conv.correlate(image, kernel, stride, padding, bias)


feature_map.wrong("bias-omitted", bias=0)
feature_map.wrong("kernel-flipped", kernel=lambda kernel: _flipped(kernel))
feature_map.wrong(
    "kernel-transposed",
    kernel=lambda kernel: linalg.transpose(kernel),
    when=lambda window: window[0] == window[1],
)


def _flipped(kernel: Matrix) -> Matrix:
    return tuple(row[::-1] for row in kernel[::-1])


@family.part(ask.matrix(low=0), marks=1, when="relu")
def rectified(feature_map: Matrix) -> Matrix:
    return tuple(tuple(map(network.relu, row)) for row in feature_map)


rectified.wrong("absolute-value", lambda feature_map: [list(map(abs, row)) for row in feature_map])

family.value("activations", lambda feature_map, rectified=(): rectified or feature_map)


@family.part(ask.matrix())
def pooled(activations: Matrix, pooling: str, pool_size: int, pool_stride: int) -> Matrix:
    return conv.pool(activations, SUMMARIES[pooling], pool_size, pool_stride)


pooled.wrong("other-pooling", pooling=lambda pooling: "average" if pooling == "max" else "max")
pooled.wrong("relu-skipped", activations=feature_map)


@family.step()
def unpooled(given: Givens, activations: Matrix, upstream: Matrix) -> Matrix:
    if not given.pooling:
        return upstream
    slopes = SLOPES[given.pooling]
    return conv.unpool(activations, upstream, slopes, given.pool_size, given.pool_stride)


@unpooled.mistake(when="pooling")
def whole_window(activations: Matrix, upstream: Matrix, pool_size: int, pool_stride: int) -> Matrix:
    return conv.unpool(
        activations, upstream, lambda cells: [1] * len(cells), pool_size, pool_stride
    )


@family.part(ask.matrix(), marks=3, when=lambda given: given.relu or given.pooling)
def map_gradient(unpooled: Matrix, feature_map: Matrix, relu: bool) -> Matrix:
    slopes = [[network.relu_slope(z) if relu else 1 for z in row] for row in feature_map]
    return tuple(map(linalg.multiply, unpooled, slopes))


map_gradient.wrong("relu-slope-omitted", unpooled)

family.value("deltas", lambda upstream, map_gradient=(): map_gradient or upstream)


@family.part(ask.matrix(), marks=3)
def kernel_gradient(
    image: Matrix, deltas: Matrix, window: conv.Size, stride: int, padding: int
) -> Matrix:
    return conv.kernel_gradient(image, deltas, window, stride, padding)


kernel_gradient.wrong("stride-forgotten", stride=1)
kernel_gradient.wrong(
    "positions-averaged",
    deltas=lambda deltas: [[d / len(conv.flat(deltas)) for d in row] for row in deltas],
)


@family.part(ask.number(), when="pixel")
def pixel_gradient(given: Givens, deltas: Matrix) -> Real:
    return sum(deltas[i][j] * weight for (i, j), weight in given.uses())


pixel_gradient.wrong("mirrored-weights", kernel=lambda kernel: _flipped(kernel))


family.require("no pooling window is wholly off", lambda pooled: all(conv.flat(pooled)))
family.require(
    "a maximum is won outright",
    lambda given, activations: (
        given.pooling != "max"
        or all(p.count(max(p)) == 1 for row in given.pooled_patches(activations) for p in row)
    ),
)
family.require(
    "several positions add to the kernel's gradient",
    lambda deltas: sum(map(bool, conv.flat(deltas))) >= 2,
)


@family.figure
def second_window(given: Givens) -> Diagram | None:
    whole, margin = given.padded(), given.padding
    places = conv.windows(conv.size_of(whole), given.window, given.stride)[0]
    if len(places) < 2 or any(value not in range(10) for value in conv.flat(whole)):
        return None
    diagram = Diagram("The input, with the kernel's second position in bold.", spacing=(30, 26))
    for i, j in product(*map(range, conv.size_of(whole))):
        inside = margin <= i < len(whole) - margin and margin <= j < len(whole[0]) - margin
        under = (i, j) in places[1]
        label = f"{whole[i][j]:g}"
        diagram.node(
            (i, j), (j, i), label=label, outline="box" if inside or under else "none", bold=under
        )
    return diagram.caption(((len(whole[0]) - 1) / 2, len(whole)), "bold: Z₁,₂")
