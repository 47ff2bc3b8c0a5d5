from itertools import product

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from scipy.signal import correlate2d

from pencilml.solvers import convolution, linalg
from support.gradients import numeric_gradient

RNG = np.random.default_rng(0)
IMAGE, KERNEL = RNG.normal(size=(5, 6)), RNG.normal(size=(2, 3))


@pytest.mark.parametrize(("stride", "padding"), [(1, 0), (2, 1), (3, 2)])
def test_both_passes_agree_with_scipy(stride, padding):
    def forward(image, kernel):
        return correlate2d(np.pad(image, padding), kernel, "valid")[::stride, ::stride]

    image, kernel, expected = IMAGE.tolist(), KERNEL.tolist(), forward(IMAGE, KERNEL)
    np.testing.assert_allclose(
        convolution.correlate(image, kernel, stride, padding, 2), expected + 2
    )
    deltas = np.cos(expected)
    np.testing.assert_allclose(
        convolution.kernel_gradient(image, deltas.tolist(), KERNEL.shape, stride, padding),
        numeric_gradient(lambda k: (deltas * forward(IMAGE, k)).sum(), KERNEL),
    )
    by_pixel = numeric_gradient(lambda x: (deltas * forward(x, KERNEL)).sum(), IMAGE)
    for pixel in product(range(5), range(6)):
        uses = convolution.uses(pixel, kernel, deltas.shape, stride, padding)
        assert sum(deltas[at] * weight for at, weight in uses) == pytest.approx(by_pixel[pixel])


@pytest.mark.parametrize(("size", "stride"), [(2, 1), (2, 2), (3, 2)])
@pytest.mark.parametrize(
    ("summary", "slopes", "reduce"),
    [(max, convolution.to_largest, np.max), (linalg.mean, convolution.to_all, np.mean)],
)
def test_pooling_agrees_with_numpy(size, stride, summary, slopes, reduce):
    def forward(image):
        return reduce(sliding_window_view(image, (size, size))[::stride, ::stride], axis=(2, 3))

    image, upstream = IMAGE.tolist(), np.cos(forward(IMAGE))
    np.testing.assert_allclose(convolution.pool(image, summary, size, stride), forward(IMAGE))
    np.testing.assert_allclose(
        np.array(convolution.unpool(image, upstream.tolist(), slopes, size, stride), dtype=float),
        numeric_gradient(lambda x: (upstream * forward(x)).sum(), IMAGE, step=1e-5),
        atol=1e-7,
    )
