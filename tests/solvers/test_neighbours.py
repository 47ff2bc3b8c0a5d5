import math
from fractions import Fraction
from itertools import permutations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pencilml.solvers import neighbours

steps = st.integers(-2, 2)
labelled = st.lists(st.tuples(st.tuples(steps, steps), st.integers(1, 3)), min_size=2, max_size=5)


@given(labelled, st.data())
def test_votes_are_those_of_every_order_of_the_samples(pairs, data):
    samples, labels = zip(*pairs, strict=True)
    k = data.draw(st.integers(1, len(pairs)))
    expected = set()
    for order in permutations(pairs):
        voters = [label for _, label in sorted(order, key=lambda pair: math.hypot(*pair[0]))[:k]]
        expected.add(tuple(voters.count(label + 1) for label in range(max(labels))))
    found = neighbours.votes(neighbours.nearest(samples, (0, 0), k), labels)
    assert sorted(found) == sorted(expected)


@given(labelled, st.sampled_from([1, 7, 10**7 + 1]))
def test_floats_find_the_same_ties(pairs, shift):
    samples = [[Fraction(step + shift, 10) for step in point] for point, _ in pairs]
    x = [Fraction(shift, 10)] * 2
    floats = [list(map(float, sample)) for sample in samples]
    assert neighbours.nearest(floats, list(map(float, x)), 2) == neighbours.nearest(samples, x, 2)


@given(labelled)
def test_leave_one_out_errors_are_those_of_every_tie_break(pairs):
    samples, labels = zip(*pairs, strict=True)
    choices = []
    for i, (point, own) in enumerate(pairs):
        others = [(math.dist(point, other), label) for other, label in pairs[:i] + pairs[i + 1 :]]
        choices.append({label != own for distance, label in others if distance == min(others)[0]})
    found = neighbours.leave_one_out_errors(neighbours.nearest_others(samples), labels)
    assert set(found) == set(map(sum, product(*choices)))


@pytest.mark.parametrize("d", range(1, 7))
def test_ball_volume(d):
    expected = math.pi ** (d / 2) / math.gamma(d / 2 + 1) * 1.5**d
    for radius in (1.5, Fraction(3, 2)):
        assert float(neighbours.ball_volume(radius, d)) == pytest.approx(expected)
