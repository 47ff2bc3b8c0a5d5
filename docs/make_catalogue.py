"""Write catalogue.md from the families. Run it after changing one; a test checks the page."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import pencilml
from pencilml._catalogue import INSTALLED
from pencilml.generator.givens import fields_of
from pencilml.generator.info import FamilyInfo
from pencilml.render import part_letter

PAGE = Path(__file__).with_name("catalogue.md")
SEEDS = range(1, 7)
"""Enough to meet the parts that only some draws of a level have."""
INTRODUCTION = """\
# Catalogue

Each family with its givens, its parts and a sample problem. The minutes are an estimate for one
problem. Givens marked * are optional; [your own numbers](reference.md#your-own-numbers) go in a
file under these names. `docs/make_catalogue.py` writes this page.

**Coverage.** Three short public papers that played no part in choosing the families hold 16 items
that are calculated by hand. The families can set 11 of them (69%), one through a part that was
added after the count, `specificity`. The count is model-judged: an item counts if a part asks the
same calculation from the same kind of data. So small a sample is only a rough guide.

| Paper | Copy on GitHub | Can be set | Missed |
|---|---|---|---|
| NIT Kurukshetra CSPC41, second midterm, 2023 | `nkss-dev/atlas` | 5 of 5 | |
| WIA1006, 2024 | `Kearskill/WIA1006` | 4 of 6 | A complement; linkage from coordinates |
| WIA1006, 2023 | `Kearskill/WIA1006` | 2 of 5 | Genetic algorithms (two); scaling by the range |
"""


def overview(families: list[FamilyInfo]) -> Iterator[str]:
    yield "| Topic | Family | Title | Minutes |\n|---|---|---|---|"
    for info in families:
        minutes = ", ".join(f"{level} {info.minutes_at(level)}" for level in info.levels)
        yield f"| {info.topic} | [`{info.id}`](#{info.id}) | {info.title} | {minutes} |"


def givens(info: FamilyInfo) -> Iterator[str]:
    yield "| Given | Meaning | Takes |\n|---|---|---|"
    for name, field in fields_of(INSTALLED.load(info.id).family.givens).items():
        cells = (f"`{name}`" + "*" * (not field.required), field.description, field.read.__doc__)
        yield "| " + " | ".join((cell or "").replace("|", r"\|") for cell in cells) + " |"


def parts(info: FamilyInfo) -> Iterator[str]:
    levels = defaultdict(dict)
    for level in info.levels:
        for seed in SEEDS:
            graph = pencilml.generate(info.id, seed=seed, level=level).graph
            for part in graph.parts(graph.exact).values():
                levels[part.node.step.name][level] = None
    yield "| Part | Kind | Marks | Levels |\n|---|---|--:|---|"
    for name, step in INSTALLED.load(info.id).family.steps.items():
        if step.ask:
            shown = f"`{name}_1`, `{name}_2`, …" if step.each else f"`{name}`"
            asked = ", ".join(levels[name]) or "some givens"
            yield f"| {shown} | {step.ask.kind} | {step.marks} | {asked} |"


def sample(info: FamilyInfo) -> Iterator[str]:
    problem = pencilml.generate(info.id, seed=1).to_dict()
    prompts = (f"({part_letter(n)}) {part['prompt']}" for n, part in enumerate(problem["parts"]))
    yield f"<details><summary><code>pencilml show {info.id} --seed 1</code></summary>\n"
    yield "\n\n".join([problem["statement"], *prompts])
    yield "\n</details>"


def page() -> str:
    families = list(INSTALLED.index().values())
    blocks = [INTRODUCTION.strip(), "\n".join(overview(families))]
    for info in families:
        blocks += [f"## {info.id}", f"{info.title}."]
        blocks += ["\n".join(lines(info)) for lines in (givens, parts, sample)]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
