from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog

from pencilml.solvers import reinforcement as mdp

RNG = np.random.default_rng(0)
MOVES, REWARDS = RNG.dirichlet(np.ones(3), (3, 2)), RNG.normal(size=(3, 2))


def test_sweeps_and_the_greedy_policy_reach_the_linear_programme():
    bounds = (0.6 * MOVES - np.eye(3)[:, None]).reshape(6, 3)
    best = linprog(np.ones(3), bounds, -REWARDS.ravel(), bounds=(None, None)).x
    values = (0, 0, 0)
    for _ in range(50):
        table = mdp.action_values(MOVES.tolist(), REWARDS.tolist(), 0.6, values)
        values = tuple(map(max, table))
    assert values == pytest.approx(best)
    chosen = range(3), [mdp.greedy(row)[0] for row in table]
    assert mdp.policy_values(MOVES[chosen].tolist(), REWARDS[chosen], 0.6) == pytest.approx(best)


def test_updates_along_every_move_learn_the_values_of_a_certain_world():
    reached, table = [[1, 2], [0, 2], [2, 1]], np.zeros((3, 2)).tolist()
    for _, state, action in product(range(120), range(3), range(2)):
        future = max(table[reached[state][action]])
        new = mdp.updated(table[state][action], REWARDS[state, action], future, 0.5, 0.5)
        table = mdp.with_values(table, [(state, action)], [new])
    np.testing.assert_allclose(table, REWARDS + 0.5 * np.max(table, axis=1)[reached])


def test_a_return_is_a_polynomial_in_the_discount():
    assert mdp.discounted_return([3, -1, 4], 0.9) == pytest.approx(np.polyval([4, -1, 3], 0.9))


def test_substitution_needs_a_chain_without_cycles():
    assert mdp.substitution_order([[0.5, 0, 0.5], [0, 1, 0], [0, 0.2, 0.8]]) == (1, 2, 0)
    assert mdp.substitution_order([[0, 1, 0], [1, 0, 0], [0, 0, 1]]) == ()


def test_tied_greedy_actions_share():
    assert mdp.epsilon_greedy([4, 1, 4], Fraction(3, 10)) == pytest.approx([0.45, 0.1, 0.45])
