from itertools import permutations

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity

import pencilml
from support.families import (
    assert_agrees,
    assert_keys_agree,
    assert_refused,
    assert_rounding_is_fair,
    levels,
    plain_givens,
)

FAMILY = "bag-of-words"
CORPUS = {"documents": ["To be, or not to be?", "Let it be."]}


def vectorised(given, **options):
    return CountVectorizer(token_pattern=r"\w+", **options).fit_transform(given.documents).toarray()


def by_scikit_learn(given):
    bags = vectorised(given)
    parts = {
        "vocabulary_size": bags.shape[1],
        "counts": vectorised(given, vocabulary=getattr(given, "dictionary", None))[0],
    }
    if hasattr(given, "n"):
        parts["orderings"] = len(set(permutations(given.documents[0].split())))
        runs = CountVectorizer(token_pattern=r"\w+", ngram_range=(given.n,) * 2).build_analyzer()
        parts["ngram_count"] = len({run for text in given.documents for run in runs(text)})
        parts["ngram_space"] = np.zeros([bags.shape[1]] * given.n).size
    if hasattr(given, "compare"):
        parts["similarity"] = cosine_similarity(bags)[0, given.compare - 1]
    for name in {"image", "series"} & vars(given).keys():
        parts[f"{name}_dimension"] = np.zeros(getattr(given, name)).size
    return parts


def by_unit_vectors(given, r):
    u, v = (r(bag / r(np.linalg.norm(bag))) for bag in vectorised(given)[[0, given.compare - 1]])
    parts = by_scikit_learn(given)
    return parts | {"similarity": r(u * v).sum()}


@pytest.mark.parametrize("level", levels(FAMILY))
def test_keys_agree(level):
    assert_agrees(FAMILY, level, by_scikit_learn, draws=40)


def test_rounding_is_fair():
    assert_rounding_is_fair(FAMILY, "hard", by_unit_vectors, draws=40)


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"n": 2, "compare": 2, "image": [1, 1, 1], "series": [1, 1, 1]},
        {"documents": ["a", "a"], "n": 4, "compare": 2},
        {"documents": ["yes", "no"], "dictionary": ["maybe"], "compare": 2},
    ],
)
def test_extreme_givens_are_solved_in_full(change):
    problem = pencilml.generate(FAMILY, givens=CORPUS | change)
    assert_keys_agree(problem, by_scikit_learn(plain_givens(problem)))
    assert all(part.working for part in problem.solution.parts)


def test_capitals_and_punctuation_are_dropped():
    problem = pencilml.generate(FAMILY, givens=CORPUS)
    assert problem.givens["documents"] == ["to be or not to be", "let it be"]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"documents": ["..."]}, "documents"),
        ({"documents": ["*bold* claims"]}, "documents"),
        ({"documents": ["word " * 41]}, "documents"),
        ({"dictionary": ["be", "Be"]}, "dictionary"),
        ({"dictionary": ["to be"]}, "dictionary"),
        ({"compare": 3}, "compare"),
    ],
)
def test_bad_givens_name_their_field(change, field):
    assert_refused(FAMILY, CORPUS | change, field)
