import numpy as np
import pytest
from scipy import stats

import pencilml
from support.calculus import argmax, difference, formulas, statuses
from support.families import assert_refused, assert_rounding_is_fair, drawn, plain_givens
from support.wrong_answers import assert_every_mistake_is_named, assert_forms_are_read

FAMILY = "mle-derive"
MODELS = {
    "poisson": (lambda x, t, k: stats.poisson.logpmf(x, t), np.sum),
    "exponential": (lambda x, t, k: stats.expon.logpdf(x, scale=1 / t), np.sum),
    "geometric": (lambda x, t, k: stats.geom.logpmf(x, t), np.sum),
    "binomial": (lambda x, t, k: stats.binom.logpmf(x, k, t), np.sum),
    "rayleigh": (lambda x, t, k: stats.rayleigh.logpdf(x, scale=t**0.5), lambda x: x @ x),
    "laplace": (lambda x, t, k: stats.laplace.logpdf(x, scale=t), lambda x: abs(x).sum()),
    "gamma": (lambda x, t, k: stats.gamma.logpdf(x, k, scale=t), np.sum),
    "pareto": (lambda x, t, k: stats.pareto.logpdf(x, t), lambda x: np.log(x).sum()),
}


def supplied(name, **more):
    return pencilml.generate(FAMILY, givens={"distribution": name, "samples": [1, 2, 6], **more})


@pytest.mark.parametrize("level", ["easy", "standard"])
def test_one_parameter_keys_agree_with_scipy(level):
    seen = set()
    for problem in (drawn(FAMILY, level, seed) for seed in range(30)):
        given, keys = plain_givens(problem), formulas(problem)
        if given.distribution == "uniform":
            continue
        log_density, statistic = MODELS[given.distribution]
        sums = len(given.samples), float(statistic(given.samples))
        seen.add(given.distribution)

        def true(theta, given=given, log_density=log_density):
            usual = getattr(given, "scale", 1) * theta
            return log_density(given.samples, usual, getattr(given, "shape", 0)).sum()

        for key in problem.keys[0].values:
            assert key(0.7, *sums) - key(0.2, *sums) == pytest.approx(true(0.7) - true(0.2))
        assert keys["derivative"](0.37, *sums) == pytest.approx(difference(true, 0.37))
        best = argmax(true, 0.001, 0.999 if given.distribution in ("geometric", "binomial") else 40)
        assert keys["estimator"](*sums) == pytest.approx(best, rel=1e-5)
        assert problem.keys[-1].values[0] == pytest.approx(best, rel=1e-5)
    assert len(seen) == (2 if level == "easy" else 6)


@pytest.mark.parametrize("scale", [None, 4])
def test_a_uniform_likelihood_is_largest_at_its_edge(scale):
    def true(theta):
        return stats.uniform.logpdf([[1], [2], [6]], 0, (scale or 1) * theta).sum(axis=0)

    problem = supplied("uniform", scale=scale)
    keys, grid = formulas(problem), np.arange(1, 800) / 100
    for key in problem.keys[0].values:
        assert key(9, 3, 6) - key(7, 3, 6) == pytest.approx((true(9) - true(7))[0])
    assert keys["derivative"](7, 3, 6) == pytest.approx(difference(true, 7)[0])
    assert keys["estimator"](3, 6) == problem.keys[-1].values[0] == grid[true(grid).argmax()]
    assert "edge" in problem.to_dict(solution=True)["solution"]


def test_a_uniforms_estimator_is_right_after_any_derivative():
    answers = {"log_likelihood": "-n ln(4θ)", "derivative": "-4n/θ", "estimator": "θ̂ = M/4"}
    marks = statuses(supplied("uniform", scale=4), **answers, estimate="1.5")
    assert list(marks.values()) == ["correct", "incorrect", "correct", "correct"]
    slipped = {"derivative": "-n/θ", "estimator": "M", "estimate": "6"}
    *_, estimator, estimate = supplied("uniform", scale=4).mark(answers | slipped).parts
    assert (estimator.mistake, estimate.status) == ("edge-given", "follow-through")


