from hypothesis import given, settings
from hypothesis import strategies as st

from pencilml.solvers import hmm, linalg

distributions = (
    st.lists(st.integers(0, 5), min_size=3, max_size=3).filter(any).map(linalg.normalise)
)
tables = st.tuples(distributions, distributions, distributions)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(distributions, tables, tables, st.lists(st.integers(0, 2), min_size=1, max_size=4))
def test_the_paths_sum_exactly_to_the_forward_total(initial, transition, emission, observed):
    model = hmm.trellis(initial, transition, emission, observed)
    joints = hmm.joints(model)
    assert len(joints) == 3 ** len(observed)
    assert all(hmm.joint(model, path) == joint for path, joint in joints.items())
    assert sum(joints.values()) == sum(hmm.forward(model)[-1])


@settings(max_examples=25, derandomize=True, deadline=None)
@given(distributions, tables, tables)
def test_all_sequences_of_one_length_have_probability_1(initial, transition, emission):
    models = (hmm.trellis(initial, transition, emission, divmod(k, 3)) for k in range(9))
    assert sum(sum(hmm.forward(model)[-1]) for model in models) == 1


@settings(max_examples=25, derandomize=True, deadline=None)
@given(distributions, tables)
def test_advancing_a_chain_sums_its_sequences(initial, transition):
    sums = tuple(
        sum(hmm.chain_probability(initial, transition, (*divmod(k, 3), end)) for k in range(9))
        for end in range(3)
    )
    assert hmm.advance(hmm.advance(initial, transition), transition) == sums


@settings(max_examples=25, derandomize=True, deadline=None)
@given(tables.filter(lambda rows: all(row[0] for row in rows)))
def test_a_transition_leaves_the_stationary_distribution_unchanged(transition):
    shares = hmm.stationary(transition)
    assert sum(shares) == 1
    assert hmm.advance(shares, transition) == shares


@settings(max_examples=25)
@given(distributions, tables, tables, st.lists(st.integers(0, 2), min_size=1, max_size=4))
def test_backtracking_finds_exactly_the_best_paths(initial, transition, emission, observed):
    model = hmm.trellis(initial, transition, emission, observed)
    joints, deltas = hmm.joints(model), hmm.viterbi(model)
    top = max(joints.values())
    best = tuple(path for path, joint in joints.items() if joint == top > 0)
    assert (max(deltas[-1]), hmm.backtrack(deltas, transition, 81)) == (top, best)
    assert len(hmm.backtrack(deltas, transition, 2)) == min(2, len(best))
