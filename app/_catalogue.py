"""Find the families. Listing them reads only their templates' headers."""

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from pencilml import templates
from pencilml.generator.errors import PencilMLError, suggest
from pencilml.generator.info import TEMPLATE_SUFFIX, FamilyInfo, read_info

if TYPE_CHECKING:
    from pencilml.generator.problem import Blueprint


@cache
def index() -> dict[str, FamilyInfo]:
    """Every family by its id, in the order of a course."""
    root = Path(templates.__file__).parent
    found = (
        read_info(template, topic)
        for topic in templates.TOPICS
        for template in sorted((root / topic.replace("-", "_")).glob(f"*{TEMPLATE_SUFFIX}"))
    )
    return {info.id: info for info in found}


def find(name: str) -> FamilyInfo:
    if name not in index():
        raise PencilMLError(f"there is no family '{name}'. {suggest(name, index())}")
    return index()[name]


@cache
def load(name: str) -> "Blueprint":
    from pencilml.generator.problem import Blueprint

    info = find(name)
    module = f"{templates.__name__}.{info.template.parent.name}.{info.id.replace('-', '_')}"
    return Blueprint(info, import_module(module).family)