def test_normal_keys_agree_with_scipy():
    for problem in (drawn(FAMILY, "hard", seed) for seed in range(10)):
        given, keys = plain_givens(problem), formulas(problem)
        x, a, c = given.samples, given.gain, given.scale
        sums = len(x), float(x.sum()), float(x @ x)

        def true(mu, v, x=x, a=a, c=c):
            return stats.norm.logpdf(x, a * mu, (c * v) ** 0.5).sum()

        bare, *_, full = (key(1.3, 2.1, *sums) for key in problem.keys[0].values)
        assert full == pytest.approx(true(1.3, 2.1))
        assert bare - full == pytest.approx(len(x) / 2 * np.log(2 * np.pi * c))
        by_mean = difference(lambda mu: true(mu, 2.1), 1.3)
        assert keys["mean_derivative"](1.3, 2.1, *sums) == pytest.approx(by_mean)
        by_variance = difference(lambda v: true(1.3, v), 2.1)
        assert keys["variance_derivative"](1.3, 2.1, *sums) == pytest.approx(by_variance)
        mean, deviation = stats.norm.fit(x)
        fitted = keys["mean_estimator"](*sums), keys["variance_estimator"](*sums)
        assert fitted == pytest.approx((mean / a, deviation**2 / c))
        assert problem.keys[-1].values[0] == pytest.approx(fitted)


def test_rounding_is_fair_to_the_shortcut_for_a_variance():
    def by_hand(given, r):
        mean, a, c = r(given.samples.mean()), given.gain, given.scale
        scatter = f"(Q - {2 * a}μS + {a * a}nμ²)"
        return {
            "log_likelihood": f"-n/2 ln({2 * c}πv) - {scatter}/({2 * c}v)",
            "mean_derivative": f"{r(a / c)}S/v - {r(a * a / c)}nμ/v",
            "variance_derivative": f"({scatter} - {c}nv)/({2 * c}v²)",
            "mean_estimator": f"S/({a}n)",
            "variance_estimator": f"(Q/n - (S/n)^2)/{c}",
            "estimates": [mean / a, (r((given.samples**2).mean()) - r(mean**2)) / c],
        }

    assert_rounding_is_fair(FAMILY, "hard", by_hand, draws=30)


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("laplace", "-n ln(2θ) - S/θ"),
        ("laplace", "n log(1/theta) - S/theta"),
        ("pareto", "n ln θ - (θ+1)S"),
        ("poisson", "ℓ(θ) = S ln θ − nθ"),
        ("normal", "-0.5 n ln v - (Q - 2 mu S + n mu^2)/(2v)"),
    ],
)
def test_a_constant_may_be_kept_or_dropped(name, typed):
    assert statuses(supplied(name), log_likelihood=typed) == {"log_likelihood": "correct"}


def test_a_wrong_log_likelihood_is_followed_to_its_own_estimate():
    marks = statuses(
        supplied("geometric"),
        log_likelihood="n ln θ + S ln(1-θ)",
        derivative="n/θ - S/(1-θ)",
        estimator="n/(n+S)",
        estimate="0.25",
    )
    assert list(marks.values()) == ["incorrect"] + ["follow-through"] * 3


def test_a_wrong_normal_log_likelihood_is_followed_too():
    marks = statuses(
        supplied("normal"),
        log_likelihood="-n ln v - (Q - 2μS + nμ²)/(2v)",
        variance_derivative="-n/v + (Q - 2μS + nμ²)/(2v²)",
        variance_estimator="(Q - S²/n)/(2n)",
    )
    assert list(marks.values()) == ["incorrect"] + ["follow-through"] * 2


@pytest.mark.parametrize("name", [*MODELS, "normal"])
def test_every_distribution_has_a_solution_for_supplied_data(name):
    problem = supplied(name, shape=12 if name in ("binomial", "gamma") else None)
    assert problem.to_dict(solution=True)["solution"]


@pytest.mark.parametrize(
    ("name", "change", "field"),
    [
        ("cauchy", {}, "distribution"),
        ("gamma", {}, "shape"),
        ("poisson", {"shape": 3}, "shape"),
        ("poisson", {"gain": 3}, "gain"),
        ("geometric", {"scale": 3}, "scale"),
        ("binomial", {"shape": 5}, "samples"),
        ("poisson", {"samples": [0.5]}, "samples"),
        ("exponential", {"samples": [0, 0]}, "samples"),
        ("pareto", {"samples": [1]}, "samples"),
        ("uniform", {"samples": [-1, 2]}, "samples"),
        ("uniform", {"samples": [0, 0]}, "samples"),
        ("normal", {"samples": [4, 4]}, "samples"),
    ],
)
def test_bad_givens_name_their_field(name, change, field):
    assert_refused(FAMILY, {"distribution": name, "samples": [1, 2, 6]} | change, field)


