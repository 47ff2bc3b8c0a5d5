from hypothesis import given, settings
from hypothesis import strategies as st

from pencilml.solvers import conjugate, linalg

means = st.integers(-50, 50)
variances = st.fractions(1, 50, max_denominator=10)
priors = st.builds(conjugate.Normal, means, variances)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(priors, variances, st.lists(means, min_size=1, max_size=6))
def test_one_sample_at_a_time_equals_the_whole_batch(prior, variance, samples):
    belief = prior
    for sample in samples:
        belief = conjugate.posterior(belief, variance, sample, 1)
    assert belief == conjugate.posterior(prior, variance, linalg.mean(samples), len(samples))


@settings(max_examples=25, derandomize=True, deadline=None)
@given(priors, variances, st.integers(1, 200))
def test_a_target_that_is_met_exactly_needs_no_extra_sample(prior, variance, n):
    target = conjugate.posterior(prior, variance, 0, n).variance
    assert conjugate.samples_needed(prior, variance, target) == n
    assert conjugate.samples_needed(prior, float(variance), float(target)) == n
