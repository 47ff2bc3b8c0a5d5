"""No student gets one family twice."""

import itertools
import random

from hypothesis import given
from hypothesis import strategies as st

from pencilml._quiz import ProblemSpec, pools
from support.building import write_quiz
from support.commands import run
from support.stores import issued

POOL = '[[problems]]\nid = "{}"\nfamily = ["bayes-rule", "markov-chain", "covariance"]\n'


@given(st.lists(st.sets(st.sampled_from("abcde"), min_size=2), max_size=5), st.integers())
def test_families_differ_whenever_they_can(sets, seed):
    specs = [ProblemSpec(str(n), tuple(sorted(own))) for n, own in enumerate(sets)]
    rng = random.Random(seed)
    chosen = pools.choose(specs, {}, lambda *_: rng.random())
    can_differ = any(len(set(pick)) == len(sets) for pick in itertools.product(*sets))
    assert all(chosen[spec.id] in spec.families for spec in specs)
    assert (len(set(chosen.values())) == len(sets)) == can_differ != bool(pools.must_repeat(specs))


def test_a_pool_added_later_avoids_what_was_issued(tmp_path):
    for ids in ("ab", "abc"):
        write_quiz("".join(map(POOL.format, ids)))
        assert "too few" not in run("build quiz.toml --versions 6 --out out --format md").stderr
        families = [[problem.family for problem in own.values()] for own in issued().values()]
        assert {len(set(own)) for own in families} == {len(ids)}
    assert len({own[0] for own in families}) > 1
    write_quiz("".join(map(POOL.format, "abcd")))
    assert "'d' repeats one" in run("build quiz.toml --out out").stderr
