"""What an instructor should know of an export: where the platform marks otherwise than PencilML."""

from collections.abc import Iterator, Sequence

from pencilml._lms.arranging import Version
from pencilml._lms.questions.entries import magnified
from pencilml._quiz import ProblemSpec

_BOTH = (
    "It gives no follow-through marks, and may reject an answer worked from a rounded earlier one.",
    "It takes decimals only: 3/8 and log(2) are not worked out.",
)
BY_ENTRY = "It gives marks for every right entry of a vector or matrix, also one that comes free."
GENERAL = {
    "moodle": (
        *_BOTH,
        BY_ENTRY,
    ),
    "canvas": (*_BOTH, "It names no mistake in a number."),
}


def written(spec: ProblemSpec) -> str:
    return (
        f"{spec.id} has an essay. Its text comes back in the report, but marks given on the "
        "platform do not: use 'pencilml grade --marks'."
    )


def particular(lms: str, spec: ProblemSpec, versions: Sequence[Version]) -> Iterator[str]:
    cautions: dict[str, dict[str, None]] = {}
    for version in versions:
        for key, form in zip(version.issued.keys, version.forms, strict=True):
            own = list(form.cautions)
            if lms == "canvas" and any(magnified(box).power for box in form.boxes):
                own.append("is asked times a power of ten where it is small, which shows its size")
            if lms == "canvas" and form.boxes[0].takes_several:
                own.append("loses one right option's share for each wrong one, not by the rule")
            cautions.setdefault(key.id, {}).update(dict.fromkeys(own))
    for part, found in cautions.items():
        if found:
            yield f"{spec.id}.{part} {'; it '.join(found)}."
    if lms == "moodle":
        totals = {sum(key.marks for key in v.issued.keys) for v in versions}
        if spec.points is None and len(totals) > 1:
            yield f"{spec.id} has versions with different totals. Give it points in the quiz file."
    elif (
        not spec.part_points
        and len({tuple((k.id, k.marks) for k in v.issued.keys) for v in versions}) > 1
    ):
        yield f"{spec.id} has versions with different parts, so its points are shared evenly."
