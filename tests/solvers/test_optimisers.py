import numpy as np
import pytest
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer

from pencilml.solvers import optimisers

START, *GRADIENTS = np.random.default_rng(0).normal(size=(6, 3))


def test_momentum_agrees_with_scikit_learn():
    theirs, weights, velocity = [START.copy()], START, (0, 0, 0)
    optimiser = SGDOptimizer(theirs, 0.1, momentum=0.8, nesterov=False)
    for gradient in GRADIENTS:
        optimiser.update_params(theirs, [gradient])
        velocity = optimisers.accumulated(velocity, gradient, 0.8, 1)
        weights = optimisers.descended(weights, velocity, 0.1)
        assert weights == pytest.approx(theirs[0])


def test_adam_agrees_with_scikit_learn():
    theirs, weights, m, s = [START.copy()], START, (0, 0, 0), (0, 0, 0)
    optimiser = AdamOptimizer(theirs, 0.1, beta_1=0.8, beta_2=0.95, epsilon=0)
    for t, gradient in enumerate(GRADIENTS, start=1):
        optimiser.update_params(theirs, [gradient])
        m = optimisers.accumulated(m, gradient, 0.8, 0.2)
        s = optimisers.accumulated(s, gradient**2, 0.95, 0.05)
        direction = optimisers.adapted(
            optimisers.unbiased(m, 0.8, t), optimisers.unbiased(s, 0.95, t)
        )
        weights = optimisers.descended(weights, direction, 0.1)
        assert weights == pytest.approx(theirs[0])


def test_in_plain_descent_decay_is_a_squared_penalty():
    penalised = START - 0.1 * (GRADIENTS[0] + 0.3 * START)
    assert optimisers.descended(START, GRADIENTS[0], 0.1, 0.3) == pytest.approx(penalised)


def test_descent_on_a_parabola_step_by_step():
    path = [1]
    for _ in range(4):
        path.append(path[-1] - 0.3 * (5 * path[-1]))
    assert optimisers.on_a_parabola(5, 0.3, 4) == pytest.approx(path)
