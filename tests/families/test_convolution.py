import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from scipy.signal import convolve2d, correlate2d

from support.families import assert_agrees, assert_refused, assert_solved, levels
from support.gradients import numeric_gradient
from support.wrong_answers import assert_every_mistake_is_named, assert_forms_are_read

FAMILY = "convolution"
X, K = np.array([[1, 4, 0], [2, 3, 5], [6, 0, 1]]), np.array([[1, 2], [-3, 1]])
LAYER = {"image": X, "kernel": K, "bias": -5, "relu": True, "pooling": "max", "upstream": [[3]]}
STRIDED = {"image": X, "kernel": K, "stride": 2, "padding": 1, "upstream": [[1, 2], [3, 5]]}
SUPPLIED = [
    LAYER,
    LAYER | {"bias": -99, "pixel": [1, 1]},
    LAYER | {"relu": False, "pooling": "average", "bias": 0.5, "pixel": [2, 2]},
    STRIDED | {"pixel": [3, 2]},
    {"image": [[1, 2.5, 3, -4]], "kernel": [[1, -1]]},
    {"image": X, "kernel": [[2]], "stride": 2, "upstream": [[1, 2], [3, 5]], "pixel": [2, 2]},
]


def independently(given):
    def feature_map(image=given.image, kernel=given.kernel):
        whole = correlate2d(np.pad(image, given.padding), kernel, "valid")
        return whole[:: given.stride, :: given.stride] + given.bias

    def last(z):
        a = np.maximum(z, 0) if given.relu else z
        if not hasattr(given, "pooling"):
            return a
        windows = sliding_window_view(a, (2, 2))[:: given.pool_stride, :: given.pool_stride]
        return (np.max if given.pooling == "max" else np.mean)(windows, axis=(2, 3))

    def gradient(through, at):
        return numeric_gradient(lambda v: (given.upstream * last(through(v))).sum(), at).round(7)

    parts = {"feature_map": feature_map()}
    if given.relu:
        parts["rectified"] = feature_map().clip(0)
    if hasattr(given, "pooling"):
        parts["pooled"] = last(feature_map())
    if hasattr(given, "upstream"):
        parts["kernel_gradient"] = gradient(lambda k: feature_map(kernel=k), given.kernel)
        if given.relu or "pooled" in parts:
            parts["map_gradient"] = gradient(lambda z: z, feature_map())
    if hasattr(given, "pixel"):
        parts["pixel_gradient"] = gradient(feature_map, given.image)[tuple(given.pixel - 1)]
    return parts


def test_every_mistake_is_named():
    # Z = (1, -5; -15, 9), and the last entry wins the maximum.
    wrong = {
        "bias-omitted": ("feature_map", correlate2d(X, K, "valid")),
        "kernel-flipped": ("feature_map", convolve2d(X, K, "valid") - 5),
        "absolute-value": ("rectified", [[1, 5], [15, 9]]),
        "other-pooling": ("pooled", [[2.5]]),
        "whole-window": ("map_gradient", [[3, 0], [0, 3]]),
        "positions-averaged": ("kernel_gradient", 3 * X[1:, 1:] / 4),
    }
    averaging = {
        "relu-skipped": ("pooled", [[-2.5]]),
        "relu-slope-omitted": ("map_gradient", [[0.75, 0.75], [0.75, 0.75]]),
    }
    strided = {
        "stride-forgotten": (
            "kernel_gradient",
            correlate2d(np.pad(X, 1)[:3, :3], [[1, 2], [3, 5]], "valid"),
        ),
        "mirrored-weights": ("pixel_gradient", 5 * 2),
    }
    skew = np.array([[1, 2], [3, 4]])
    transposed = {"kernel-transposed": ("feature_map", correlate2d(X, skew.T, "valid"))}
    assert_every_mistake_is_named(
        FAMILY,
        ({"image": X, "kernel": skew}, transposed),
        (LAYER, wrong),
        (LAYER | {"pooling": "average"}, averaging),
        (STRIDED | {"pixel": [3, 2]}, strided),
    )


def test_the_notation_of_the_prompts_is_read():
    assert_forms_are_read(
        FAMILY,
        LAYER | {"pixel": [2, 3]},
        ("feature_map", "Z = [1 -5; -15 {}]", [9], [8]),
        ("pooled", "P = {}", [9], [8]),
        ("kernel_gradient", "∂L/∂K = [[9, 15], [0, {}]]", [3], [4]),
        ("pixel_gradient", "dL/dX_23 = {}", [6], [7]),
    )


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"kernel": [[1, 2, 3, 4]]}, "kernel"),
        ({"pool_size": 3}, "pool_size"),
        ({"upstream": [[1, 2]]}, "upstream"),
        ({"pixel": [4, 1]}, "pixel"),
        ({"pixel": [1, 1], "upstream": None}, "pixel"),
    ],
)
def test_bad_givens_name_their_field(change, field):
    assert_refused(FAMILY, LAYER | change, field)


@pytest.mark.parametrize("level", levels(FAMILY))
def test_keys_agree(level):
    assert_agrees(FAMILY, level, independently, draws=10)


@pytest.mark.parametrize("givens", SUPPLIED)
def test_supplied_givens(givens):
    assert_solved(FAMILY, givens, independently)
