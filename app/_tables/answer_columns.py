"""Which columns of a responses table hold answers, and which say who gave them."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

from pencilml._tables.cells import Row
from pencilml._tables.forms import form_columns
from pencilml._tables.headings import Headings, is_bare_label, labels_in
from pencilml._tables.layout import Table
from pencilml.generator.errors import PencilMLError

_ROLES = ("id", "email", "name")


@dataclass(frozen=True)
class Columns:
    answers: dict[str, int]
    ids: list[int]
    names: list[int]  # An anonymous form leaves its own empty, and asks for the name in another.
    halves: list[int]  # The first name and the last name.
    time: list[int]
    strays: list[str]  # Headings that are labels, but not this quiz's.

    def name_in(self, row: Row) -> str:
        name = next((row.at(at).text for at in self.names if row.at(at).text), "")
        halves = [row.at(at).text for at in self.halves if row.at(at).text]
        if len(halves) == 2 or not name:
            return " ".join(halves)
        # Beside a first or a last name alone, "Name" may be the other half.
        return " ".join([*(half for half in halves if half not in name), name])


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
        form = form_columns(table, self)
        answers = self._answers(table, form.marks)

        def found(role: str) -> list[int]:
            columns = [at for _, at in self.find(role, texts)]
            if role in form.roles and role not in self.named:
                columns.append(form.roles[role])
            return [at for at in columns if at not in answers.values() and at != form.counter]

        names, halves = found("name"), found("first")[:1] + found("last")[:1]
        if "name" in self.named or (len(halves) < 2 and not names):
            halves = []
        strays = [
            text
            for text in texts
            if is_bare_label(text) and not self._labels.intersection(labels_in(text))
            if not self.named_role(text)
        ]
        return Columns(
            answers, found("id") + found("email"), names, halves, found("time")[:1], strays
        )

    def _answers(self, table: Table, marks: Set[int]) -> dict[str, int]:
        texts, place = table.header.texts, table.grid.place(table.header)
        answers: dict[str, int] = {}
        for column, heading in enumerate(texts):
            labels = [] if column in marks else self.labels(heading)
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
