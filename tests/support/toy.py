"""Small families for testing the engine, each with a template made to fit."""

from dataclasses import dataclass
from typing import Annotated

from pencilml.generator import Family, Real, ask, fields
from pencilml.generator.info import read_info
from pencilml.generator.problem import Blueprint

HEADER = '+++\ntitle = "Toy"\nminutes = 1\nlevels = ["standard"]\n+++\n'


@dataclass(frozen=True)
class Pair:
    a: Annotated[Real, fields.number(), "One number."]
    b: Annotated[Real, fields.number(), "Another."]


def product_family(**settings):
    """A sound family to plant faults in: one part, with two mistakes."""
    family = Family(Pair)
    family.draw(lambda rng, level: Pair(rng.number(3, 9), rng.number(11, 19)))

    @family.part(ask.number(), **settings)
    def product(given):
        return given.a * given.b

    @product.mistake("You added.")
    def added(given):
        return given.a + given.b

    @product.mistake("You divided.")
    def divided(given):
        return given.a / given.b

    return family


def blueprint(family, folder, **sections):
    """Sections that are not passed, as in `prompt_product="..."`, get a stock text."""
    texts = {"statement": "Take $<< given.a >>$ and $<< given.b >>$."}
    for name in family.steps:
        texts |= {f"prompt_{name}": "Find it.", f"hint_{name}": "Try."}
        texts[f"solution_{name}"] = f"Work out {name}."
    body = "".join(f"# {h.replace('_', ' ', 1)}\n{t}\n" for h, t in (texts | sections).items())
    (folder / "toy.md.j2").write_text(HEADER + body)
    return Blueprint(read_info(folder / "toy.md.j2", "test"), family)
