from fractions import Fraction
from itertools import combinations
from math import ceil

from hypothesis import given
from hypothesis import strategies as st

from pencilml.solvers import itemsets


@given(st.lists(st.sets(st.integers(1, 5)), min_size=1, max_size=8), st.integers(1, 3))
def test_apriori_finds_what_trying_every_itemset_finds(baskets, least):
    rows = [[int(item in basket) for item in range(1, 6)] for basket in baskets]
    every = [items for size in range(1, 6) for items in combinations(range(1, 6), size)]
    counts = {items: sum(set(items) <= basket for basket in baskets) for items in every}
    found = [items for level in itemsets.levels(rows, every[:5], least) for items in level]
    assert found == [items for items in every if counts[items] >= least]
    assert all(itemsets.support(rows, items) * len(rows) == counts[items] for items in every)


def test_the_least_count_is_the_same_in_floats():
    for size in (10, 12, 25, 100):
        for share in (Fraction(k, 100) for k in range(101)):
            assert itemsets.least_count(float(share), size) == ceil(share * size)
