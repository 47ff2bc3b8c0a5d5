from itertools import permutations

from hypothesis import given, settings
from hypothesis import strategies as st

from pencilml.solvers import bag_of_words as bags


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["a", "b", "c"]), min_size=1, max_size=5))
def test_every_ordering_has_the_same_counts(document):
    words, shuffles = bags.vocabulary([document]), set(permutations(document))
    assert bags.orderings(document) == len(shuffles)
    (counts,) = {bags.counts(shuffle, words) for shuffle in shuffles}
    assert sum(counts) == len(bags.ngrams(document, 2)) + 1 == len(document)
    assert bags.cosine(counts, [3 * count for count in counts]) == 1
