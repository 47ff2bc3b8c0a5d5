"""Givens as users bring them: a textbook's sizes, a program's floats, values far from zero."""

import re

import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KernelDensity, KNeighborsClassifier

import pencilml
from pencilml.render import check_markup
from support.families import typed

FLOWERS, SPECIES = load_iris(return_X_y=True)
FLOWER = [6, 3, 4.8, 1.8]


def solved(family, **givens):
    """The problem, once its keys, listed mistakes, text and returned givens have been checked."""
    problem = pencilml.generate(family, givens=givens)
    shown = problem.to_dict(solution=True)
    for text in (shown["statement"], shown["solution"], *(p["prompt"] for p in shown["parts"])):
        check_markup(re.sub(r"(?m)^### .*", "", text))
    for part in shown["parts"]:
        assert marked(problem, part["id"], part["key"]).status == "correct"
        for mistake in part["mistakes"]:
            mark = marked(problem, part["id"], mistake["answer"])
            assert (mark.status, mark.mistake) == ("incorrect", mistake["id"])
    assert pencilml.generate(family, givens=shown["givens"]).keys == problem.keys
    return problem


def marked(problem, part, answer):
    return next(mark for mark in problem.mark({part: answer}).parts if mark.id == part)


def assert_values(problem, **expected):
    values = {part["id"]: part["value"] for part in problem.to_dict(solution=True)["parts"]}
    for part, value in expected.items():
        np.testing.assert_allclose(values[part], value, rtol=1e-9)
        assert marked(problem, part, typed(value, 3)).status == "correct"


def test_principal_components_of_the_iris_data():
    fit = PCA().fit(FLOWERS)
    assert_values(
        solved("pca", samples=FLOWERS, divisor="n-1"),
        eigenvalues=fit.explained_variance_,
        explained=fit.explained_variance_ratio_[0],
    )


def test_neighbours_and_windows_on_the_iris_data():
    votes = KNeighborsClassifier(5).fit(FLOWERS, SPECIES).predict_proba([FLOWER])[0]
    problem = solved("knn-classifier", samples=FLOWERS, labels=SPECIES + 1, k=5, x=FLOWER)
    assert_values(problem, posteriors=votes)
    density = np.exp(KernelDensity(bandwidth=0.5).fit(FLOWERS).score([FLOWER]))
    problem = solved("parzen", samples=FLOWERS, width=0.5, window="gaussian", x=FLOWER)
    assert_values(problem, density=density)


def test_a_long_run_of_a_die_that_is_sometimes_loaded():
    rolls = np.random.default_rng(0).integers(1, 7, 70)
    initial, transition = [0.5, 0.5], [[0.95, 0.05], [0.1, 0.9]]
    emission = [[1 / 6] * 6, [0.1] * 5 + [0.5]]
    model = CategoricalHMM(2)
    model.startprob_, model.transmat_, model.emissionprob_ = initial, transition, np.array(emission)
    givens = {"initial": initial, "transition": transition, "emission": emission, "observed": rolls}
    column = rolls[:, None] - 1
    assert_values(solved("hmm-forward", **givens), total=np.exp(model.score(column)))
    assert_values(solved("viterbi", **givens), best_probability=np.exp(model.decode(column)[0]))


def test_a_vocabulary_of_fifty_words():
    query, *counts = np.random.default_rng(0).integers(0, 3, (5, 50))
    labels = [1, 1, 2, 2]
    problem = solved(
        "naive-bayes", model="multinomial", counts=counts, labels=labels, query=query, smoothing=1
    )
    assert_values(problem, posteriors=MultinomialNB().fit(counts, labels).predict_proba([query])[0])


def test_eleven_urns_need_subscripts_of_two_digits():
    black = np.arange(11) / 10
    givens = {"priors": [1 / 11] * 11, "table": np.c_[black, 1 - black], "observed": 1}
    posteriors = black / black.sum()
    assert_values(solved("bayes-rule", **givens), posteriors=posteriors)
    assert_values(solved("min-risk", **givens, loss=1 - np.eye(11)), risks=1 - posteriors)


@pytest.mark.parametrize(
    ("priors", "meant"), [([1 / 3, 2 / 3], ["1/3", "2/3"]), ([0.7, 1 - 0.7], ["0.7", "0.3"])]
)
def test_calculated_floats_are_read_as_the_fractions_meant(priors, meant):
    problem = solved("bayes-rule", priors=priors, table=[[0.2, 0.8], [0.6, 0.4]], observed=1)
    assert problem.givens["priors"] == meant


def test_random_floats_that_sum_to_one_only_as_floats():
    table = np.random.default_rng(0).dirichlet(np.ones(6)).reshape(2, 3)
    assert_values(solved("joint-table", table=table, row=1, column=2), row_marginals=table.sum(1))


def test_listed_mistakes_meet_an_absolute_tolerance():
    problem = solved(
        "gaussian-mean-update",
        prior_mean=10006,
        prior_variance=170,
        variance=3.4,
        samples=[9994, 10002],
    )
    assert problem.wrong_answers["posterior_mean"]


def test_a_mistake_is_not_listed_where_marking_would_name_another():
    solved(
        "likelihood-ratio",
        priors=[0.3, 0.7],
        loss=[[-1, 0.1], [-0.75, 0]],
        means=[5, -1.1],
        variance=1,
        x=-1.7,
    )


def test_a_vague_prior_does_not_tighten_the_sample_mean():
    problem = solved(
        "gaussian-mean-update", prior_mean=0, prior_variance=100, variance=1, samples=[10, 10, 11]
    )
    assert_values(problem, sample_mean=31 / 3)


def test_a_boundary_with_an_absolute_tolerance_says_what_it_applies_to():
    givens = {"means": [[166.27], [171.24]], "covariance": 1.7, "priors": [0.2, 0.8], "x": [175]}
    problem = solved("gaussian-boundary", **givens)
    prompts = {part["id"]: part["prompt"] for part in problem.to_dict()["parts"]}
    assert "$x_1 = c$, with a number for $c$. Answer to within" in prompts["boundary"]
    assert marked(problem, "boundary", "x1 = 168.3").status == "correct"
