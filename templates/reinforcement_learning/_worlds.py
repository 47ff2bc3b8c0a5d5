"""The settings of the decision processes. In each, any move and any reward makes sense."""

from collections.abc import Sequence
from typing import NamedTuple

from pencilml.generator import Real, ask
from pencilml.templates._names import Names, entry_names


class World(NamedTuple):
    setting: str
    states: tuple[str, ...]
    actions: tuple[str, ...]


WORLDS = {
    "robot": World(
        "A cleaning robot roams a flat, and is rewarded for the dust that it collects.",
        ("hall", "kitchen", "study"),
        ("left", "right", "ahead"),
    ),
    "taxi": World(
        "A taxi works in a town, and its reward is the fare less the cost of fuel.",
        ("airport", "centre", "harbour"),
        ("cruise", "queue", "radio"),
    ),
    "game": World(
        "A program plays an adventure game, in which it wins and loses points.",
        ("cave", "forest", "tower"),
        ("sneak", "run", "climb"),
    ),
    "boat": World(
        "A fishing boat follows the shoals, and its reward is the catch less its costs.",
        ("bay", "reef", "bank"),
        ("net", "line", "trap"),
    ),
}


def named(letter: str, count: int, names: Sequence[str]) -> tuple[ask.Option, ...]:
    """The options s1, s2, … or a1, a2, …, with a world's names if it has enough of them."""
    options = []
    for at, label in enumerate(ask.labels(letter, count)):
        own = (names[at],) if count <= len(names) else ()
        caption = f"${letter}_{at + 1}$" + "".join(f" ({name})" for name in own)
        options.append(ask.Option(label, caption, own))
    return tuple(options)


def states_of(world: str | None, count: int) -> tuple[ask.Option, ...]:
    return named("s", count, WORLDS[world].states if world else ())


def actions_of(world: str | None, count: int) -> tuple[ask.Option, ...]:
    return named("a", count, WORLDS[world].actions if world else ())


def by_action(state: ask.Option, actions: Sequence[ask.Option], *forms: str) -> Names:
    """Names for a vector with an entry per action. In a form, S stands for the state."""
    spellings = (state.label, *state.names)
    return entry_names(actions, *(form.replace("S", s) for form in forms for s in spellings))


def has_clear_best(values: Sequence[Real]) -> bool:
    """Whether the largest is so far ahead that no rounding could change the greedy action."""
    *_, second, best = sorted(map(float, values))
    return best - second > 0.03 * max(abs(best), abs(second), 1)
