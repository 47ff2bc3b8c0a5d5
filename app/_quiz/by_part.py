"""A setting with a value for each part: a list in printed order, or a table by id or letter."""

from collections.abc import Mapping, Sequence

from pencilml.render.view import part_letter

ByPart = Mapping[str, float] | Sequence[float]


def by_id(values: ByPart, parts: Sequence[str]) -> dict[str, float] | None:
    """None unless the values are for these parts. A table may leave some out."""
    if not isinstance(values, Mapping):
        return dict(zip(parts, values, strict=True)) if len(values) == len(parts) else None
    letters = {part_letter(at): part for at, part in enumerate(parts)}
    for names in ({part: part for part in parts}, letters):
        if values.keys() <= names.keys():
            return {names[name]: value for name, value in values.items()}
    return None


def check_fit(values: ByPart, parts: Sequence[str], *, needs_all: bool) -> None:
    found = by_id(values, parts)
    if found is None or (needs_all and len(found) < len(parts)):
        stated = ", ".join(values) if isinstance(values, Mapping) else f"{len(values)} parts"
        raise ValueError(
            f"is for {stated}, but a paper asks these {len(parts)}: {', '.join(parts)}. Give one "
            "value for each. Where papers differ in their parts, choose some with 'parts'."
        )
