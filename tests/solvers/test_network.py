import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from pencilml.solvers import network
from support.gradients import numeric_gradient

PAIRS = st.tuples(st.floats(-2, 2), st.floats(-2, 2))


@given(st.tuples(PAIRS, PAIRS), st.tuples(PAIRS, PAIRS, PAIRS), PAIRS)
def test_backward_through_several_outputs(lower, upper, x):
    hidden = expit(network.layer(lower, (1, -1), x))
    outputs = network.layer(upper, (0, 0, 0), hidden)
    deltas = network.backward(upper, outputs, [network.sigmoid_slope(h) for h in hidden])
    expected = numeric_gradient(lambda w: ((upper @ expit(w @ x + (1, -1))) ** 2).sum() / 2, lower)
    assert np.allclose(network.weight_gradient(deltas, x), expected, atol=1e-7)
