"""The headings of a table of marks: a column of scores for each label, and one of comments."""

import re
from collections.abc import Mapping, Sequence

from pencilml._tables.answer_columns import ResponseHeadings
from pencilml._tables.headings import label_alone

COMMENT = " comment"
"""After a label, it stands for that part's column of comments."""

_COMMENT = r"comments?|feedback|notes?|remarks?"
_SCORE = r"scores?|marks?|points?|pts|grade"
_BESIDE_A_LABEL = re.compile(
    rf"(?<![a-z])(?:(?P<comment>{_COMMENT})|{_SCORE})(?: for| on)?(?![a-z])"
    r"|[(\[](?:/|max\.?|out of)? ?[\d.,]+ ?(?:pts|points?|marks?)?[)\]]|(?:/|out of) ?[\d.,]+$",
    re.IGNORECASE,
)


class MarkHeadings(ResponseHeadings):
    if_grades = (
        "this is laid out as grades.csv, where a part that is not marked yet has 0. Copy the id "
        "column and the columns that you marked into a new file, or fill in instructor/marks.csv."
    )

    def __init__(self, labels: Sequence[str], columns: Mapping[str, str]) -> None:
        super().__init__([*labels, *(label + COMMENT for label in labels)], columns)

    def spelled(self, heading: str) -> list[str]:
        is_comment = any(found["comment"] for found in _BESIDE_A_LABEL.finditer(heading))
        label = label_alone(_BESIDE_A_LABEL.sub("", heading).strip(" _:-–()[]"))
        return [label + COMMENT * is_comment] if label else []

    def own_spelling(self, label: str) -> str:
        part = label.removesuffix(COMMENT)
        return super().own_spelling(part) + label.removeprefix(part)

    def is_a_label(self, heading: str) -> bool:
        """Whatever does not name a student may have been meant as one, and so is reported."""
        return bool(heading) and not self.role(heading)
