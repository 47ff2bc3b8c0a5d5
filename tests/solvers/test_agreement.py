import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import distance
from sklearn.metrics import pair_confusion_matrix, rand_score

from pencilml.solvers import agreement

ITEMS = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=2, max_size=12)


@given(ITEMS)
def test_pairs_agree_with_scikit_learn(items):
    classes, clusters = np.array(items).T
    counts = [[items.count((i, j)) for j in range(3)] for i in range(3)]
    apart, together = np.diag(pair_confusion_matrix(classes, clusters)) // 2
    assert (agreement.together(counts), agreement.apart(counts)) == (together, apart)
    rand, pairs = agreement.rand(counts), agreement.all_pairs(counts)
    assert rand == pytest.approx(rand_score(classes, clusters))
    merged = rand + agreement.across(counts, 0, 1).net / pairs
    assert merged == pytest.approx(rand_score(classes, clusters == 2))
    target = (clusters[0] + 1) % 3
    broken, made = agreement.move(counts, *items[0], target)
    moved = rand + (made.net - broken.net) / pairs
    assert moved == pytest.approx(rand_score(classes, [target, *clusters[1:]]))


@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 1)), max_size=8))
def test_similarities_agree_with_scipy(places):
    u, v = zip((1, 0), (0, 1), *places, strict=True)
    matches = agreement.matches(u, v)
    assert agreement.simple_matching(matches) == pytest.approx(1 - distance.hamming(u, v))
    assert agreement.jaccard(matches) == pytest.approx(1 - distance.jaccard(u, v))
    assert float(agreement.cosine(matches)) == pytest.approx(1 - distance.cosine(u, v))
