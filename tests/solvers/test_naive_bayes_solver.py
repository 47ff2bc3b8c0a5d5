from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from pencilml.solvers import naive_bayes

corpora = st.lists(st.lists(st.integers(0, 4), min_size=3, max_size=3), min_size=1, max_size=4)


@given(corpora, st.fractions("1/4", 2, max_denominator=4))
def test_each_model_is_a_distribution_over_documents(documents, smoothing):
    present = naive_bayes.bernoulli_estimates(documents, smoothing)
    subsets = product((0, 1), repeat=3)
    assert sum(naive_bayes.bernoulli_likelihood(present, subset) for subset in subsets) == 1
    words = naive_bayes.multinomial_estimates(documents, smoothing)
    bags = ([pair.count(k) for k in range(3)] for pair in product(range(3), repeat=2))
    assert sum(naive_bayes.multinomial_likelihood(words, bag) for bag in bags) == 1
