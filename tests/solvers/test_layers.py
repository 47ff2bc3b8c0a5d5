import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.neural_network import MLPClassifier

from pencilml.solvers import layers
from pencilml.solvers.layers import Layer

WINDOWS = [(k, s, p) for k in (1, 2, 3, 5) for s in (1, 2, 3) for p in (0, 1, 2)]


def test_a_side_is_the_number_of_windows_that_numpy_finds():
    for side in range(5, 12):
        for kernel, stride, padding in WINDOWS:
            found = sliding_window_view(np.pad(np.ones(side), padding), kernel)[::stride]
            assert layers.side_after(side, Layer("pool", kernel, stride, padding)) == len(found)
    with pytest.raises(ValueError, match="larger"):
        layers.side_after(2, Layer("pool", 3))


def test_dense_layers_have_the_parameters_of_scikit_learn():
    model = MLPClassifier((7, 5)).partial_fit(np.eye(3, 12), [0, 1, 2], classes=[0, 1, 2])
    stack = [Layer("dense", size=units) for units in (7, 5, 3)]
    count = sum(array.size for array in model.coefs_ + model.intercepts_)
    assert layers.parameters((2, 2, 3), stack) == count


def test_the_receptive_field_spans_the_pixels_that_reach_a_unit():
    for chosen in np.random.default_rng(0).choice(WINDOWS, (40, 3)).tolist():
        stack, units = [Layer("conv", *window, size=1) for window in chosen], {0}
        for layer in reversed(stack):
            units = {unit * layer.stride + cell for unit in units for cell in range(layer.kernel)}
        assert layers.reaches(stack)[-1][0] == max(units) + 1
