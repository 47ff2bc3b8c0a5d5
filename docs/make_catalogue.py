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

**Coverage.** On six public papers, the families could set 22 of the 47 items that are calculated by
hand (47%), which misses the target of 75%. Each paper was chosen unread, as its course's latest,
and was scored before any family was written for it. Some of its gaps have been filled since, and
those are not counted. The count is model-labelled. An item is a numbered part whose answer is a
calculated number or formula, and it counts if a part here asks the same calculation from the same
kind of data. Papers differ widely, and so small a sample is only a rough guide.

| Paper | Copy on GitHub | Could be set |
|---|---|---|
| Sapienza, AI and ML unit 2, January 2024 | `iacopomasi/AI-ML-Unit-2` | 3 of 7 |
| DHBW Mannheim, February 2024 | `DaWe1992/Applied_ML_Fundamentals` | 3 of 10 |
| MIT, Introduction to Machine Learning, spring 2022 | `idrori/mlfinalsQ` | 10 of 15 |
| Gothenburg DIT822, January 2025 | `skipgu/past-exams` | 1 of 2 |
| Sapienza, Machine Learning, December 2025 | `ilGalghi/Machine-Learning` | 3 of 4 |
| Pompeu Fabra, data mining final, 2024-25 | `chatox/data-mining-course` | 2 of 9 |

Most of what still cannot be set is derivatives in symbols of a paper's own model, recommenders,
data streams and time series. [Write such questions yourself](own-questions.md).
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
