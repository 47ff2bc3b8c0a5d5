"""The header's parts, steps, mistakes and conditions, read and put in order."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from pencilml._one_file.evaluation import evaluate
from pencilml._one_file.expressions import ExpressionError, Tree, parse
from pencilml._one_file.header import Table
from pencilml._one_file.numbers import sign
from pencilml._one_file.operations import CONDITIONS
from pencilml.generator import AnyOf, largest, smallest
from pencilml.generator.values import leaves

WAYS = ("value", "options", "largest", "smallest")
_SHARED = ("id", *WAYS, "mistakes", "require")
_ASKING = ("marks", "kind", "unit", "tolerance", "low", "high", "computed")
_MISTAKES = 'mistakes = [{ value = "w*x", feedback = "You left out the bias." }]'


@dataclass(frozen=True)
class Expression:
    tree: Tree
    text: str
    table: Table
    key: str

    @classmethod
    def read(cls, table: Table, key: str, names: Collection[str], text: str = "") -> "Expression":
        written = table.data.get(key)
        if not text:
            is_number = type(written) in (int, Decimal)
            text = str(written) if is_number else table.text(key, '"w*x + b"')
        text = " ".join(text.split())
        try:
            return cls(parse(text, names), text, table, key)
        except ExpressionError as error:
            raise table.fault(key, f'in "{text[:80]}": {error}') from None

    def value(self, values: Mapping[str, Any]) -> Any:
        try:
            return evaluate(self.tree, values)
        except ExpressionError as error:
            raise self.table.fault(self.key, f'in "{self.text[:80]}": {error}') from None

    def as_condition(self) -> "Expression":
        if self.tree.operation not in CONDITIONS:
            raise self.table.fault(
                self.key, f'"{self.text[:80]}" is not a condition. Compare, as in "x > 0".'
            )
        return self

    def holds(self, values: Mapping[str, Any]) -> bool:
        """For a list, in every entry."""
        return all(map(sign, leaves(self.value(values))))


@dataclass(frozen=True)
class Formula:
    """How a step is worked out, rightly or wrongly: one value, or an expression for each option."""

    table: Table
    way: str
    expressions: dict[str, Expression]

    @classmethod
    def read(cls, table: Table, names: Collection[str]) -> "Formula":
        way, *others = [way for way in WAYS if way in table.data] or ["value"]
        if others:
            raise table.fault(others[0], f"'{others[0]}' cannot go with '{way}'. Remove one.")
        if way == "value":
            return cls(table, way, {"": Expression.read(table, way, names)})
        example = '{ yes = "x > 0", no = "x <= 0" }' if way == "options" else '{ A = "x", B = "y" }'
        options = table.table(way, f"{way} = {example}")
        if len(options.data) < 2:
            raise table.fault(way, f"a choice needs two options or more, as in {example}")
        read = {label: Expression.read(options, label, names) for label in options.data}
        if way == "options":
            read = {label: expression.as_condition() for label, expression in read.items()}
        return cls(table, way, read)

    @property
    def labels(self) -> list[str]:
        return [] if self.way == "value" else list(self.expressions)

    @property
    def names(self) -> list[str]:
        trees = (expression.tree for expression in self.expressions.values())
        return list(dict.fromkeys(name for tree in trees for name in tree.names()))

    def value(self, values: Mapping[str, Any]) -> Any:
        if self.way == "value":
            return self.expressions[""].value(values)
        if self.way == "options":
            holding = tuple(label for label, e in self.expressions.items() if e.holds(values))
            if not holding:
                raise ValueError("no option's condition holds")
            return AnyOf(holding)
        scores = [expression.value(values) for expression in self.expressions.values()]
        if any(type(score) is tuple for score in scores):
            raise self.table.fault(self.way, "each option needs one number. Take an entry: x[1].")
        return (largest if self.way == "largest" else smallest)(self.labels, scores)


@dataclass(frozen=True)
class Step:
    id: str
    table: Table
    formula: Formula
    mistakes: dict[str, Formula]
    is_asked: bool

    @property
    def needs(self) -> Iterator[tuple[str, Formula]]:
        """A mistake may also use the right value of its own step."""
        yield from ((name, self.formula) for name in self.formula.names)
        for mistake in self.mistakes.values():
            yield from ((name, mistake) for name in mistake.names if name != self.id)


def read_steps(header: Table, givens: Collection[str]) -> dict[str, Step]:
    """The parts in the order of the file, each after the working steps that it needs."""
    parts = header.tables("parts", "[[parts]], with two brackets, above each part")
    if not parts:
        raise header.fault(
            "givens", 'there is no part. Add [[parts]] with an id and a value = "..."'
        )
    working = header.tables("steps", "[[steps]], with two brackets, above each step")
    tables: dict[str, Table] = {}
    for at, table in enumerate([*parts, *working]):
        table.allow((*_SHARED, *_ASKING) if at < len(parts) else (*_SHARED, "shown"))
        name = table.text("id", '"prediction"')
        table.check_name("id", name)
        if name in tables or name in givens:
            raise table.fault("id", f"the name '{name}' is already in use. Choose another.")
        tables[name] = table
    names = [*givens, *tables]
    taken: set[str] = set()
    steps = {
        name: Step(
            name, t, Formula.read(t, names), _mistakes(name, t, names, taken), at < len(parts)
        )
        for at, (name, t) in enumerate(tables.items())
    }
    ordered: dict[str, Step] = {}
    for step in steps.values():
        _put_in_order(step, steps, ordered, [])
    return ordered


def _mistakes(step: str, table: Table, names: list[str], taken: set[str]) -> dict[str, Formula]:
    mistakes = {}
    for number, mistake in enumerate(table.tables("mistakes", _MISTAKES), start=1):
        mistake.allow(("id", *WAYS, "feedback"))
        name = mistake.text("id", '"no-bias"') if "id" in mistake.data else f"{step}-{number}"
        name = name.strip("_").replace("_", "-")
        if name in taken or not (name.isascii() and name.replace("-", "").isalnum()):
            raise mistake.fault("id", "give this mistake an id of its own, such as no-bias")
        taken.add(name)
        mistakes[name] = Formula.read(mistake, names)
    return mistakes


def _put_in_order(
    step: Step, steps: dict[str, Step], ordered: dict[str, Step], waiting: list[str]
) -> None:
    waiting = [*waiting, step.id]
    for name, formula in step.needs:
        if name in waiting:
            circle = " needs ".join(f"'{each}'" for each in [*waiting[waiting.index(name) :], name])
            raise formula.table.fault(
                formula.way, f"{circle}. Work one of them out from the givens instead."
            )
        if name in steps and name not in ordered:
            _put_in_order(steps[name], steps, ordered, waiting)
            if steps[name].is_asked:
                raise formula.table.fault(
                    formula.way,
                    f"'{waiting[0]}' needs the later part '{name}'. Move that part above it.",
                )
    ordered[step.id] = step


def read_conditions(tables: list[Table], names: Collection[str]) -> list[Expression]:
    return [
        Expression.read(table, "require", names, text).as_condition()
        for table in tables
        for text in table.texts("require", '"x > 0"')
    ]
