"""The list of past mistakes: what goes on it, and which parts invite each one again."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from pencilml._practice.part_state import is_free
from pencilml._storage.practice import Row
from pencilml.generator.marks import is_option_letter

if TYPE_CHECKING:
    from pencilml.generator.problem import Problem

_OPTION, _UNNAMED = "option: ", "unnamed: "
"""Before what a wrong option is told, and before a part's id. No mistake's id has a space."""


def listed_as(part: str, status: str, mistake: str | None, feedback: str) -> str | None:
    """The name under which this verdict goes on the list, if it does."""
    if status != "incorrect" or is_free(status, mistake):
        return None
    if mistake is None:
        return _UNNAMED + part
    return _OPTION + feedback if is_option_letter(mistake) else mistake


def unnamed_feedback(part: str) -> str:
    name = part.replace("_", " ").strip()
    return f"Your answer to the part *{name}* was wrong, and matched no known mistake."


def is_an_option(past: Row) -> bool:
    """Then only the very same question invites it."""
    return bool(past["mistake"].startswith(_OPTION))


def part_inviting(problem: "Problem", past: Row) -> str | None:
    """A slip, or a mistake with no name or an old one, is invited by the part it was made in."""
    if not is_an_option(past) and all(m.id != past["mistake"] for m in problem.graph.mistakes):
        return next((key.id for key in problem.keys if key.id == past["part"]), None)
    for part, wrong in problem.wrong_answers.items():
        if past["mistake"] in {listed_as(part, "incorrect", w.id, w.feedback) for w in wrong}:
            return part
    return None


def traps_in(problem: "Problem", mistakes: Iterable[Row]) -> dict[str, list[str]]:
    """By part, the past mistakes that it invites. Full marks there take them off the list."""
    traps: dict[str, list[str]] = {}
    for past in mistakes:
        if past["family"] == problem.family and (part := part_inviting(problem, past)):
            traps.setdefault(part, []).append(past["mistake"])
    return traps
