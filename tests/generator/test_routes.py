"""The marker's shortcuts change no value and no verdict."""

import random
from dataclasses import replace

import pytest

import pencilml
from pencilml._catalogue import INSTALLED
from pencilml._quiz.issued import freeze, thaw
from pencilml.generator.routes import Router
from pencilml.generator.values import map_leaves, options_of
from support.students import making

FAMILIES = ["bayes-rule", "pca", "hmm-paths", "viterbi"]


def nudged(leaf):
    return leaf * 1.1 if isinstance(leaf, float) else leaf


@pytest.mark.parametrize("family", FAMILIES)
def test_a_route_gives_what_the_whole_graph_gives(family):
    graph, rng = pencilml.generate(family, seed=1).graph, random.Random(0)
    router, parts = Router(graph), list(graph.parts(graph.floats))
    wrong = {name: map_leaves(nudged, options_of(graph.floats[name])[0]) for name in parts}
    for _ in range(200):
        place = rng.randrange(len(parts))
        part, mistakes = parts[place], rng.sample(graph.mistakes, rng.randrange(3))
        answers = {name: wrong[name] for name in parts[:place] if rng.random() < 0.5}
        expected = options_of(graph.vary(mistakes, answers).get(part))
        values = router.values(part, mistakes, answers)
        assert values == expected or (not values and expected == options_of(graph.floats[part]))


@pytest.mark.parametrize("family", FAMILIES)
def test_a_stored_keys_own_text_is_marked_as_if_it_were_read(family):
    problem = pencilml.generate(family, seed=1)
    stored = thaw(freeze(problem), INSTALLED)
    unaided = replace(stored, keys=tuple(replace(key, read_as=None) for key in stored.keys))
    assert all(key.read_as for key in stored.keys)
    for mistake in problem.graph.mistakes:
        for count in range(len(stored.keys) + 1):
            right = {key.id: key.texts[0] for key in stored.keys[:count]}
            typed = making(problem, mistake) | right
            assert stored.mark(typed) == unaided.mark(typed)
