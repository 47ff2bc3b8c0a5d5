"""How an author declares a family: a draw, and named steps with their mistakes.

Every declared function asks for what it needs by parameter name: `given`, or an earlier step.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from pencilml.generator.ask import Ask, with_index
from pencilml.generator.draws import Draws, Level
from pencilml.generator.errors import AuthorError, suggest

G = TypeVar("G")
F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True, eq=False)
class Calculation:
    """An author's function with the names that it asks for."""

    function: Callable[..., Any]
    needs: tuple[str, ...]
    optional: frozenset[str]
    """Parameters with a default, which stands in for a step that these givens do not have."""

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def place(self) -> str:
        code = self.function.__code__
        return f"{code.co_filename}, line {code.co_firstlineno}, '{self.name}'"


@dataclass(frozen=True, eq=False)
class Mistake:
    id: str
    step: str
    calculation: Calculation
    feedback: str | Callable[..., str]
    separately: bool = False
    position: int | None = None
    """The one repeat that it touches, once a graph has laid out a mistake made `separately`."""

    def feedback_for(self, given: Any) -> str:
        feedback = with_index(self.feedback, self.position)
        return feedback(given) if callable(feedback) else feedback


@dataclass(eq=False)
class Step:
    """One node of the graph. It is a part if it has an `ask`, and working otherwise."""

    _family: "Family[Any]"
    name: str
    calculation: Calculation
    ask: Ask | None
    marks: int
    each: Callable[[Any], int] | None
    shown: bool
    upstream: set[str] = field(default_factory=set)
    """The steps that the right value depends on, however indirectly."""

    def mistake(
        self, feedback: str | Callable[..., str], *, separately: bool = False
    ) -> Callable[[F], F]:
        """Declare a wrong way to do this step. It returns None where it cannot be made.

        It runs through all of a step's repeats and is charged once. One that is made
        `separately` is charged in each repeat, and its feedback may ask for `index`.
        """

        def declare(function: F) -> F:
            calculation = self._family._calculation(function, self)
            identifier = calculation.name.strip("_").replace("_", "-")
            if any(mistake.id == identifier for mistake in self._family.mistakes):
                raise AuthorError(f"{calculation.place}: two mistakes have this name")
            mistake = Mistake(identifier, self.name, calculation, feedback, separately)
            self._family.mistakes.append(mistake)
            return function

        return declare


class Family(Generic[G]):
    """A graph of steps over one class of givens.

    With `short_is_exact`, the vet does not round a number that four figures write in full. That
    suits a family whose working is in short decimals by every route that a student might take.
    """

    def __init__(self, givens: type[G], *, short_is_exact: bool = False) -> None:
        self.givens = givens
        self.short_is_exact = short_is_exact
        self.drawer: Callable[[Draws, Level], G] | None = None
        self.steps: dict[str, Step] = {}
        self.mistakes: list[Mistake] = []
        self.rules: list[tuple[str, Calculation]] = []
        self.figures: dict[str, Calculation] = {}

    def draw(self, function: Callable[[Draws, Level], G]) -> Callable[[Draws, Level], G]:
        """Declare how givens are drawn."""
        self.drawer = function
        return function

    def part(
        self, ask: Ask, *, marks: int = 2, each: Callable[[G], int] | None = None
    ) -> Callable[[Callable[..., Any]], Step]:
        """Declare a step that is asked.

        A step that returns None does not exist for those givens, and nor do the steps that
        need it. With `each` it is repeated as name_1, name_2, ...: it may then ask for `index`,
        and its name stands for the tuple of its values so far.
        """
        if not isinstance(ask, Ask):
            raise TypeError("a part needs a call with its brackets, such as ask.number()")
        return lambda function: self._add(function, ask, marks, each, shown=False)

    def step(
        self, *, each: Callable[[G], int] | None = None, shown: bool = False
    ) -> Callable[[Callable[..., Any]], Step]:
        """Declare a working step. The statement may print one that is `shown`."""
        return lambda function: self._add(function, None, 0, each, shown)

    def rule(self, description: str) -> Callable[[F], F]:
        """Declare a test that every draw must pass. It is not applied to a user's own givens."""

        def declare(function: F) -> F:
            self.rules.append((description, self._calculation(function)))
            return function

        return declare

    def figure(self, function: F) -> F:
        """Declare a figure. It gets floats, and returns a `Plot`, a `Diagram` or None."""
        self.figures[function.__name__] = self._calculation(function)
        return function

    def _add(
        self,
        function: Callable[..., Any],
        ask: Ask | None,
        marks: int,
        each: Callable[[G], int] | None,
        shown: bool,
    ) -> Step:
        step = Step(self, function.__name__, _inspect(function), ask, marks, each, shown)
        if step.name in (*self.steps, "given", "index"):
            raise AuthorError(f"{step.calculation.place}: this name is taken")
        for name in self._calculation(function, step).needs:
            if name in self.steps:
                step.upstream |= {name, *self.steps[name].upstream}
        if each and step.name in step.calculation.needs:
            step.upstream.add(step.name)
        if shown and not all(self.steps[name].shown for name in step.upstream - {step.name}):
            raise AuthorError(f"{step.calculation.place}: a shown step may use only shown steps")
        self.steps[step.name] = step
        return step

    def _calculation(self, function: Callable[..., Any], step: Step | None = None) -> Calculation:
        """The function, checked to ask only for what comes before its step."""
        calculation = _inspect(function)
        known = ["given", *self.steps]
        if step is not None and step.name in self.steps:
            known = known[: known.index(step.name)]
        if step is not None and step.each:
            known += ["index", step.name]
        for name in calculation.needs:
            if name not in known:
                raise AuthorError(
                    f"{calculation.place}: '{name}' is not an earlier step. {suggest(name, known)}"
                )
        return calculation


def _inspect(function: Callable[..., Any]) -> Calculation:
    parameters = inspect.signature(function).parameters
    optional = (name for name, each in parameters.items() if each.default is not each.empty)
    return Calculation(function, tuple(parameters), frozenset(optional))