@pytest.mark.parametrize(
    ("name", "typed", "status"),
    [
        ("poisson", "S ln(12θ) - 12nθ", "correct"),
        ("exponential", "n ln(12θ) - 12θS", "correct"),
        ("exponential", "-12θS", "incorrect"),
        ("exponential", "n ln θ - 11θS", "incorrect"),
        ("rayleigh", "-n ln(12θ) - S/(24θ)", "correct"),
        ("laplace", "-n ln(24θ) - S/(12θ)", "correct"),
        ("pareto", "n ln(12θ) - (12θ + 1)S", "correct"),
        ("normal", "-n ln(sqrt(24πv)) - (Q - 2μS + nμ²)/(24v)", "correct"),
        ("normal", "-n/2 ln(12v) - (Q - 2μS + nμ²)/(24v)", "correct"),
        ("normal", "-n/2 ln v - (Q - 2μS + nμ²)/(2v)", "incorrect"),
    ],
)
def test_a_known_factor_may_stay_inside_the_logarithm(name, typed, status):
    assert statuses(supplied(name, scale=12), log_likelihood=typed) == {"log_likelihood": status}


LAPLACE = {"distribution": "laplace", "samples": [1, -2, 6], "scale": 3}
NORMAL = {"distribution": "normal", "samples": [1, 2, 9], "scale": 3, "gain": 2}


def test_every_mistake_is_named():
    in_theta = {
        "n-forgotten": ("log_likelihood", "-ln θ - S/(3θ)"),
        "scale-dropped": ("log_likelihood", "-n ln θ - S/θ"),
        "divisor-multiplied": ("log_likelihood", "n ln θ - S/(3θ)"),
        "sign-lost": ("derivative", "-n/θ - S/(3θ²)"),
        "plain-average": ("estimator", "S/n"),
        "upside-down": ("estimator", "3n/S"),
    }
    in_mean_and_variance = {
        "two-lost": ("mean_derivative", "(S - 2nμ)/(3v)"),
        "variance-sign-lost": ("variance_derivative", "-n/(2v) - (Q - 4μS + 4nμ²)/(6v²)"),
        "unbiased": ("variance_estimator", "(Q - S²/n)/(3(n - 1))"),
    }
    at_an_edge = {
        "n-forgotten": ("log_likelihood", "-ln θ"),
        "edge-given": ("estimator", "M"),
        "twice-the-mean": ("estimate", 2 * 4 / 3),
    }
    assert_every_mistake_is_named(
        FAMILY,
        (LAPLACE, in_theta),
        (NORMAL, in_mean_and_variance),
        ({"distribution": "uniform", "samples": [1, 2, 9], "scale": 3}, at_an_edge),
    )


def test_the_prompts_notation_is_read():
    assert_forms_are_read(
        FAMILY,
        LAPLACE,
        ("log_likelihood", "l(theta) = -n*log(theta) - S/({}*theta)", [3], [4]),
        ("derivative", "ℓ'(θ) = -n/θ + S/({}θ²)", [3], [4]),
        ("derivative", "dl/dθ = (S - {0}nθ)/({0}θ^2)", [3], [4]),
        ("estimator", "θ̂ = S/({}n)", [3], [4]),
        ("estimator", "theta = S/({}n)", [3], [4]),
        ("estimator", "theta_hat = S/({}n)", [3], [4]),
        ("estimate", r"\hat\theta = {}", [1], [4]),
    )
    assert_forms_are_read(
        FAMILY,
        NORMAL,
        ("log_likelihood", "ℓ(μ, v) = -n/2 ln v - (Q - 4μS + 4nμ²)/({}v)", [6], [5]),
        ("mean_derivative", "∂ℓ/∂μ = 2(S - 2nμ)/({}v)", [3], [5]),
        ("variance_derivative", "dl/dv = -n/(2v) + (Q - 4 mu S + 4n mu^2)/({}v^2)", [6], [5]),
        ("mean_estimator", "μ̂ = S/({}n)", [2], [5]),
        ("variance_estimator", "v̂ = (nQ - S²)/({}n²)", [3], [5]),
        ("estimates", "μ̂ = {}, v̂ = {}", [2, 4.22], [4.22, 2]),
        ("estimates", "v hat = {}, mu hat = {}", [4.22, 2], [2, 4.22]),
    )


def test_the_solution_gives_one_log_likelihood_of_the_four_that_are_right():
    givens = {"distribution": "normal", "samples": [1, 9, 4, 9], "scale": 3}
    problem = pencilml.generate(FAMILY, givens=givens)
    assert len(problem.keys[0].texts) == 4
    assert " or " not in problem.solution.parts[0].answer
