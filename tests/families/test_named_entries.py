"""A vector's entries may be typed under the names that the problem gives them, in any order."""

import pytest

import pencilml

CHAIN = {"initial": [0.3, 0.7], "transition": [[0.7, 0.3], [0.2, 0.8]], "story": "robot"}
HIDDEN = CHAIN | {"emission": [[1, 0], [0.5, 0.5]], "observed": [1]}
BIRDS = {"samples": [1, 2, 3, 9], "labels": [1, 2, 2, 1], "x": 2, "story": "birds"}
WINDOWED = BIRDS | {"width": 4, "window": "cube"}
MODELS = {"loss": "squared", "train": [1], "test": [1]} | dict.fromkeys(
    ("train_predictions", "test_predictions"), ((2,), (3,))
)


@pytest.mark.parametrize(
    ("family", "givens", "part", "form", "values"),
    [
        ("markov-chain", CHAIN, "distribution_1", "kitchen {}, hall {}", (0.65, 0.35)),
        ("hmm-forward", HIDDEN, "alpha_1", "s2 {}, s1 {}", (0.35, 0.3)),
        ("knn-classifier", BIRDS | {"k": 3}, "posteriors", "wren: {}, robin: {}", ("2/3", "1/3")),
        ("parzen-classifier", WINDOWED, "densities", "p(x|wren)={}, p(x|robin)={}", (0.25, 0.125)),
        (
            "parzen-classifier",
            WINDOWED,
            "posteriors",
            "P(wren|x)={}, P(robin|x)={}",
            (0.667, 0.333),
        ),
        ("bag-of-words", {"documents": ["the the cat"]}, "counts", "the:{}, cat:{}", (2, 1)),
        ("train-test-loss", MODELS, "test_losses", "Model B: {}, Model A: {}", (4, 1)),
    ],
)
def test_the_names_decide_the_order(family, givens, part, form, values):
    problem = pencilml.generate(family, givens=givens)
    for order, status in ((values, "correct"), (values[::-1], "incorrect")):
        marked = problem.mark({part: form.format(*order)}).parts
        assert next(each.status for each in marked if each.id == part) == status
