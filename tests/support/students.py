"""Simulated students, as the answers they would type."""

from pencilml.generator.keys import key_text
from pencilml.generator.values import map_leaves, options_of


def making(problem, mistake):
    """One named mistake, carried faultlessly through the later parts."""
    graph = problem.graph
    parts, trace = graph.parts(graph.floats), graph.vary([mistake])
    answers = {}
    for name in parts.keys() & trace.keys():
        value = options_of(trace[name])[0]
        if callable(value):
            exact = options_of(graph.vary([mistake], exact=True)[name])[0]
            answers[name] = key_text(parts[name], exact)
        else:
            answers[name] = parts[name].kind.write(value, 6 if parts[name].kind.absolute else 4)
    return answers


def guessing(problem, rng, number):
    """An answer of the right shape to every part, from `number()` and random labels."""
    answers = {}
    for key in problem.keys:
        model = key.values[0]
        if key.kind in ("choice", "sequence"):
            guess = map_leaves(lambda _, key=key: rng.choice(key.options["labels"]), model)
            answers[key.id] = key.grader.write(guess)
        elif key.kind == "selection":
            ticked = [label for label in key.options["labels"] if rng.random() < 0.5]
            answers[key.id] = key.grader.write(tuple(ticked))
        elif key.kind == "interval":
            answers[key.id] = f"x {rng.choice('<>')} {number()}"
        elif key.kind == "formula":
            answers[key.id] = f"{number()} * {key.options['vars'][0]}"
        else:
            answers[key.id] = key.grader.write(map_leaves(lambda _: float(number()), model))
    return answers
