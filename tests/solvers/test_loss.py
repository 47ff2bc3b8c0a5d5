from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import sqeuclidean
from sklearn.metrics import zero_one_loss

from pencilml.solvers import loss


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(-2, 2), st.integers(-2, 2)), min_size=1, max_size=6))
def test_total_losses_agree_with_the_libraries(pairs):
    columns = tuple(zip(*pairs, strict=True))
    assert sum(loss.zero_one(*columns)) == zero_one_loss(*columns, normalize=False)
    assert sum(loss.squared(*columns)) == sqeuclidean(*columns)
