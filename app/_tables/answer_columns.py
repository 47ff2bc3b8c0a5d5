"""Which columns of a responses table hold answers, and which say who gave them."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

from pencilml._tables.cells import Row
from pencilml._tables.forms import form_columns
from pencilml._tables.headings import (
    Headings,
    is_bare_label,
    label_alone,
    labels_in,
    number_in,
    own_spelling,
)
from pencilml._tables.layout import Table
from pencilml.generator.errors import PencilMLError

_ROLES = ("id", "email", "name", "time")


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
    if_grades = (
        "this is laid out as grades.csv, which holds scores and not answers. "
        "To change a score, use 'pencilml override'."
    )

    def __init__(self, labels: Sequence[str], columns: Mapping[str, str]) -> None:
        self._labels = set(labels)
        super().__init__({self.own_spelling(role.casefold()): h for role, h in columns.items()})
        if unknown := self.named.keys() - self._labels - set(_ROLES):
            raise PencilMLError(
                f"'{min(unknown)}' cannot be given a column. "
                f"Use one of: {', '.join([*_ROLES, *labels])}."
            )

    def labels(self, heading: str) -> list[str]:
        """The quiz's labels that a heading may stand for."""
        if named := self.named_role(heading):
            return [named] if named in self._labels else []
        found = dict.fromkeys(map(self.own_spelling, self.spelled(heading)))
        return [label for label in found if label in self._labels and label not in self.named]

    def spelled(self, heading: str) -> list[str]:
        """The labels that a heading may stand for, as it spells them."""
        if heading in self._labels:
            return [heading]
        # Forms number all their questions, so a number before other words is weak evidence.
        number = number_in(heading)
        is_label = label_alone(heading) or (number in self._labels and not self.role(heading))
        return [*[number] * bool(number and is_label), *labels_in(heading)]

    def own_spelling(self, label: str) -> str:
        return own_spelling(label, self._labels)

    def is_a_label(self, heading: str) -> bool:
        """Of this quiz or of another. A number counts only where some label is one."""
        has_numbers = any(map(str.isdecimal, self._labels))
        return bool(label_alone(heading)) if has_numbers else is_bare_label(heading)

    def recognise(self, heading: str) -> int:
        """A label inside other text counts less, since an unsplit row holds its labels so."""
        if self.labels(heading):
            return 2 if self.named_role(heading) or label_alone(heading) else 1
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
            for at, text in enumerate(texts)
            if self.is_a_label(text) and at not in answers.values() and not self.named_role(text)
            if self.named.keys().isdisjoint(map(self.own_spelling, self.spelled(text)))
        ]
        return Columns(
            answers, found("id") + found("email"), names, halves, found("time")[:1], strays
        )

    def _answers(self, table: Table, marks: Set[int]) -> dict[str, int]:
        texts, place = table.header.texts, table.grid.place(table.header)
        answers: dict[str, int] = {}
        as_printed = {label for heading in texts for label in self.spelled(heading)}
        for column, heading in enumerate(texts):
            labels = [] if column in marks else self.labels(heading)
            if not self.named_role(heading):  # The printed spelling stands over the other.
                own = self.spelled(heading)
                labels = [label for label in labels if label in own or label not in as_printed]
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
