from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from pencilml.solvers import metrics

scores = st.lists(st.integers(0, 5), min_size=1, max_size=6)


@given(scores, scores)
def test_the_share_of_pairs_won_is_the_area_under_the_curve(positives, negatives):
    pieces = pairwise(metrics.roc(positives, negatives))
    area = sum((x2 - x1) * (y1 + y2) / 2 for (x1, y1), (x2, y2) in pieces)
    assert metrics.auc(positives, negatives) == area == 1 - metrics.auc(negatives, positives)
