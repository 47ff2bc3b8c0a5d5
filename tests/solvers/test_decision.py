from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pencilml.solvers import decision

SHARE = st.integers(1, 19).map(lambda n: Fraction(n, 20))


@settings(derandomize=True, max_examples=60)
@given(SHARE, SHARE, SHARE, st.tuples(*[st.integers(-3, 3)] * 2, *[st.integers(4, 9)] * 2))
def test_the_threshold_picks_the_smaller_risk(prior, first, second, losses):
    loss = [[losses[0], losses[2]], [losses[3], losses[1]]]
    joints = [prior * first, (1 - prior) * second]
    risks = decision.conditional_risks(loss, [joint / sum(joints) for joint in joints])
    threshold = decision.ratio_threshold([prior, 1 - prior], decision.error_costs(loss))
    assert (first / second > threshold) == (risks[0] < risks[1])


def test_a_row_of_the_loss_is_an_action():
    assert decision.conditional_risks([[0, 8], [4, 0]], [Fraction(1, 4), Fraction(3, 4)]) == (6, 1)


def test_a_free_error_has_no_threshold():
    with pytest.raises(ValueError, match="cost more"):
        decision.ratio_threshold([0.5, 0.5], decision.error_costs([[1, 2], [1, 0]]))
