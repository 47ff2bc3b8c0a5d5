"""Which columns of a responses table hold answers, and which say who gave them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pencilml._tables.headings import Headings, is_bare_label, labels_in, squash
from pencilml._tables.layout import Table
from pencilml.generator.errors import PencilMLError

_ROLES = ("id", "email", "name")


@dataclass(frozen=True)
class Columns:
    answers: dict[str, int]
    ids: list[int]
    names: list[int]
    time: list[int]
    strays: list[str]  # Headings that are labels, but not this quiz's.


class ResponseHeadings(Headings):
    def __init__(self, labels: Sequence[str], columns: Mapping[str, str]) -> None:
        super().__init__({role.casefold(): heading for role, heading in columns.items()})
        self._labels = set(labels)
        if unknown := self.named.keys() - self._labels - set(_ROLES):
            raise PencilMLError(
                f"'{min(unknown)}' cannot be given a column. "
                f"Use one of: {', '.join([*_ROLES, *labels])}."
            )

    def labels(self, heading: str) -> list[str]:
        """The quiz's labels that a heading may stand for."""
        if named := self.named_role(heading):
            return [named] if named in self._labels else []
        found = [heading] if heading in self._labels else labels_in(heading)
        return [label for label in found if label in self._labels and label not in self.named]

    def recognise(self, heading: str) -> int:
        """A label inside other text counts less, since an unsplit row holds its labels so."""
        if self.labels(heading):
            return 2 if self.named_role(heading) or is_bare_label(heading) else 1
        return 2 if self.role(heading) else 0

    def columns(self, table: Table) -> Columns:
        texts = table.header.texts
        answers = self._answers(table)

        def found(role: str) -> list[int]:
            return [at for _, at in self.find(role, texts) if at not in answers.values()]

        ids, squashed = found("id"), [squash(text) for text in texts]
        if "id" not in self.named and "id" in squashed and _is_microsoft_form(table, squashed):
            ids = [column for column in ids if column != squashed.index("id")]
        first, last, name = found("first")[:1], found("last")[:1], found("name")[:1]
        names = first + last if first and last and "name" not in self.named else name
        strays = [
            text
            for text in texts
            if is_bare_label(text) and not self._labels.intersection(labels_in(text))
            if not self.named_role(text)
        ]
        return Columns(answers, ids + found("email"), names, found("time")[:1], strays)

    def _answers(self, table: Table) -> dict[str, int]:
        texts, place = table.header.texts, table.grid.place(table.header)
        answers: dict[str, int] = {}
        for column, heading in enumerate(texts):
            labels = self.labels(heading)
            if len(labels) > 1:
                raise PencilMLError(
                    f"{place}: the column '{heading}' could be {' or '.join(labels)}. "
                    f'Start its heading with its label, or use --column LABEL="{heading}".'
                )
            for label in labels:
                if (earlier := answers.setdefault(label, column)) != column:
                    raise PencilMLError(
                        f"{place}: both '{texts[earlier]}' and '{heading}' could hold the answers "
                        f'to {label}. Rename one, or choose with --column {label}="HEADING".'
                    )
        return answers


def _is_microsoft_form(table: Table, squashed: list[str]) -> bool:
    """Its ID counts responses. In any language, two times follow it."""
    if {"starttime", "completiontime"}.intersection(squashed):
        return True
    after = squashed.index("id") + 1
    return len(squashed) > after + 2 and all(
        not labels_in(table.header.at(column).text)
        and all(row.at(column).flag == "date" for row in table.rows)
        for column in (after, after + 1)
    )
