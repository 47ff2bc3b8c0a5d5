"""Which family of each pool a student gets. No family comes twice, where that can be."""

from collections.abc import Callable, Mapping, Sequence

from pencilml._quiz.spec import ProblemSpec

Choices = Mapping[str, Sequence[str]]
"""By a problem's id, its families in order of preference."""


def choose(
    problems: Sequence[ProblemSpec], held: Mapping[str, str], luck: Callable[[str, str], int]
) -> dict[str, str]:
    """Each problem's family. Those `held` are issued already. `luck` orders a problem's pool."""
    choices = {
        spec.id: [held[spec.id]]
        if spec.id in held
        else sorted(spec.families, key=lambda family: luck(spec.id, family))
        for spec in problems
    }
    pools = {spec.id: choices[spec.id] for spec in problems if len(spec.families) > 1}
    # A pool also avoids the families that everyone gets, if it can afford to.
    fixed = {family for id, (family, *_) in choices.items() if id not in pools}
    apart = _matched({id: [f for f in own if f not in fixed] for id, own in pools.items()})
    chosen = apart if len(apart) == len(pools) else _matched(pools)
    return {id: chosen.get(id, own[0]) for id, own in choices.items()}


def must_repeat(problems: Sequence[ProblemSpec]) -> list[str]:
    """The pools that are left over when each of the others has a family to itself."""
    pools = {spec.id: spec.families for spec in problems if len(spec.families) > 1}
    matched = _matched(pools)
    return [id for id in pools if id not in matched]


def _matched(choices: Choices) -> dict[str, str]:
    """As many problems as can be with a family each, by augmenting paths."""
    owners: dict[str, str] = {}

    def place(id: str, tried: set[str]) -> bool:
        for family in sorted(choices[id], key=owners.__contains__):
            if family not in tried:
                tried.add(family)
                if family not in owners or place(owners[family], tried):
                    owners[family] = id
                    return True
        return False

    for id in choices:
        place(id, set())
    return {id: family for family, id in owners.items()}
