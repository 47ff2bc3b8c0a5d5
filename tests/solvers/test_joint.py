import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pencilml.solvers import joint

COUNTS = st.lists(st.tuples(*[st.integers(1, 4)] * 2), min_size=2, max_size=3)


@settings(derandomize=True, max_examples=60)
@given(COUNTS)
def test_agrees_with_numpy(counts):
    table = np.array(counts)
    assert joint.row_marginals(counts) == pytest.approx(table.sum(axis=1) / table.sum())
    assert joint.column_marginals(counts) == pytest.approx(table.sum(axis=0) / table.sum())
    assert joint.given_column(counts, 1) == pytest.approx(table[:, 1] / table[:, 1].sum())
    assert bool(joint.dependent_cells(counts)) == (np.linalg.matrix_rank(table) > 1)
