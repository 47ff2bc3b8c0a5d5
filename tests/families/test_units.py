"""Where a story gives an answer a unit, the answer may carry it."""

import pytest

import pencilml


@pytest.mark.parametrize(
    ("family", "story", "part", "own", "other"),
    [
        ("information-gain", None, "entropy", "bits", "nats"),
        ("information-gain", None, "gains", "bits", "nats"),
        ("logistic-regression", None, "cross_entropy", "nats", "bits"),
        ("gaussian-mean-update", "clock", "posterior_mean", "s/day", "ms"),
        ("gaussian-mean-update", "cold-store", "sample_mean", "°C", "°F"),
        ("gaussian-mean-update", "scale", "posterior_variance", "g²", "g"),
        ("mle-gaussian", "network", "mean", "ms", "s"),
        ("mle-gaussian", "bus", "variance", "minutes squared", "minutes"),
        ("normal-density", "flour", "density", "per gram", "grams"),
        ("mixture-density", "fish", "mean", "in", "cm"),
        ("least-squares", "seedlings", "prediction", "cm", "g"),
        ("train-test-loss", "delays", "test_losses", "min^2", "min"),
    ],
)
def test_a_key_may_carry_its_own_unit_only(family, story, part, own, other):
    problems = (pencilml.generate(family, seed=seed) for seed in range(100))
    problem = next(p for p in problems if story in (None, p.givens.get("story")))
    key = next(key.texts[0] for key in problem.keys if key.id == part)
    for unit, status in ((own, "correct"), (other, "invalid")):
        marked = problem.mark({part: f"{key} {unit}"}).to_dict()["parts"]
        assert {each["id"]: each["status"] for each in marked}[part] == status
