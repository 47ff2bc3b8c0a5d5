"""How much printed arithmetic the vet checks, and how many planted slips it catches.

A slip is one edit to a formula of a built-in solution, other than to a subscript. It counts if
it changes the printed text.
"""

import random
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click

from pencilml._catalogue import INSTALLED
from pencilml.generator.audit import arithmetic_of
from pencilml.generator.errors import AuthorError
from pencilml.generator.problem import Problem

SLIPS = {
    "operator": [
        (r" \+ ", " - "),
        (r" - ", " + "),
        (r" \\cdot ", " + "),
        (r"\bplus\b", "times"),
        (r"\btimes(?=\(| >>)", "plus"),
        (r"\bminus\(", "over("),
        (r"\\sqrt", ""),
    ],
    "constant": [(r"(?<![\w.\[])(?<!_\{)[12](?![\w.\]])", "3")],
    "operand": [
        (r"\b(minus|over)\(([\w.]+), ([\w.]+)\)", r"\1(\3, \2)"),
        (r"<< ([\w.]+) >>", r"<< \1 + 1 >>"),
    ],
    "result": [(r"<< ([\w.]+)\|(equals|brief)\b", r"<< (\1 * 21 / 20)|\2")],
}
SOLUTION = re.compile(r"^# solution .*?(?=^# |\Z)", re.MULTILINE | re.DOTALL)
FORMULA = re.compile(r"\$\$.+?\$\$|\$.+?\$", re.DOTALL)
IN_SUBSCRIPT = re.compile(r"_(?:\{[^{}]*|<<[^<>]*)?$")
HAS_RELATION = re.compile(r"=|approx|equals|brief|relation")


def mutants(text: str) -> Iterator[tuple[str, str]]:
    for section in SOLUTION.finditer(text):
        for formula in FORMULA.finditer(text, *section.span()):
            if not HAS_RELATION.search(formula[0]):
                continue
            for kind, edits in SLIPS.items():
                for old, new in edits:
                    for at in re.compile(old).finditer(text, *formula.span()):
                        if not IN_SUBSCRIPT.search(text, max(0, at.start() - 60), at.start()):
                            yield kind, text[: at.start()] + at.expand(new) + text[at.end() :]


def outcome(problems: list[Problem], template: Path) -> tuple[bool, str] | None:
    """Whether the slip is caught, and a line that it changed. None if it does not count."""
    blueprint = problems[0].blueprint
    blueprint = replace(blueprint, info=replace(blueprint.info, template=template))
    changed: list[str] = []
    for sound in problems:
        problem = replace(sound, blueprint=blueprint)
        try:
            before, after = (p.solution.working_up_to(len(p.keys)) for p in (sound, problem))
        except AuthorError:
            return None
        changed += sorted(set(after.splitlines()) - set(before.splitlines()))
        if before != after and any(claim.verdict is False for claim in arithmetic_of(problem)):
            return True, changed[0]
    return (False, changed[0]) if changed else None


@click.command(help=__doc__)
@click.argument("families", nargs=-1, metavar="[FAMILY]...")
@click.option("--draws", type=click.IntRange(1), default=4, show_default=True)
@click.option("--slips", default=10, show_default=True, help="How many to try in each family.")
@click.option("--missed", is_flag=True, help="Print the slips that were not caught.")
def main(families: tuple[str, ...], draws: int, slips: int, missed: bool) -> None:
    relations: Counter[bool | None] = Counter()
    planted: Counter[str] = Counter()
    caught: Counter[str] = Counter()
    for family in families or INSTALLED.index():
        blueprint = INSTALLED.load(family)
        levels = blueprint.info.levels
        problems = [blueprint.draw(seed, level) for seed in range(draws) for level in levels]
        relations.update(claim.verdict for problem in problems for claim in arithmetic_of(problem))
        possible = list(mutants(blueprint.info.template.read_text(encoding="utf-8")))
        for kind, text in random.Random(family).sample(possible, min(slips, len(possible))):
            with tempfile.TemporaryDirectory() as folder:
                template = Path(folder, blueprint.info.template.name)
                template.write_text(text, encoding="utf-8")
                result = outcome(problems, template)
            if result:
                planted[kind] += 1
                caught[kind] += result[0]
                if missed and not result[0]:
                    print(f"{family}, {kind}: {result[1]}")
    print(
        f"Relations: {relations[True]} true, {relations[False]} false, {relations[None]} skipped."
    )
    for kind in SLIPS:
        print(f"Wrong {kind}: {caught[kind]} of {planted[kind]} caught.")
    print(f"In all: {caught.total()} of {planted.total()} caught.")


if __name__ == "__main__":
    main()
