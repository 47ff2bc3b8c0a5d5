"""The mean loss of several models on training and test data, and which of them overfits."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, NamedTuple

from pencilml.generator import (
    AnyOf,
    Draws,
    Family,
    Level,
    Matrix,
    Vector,
    ask,
    fields,
    largest,
    notation,
    smallest,
)
from pencilml.solvers import exact, linalg, loss
from pencilml.templates import _units as units

if TYPE_CHECKING:
    from pencilml.generator.figures import Plot

LOSSES = {"zero-one": loss.zero_one, "squared": loss.squared}
MODELS = "ABCDE"
MOST_EXAMPLES = 50


class Story(NamedTuple):
    loss: str
    setting: str
    unit: units.Unit = ()


STORIES = {
    "spam": Story("zero-one", "A mail filter labels each message as spam (1) or not (0)."),
    "parts": Story("zero-one", "A camera labels each casting as cracked (1) or whole (0)."),
    "fish": Story("zero-one", "A sorter labels each fish as salmon (1) or sea bass (0)."),
    "delays": Story(
        "squared", "A railway predicts how many minutes late each train will be.", units.MINUTES
    ),
    "frost": Story(
        "squared", "A grower predicts each night's lowest temperature, in degrees.", units.DEGREES
    ),
    "prices": Story(
        "squared", "A trader predicts each day's change in a price, in pence.", units.PENCE
    ),
}
SQUARED = units.of_story(STORIES, 2)

_values = fields.list_of(fields.number(), 1, MOST_EXAMPLES)
_by_model = fields.rows(_values, 2, len(MODELS))


@dataclass(frozen=True, kw_only=True)
class Givens:
    loss: Annotated[str, fields.one_of(LOSSES), 'Either "zero-one" or "squared".']
    train: Annotated[Vector, _values, "The true value of each training example."]
    test: Annotated[Vector, _values, "The true value of each test example."]
    train_predictions: Annotated[
        Matrix | None, _by_model, "A row per model, holding what it predicts in training."
    ] = None
    test_predictions: Annotated[
        Matrix | None, _by_model, "A row per model, holding what it predicts in the test."
    ] = None
    polynomials: Annotated[
        Matrix | None,
        fields.list_of(fields.list_of(fields.number(), 1, 6), 2, len(MODELS), "row"),
        "Instead of predictions: each model's coefficients of 1, x, x², and so on.",
    ] = None
    train_inputs: Annotated[Vector | None, _values, "With polynomials: each training x."] = None
    test_inputs: Annotated[Vector | None, _values, "With polynomials: each test x."] = None
    story: Annotated[str | None, fields.one_of(STORIES), "The setting of the text."] = None

    def check(self) -> None:
        used, unused = ("inputs", "predictions") if self.polynomials else ("predictions", "inputs")
        case = "with 'polynomials'" if self.polynomials else "without 'polynomials'"
        for data, targets in (("train", self.train), ("test", self.test)):
            name, other = f"{data}_{used}", f"{data}_{unused}"
            value = getattr(self, name)
            fields.require(value is not None, name, f"is needed {case}")
            fields.require(getattr(self, other) is None, other, f"cannot be used {case}")
            fits = len(value if self.polynomials else value[0]) == len(targets)
            fields.require(fits, name, f"needs {len(targets)} values, one per entry of '{data}'")
        same = len(self.predictions("test")) == len(self.predictions("train"))
        fields.require(same, "test_predictions", "needs as many rows as 'train_predictions'")
        regression = not self.polynomials or self.loss == "squared"
        fields.require(regression, "loss", "must be \"squared\" with 'polynomials'")
        if self.story:
            suits = STORIES[self.story].loss == self.loss
            suits &= self.loss == "squared" or {*self.train, *self.test} <= {0, 1}
            fields.require(suits, "story", "does not suit this loss or these labels. Leave it out.")

    @property
    def opening(self) -> str:
        return STORIES[self.story].setting if self.story else ""

    @property
    def names(self) -> str:
        return MODELS[: len(self.polynomials or self.train_predictions or ())]

    def models(self) -> tuple[ask.Option, ...]:
        return tuple(ask.Option(name, f"Model {name}", (f"model {name}",)) for name in self.names)

    def model_names(self) -> tuple[tuple[str, ...], ...]:
        return tuple((name, f"model {name}") for name in self.names)

    def predictions(self, data: str) -> Matrix:
        """A row per model, for the "train" or the "test" data."""
        if self.polynomials is None:
            listed: Matrix = getattr(self, f"{data}_predictions")
            return listed
        inputs = getattr(self, f"{data}_inputs")
        return tuple(
            tuple(sum(c * x**power for power, c in enumerate(coefficients)) for x in inputs)
            for coefficients in self.polynomials
        )

    def penalties(self, data: str) -> Matrix:
        """A row per model, holding its loss on each example."""
        return tuple(LOSSES[self.loss](getattr(self, data), row) for row in self.predictions(data))

    def data_table(self, data: str, predicted: bool) -> str:
        """A row per example, with its x if there is one."""
        columns = {"$x$": getattr(self, f"{data}_inputs"), "True $y$": getattr(self, data)}
        if predicted:
            for name, row in zip(self.names, self.predictions(data), strict=True):
                columns[f"{name} predicts"] = row
        kept = {heading: column for heading, column in columns.items() if column}
        rows = enumerate(zip(*kept.values(), strict=True), start=1)
        first = "Training example" if data == "train" else "Test example"
        return notation.table([first, *kept], ([str(number), *row] for number, row in rows))


class Losses(NamedTuple):
    train: Vector
    test: Vector


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    kind = "zero-one" if level == "easy" or (level == "standard" and rng.chance()) else "squared"
    story = rng.choice(name for name, each in STORIES.items() if each.loss == kind)
    if level == "hard":
        return _draw_polynomials(rng, story)
    # How many predictions are wrong in training and in the test: overfitted, sound, underfitted.
    if kind == "zero-one":
        sizes = (rng.choice((6, 8)), 5)
        wrong = [
            (rng.integer(0, 1), rng.integer(3, 4)),
            (2, rng.integer(1, 2)),
            (rng.integer(3, 4), 3),
        ]
        train, test = (rng.shuffled(Fraction(k % 2) for k in range(size)) for size in sizes)
    else:
        wrong = [(rng.integer(0, 1), 3), (2, 2), (4, 3)]
        train, test = rng.numbers(4, 3, 9), rng.numbers(3, 3, 9)

    def predict(targets: Vector, errors: int, most: int) -> Vector:
        missed = rng.sample(range(len(targets)), errors)
        row = list(targets)
        for k in missed:
            slip = rng.choice((-1, 1)) * rng.integer(most - 1, most)
            row[k] = 1 - row[k] if kind == "zero-one" else row[k] + slip
        return tuple(row)

    models = rng.shuffled(
        (predict(train, in_training, 2 + (role == 2)), predict(test, in_test, 3 - (role == 1)))
        for role, (in_training, in_test) in enumerate(wrong[: 2 if level == "easy" else 3])
    )
    return Givens(
        loss=kind,
        train=train,
        test=test,
        train_predictions=tuple(fitted for fitted, _ in models),
        test_predictions=tuple(tested for _, tested in models),
        story=story,
    )


def _draw_polynomials(rng: Draws, story: str) -> Givens:
    """The least-squares constant, line and parabola through three points near a line."""
    height, slope = rng.number(2, 8), Fraction(rng.choice((-2, -1, 1, 2)))
    bend = Fraction(rng.choice((-2, -1, 1, 2)))
    inputs = tuple(map(Fraction, (-1, 0, 1)))
    unseen = tuple(map(Fraction, rng.choice(((-2, 0, 2), (-2, 1, 2), (-2, -1, 2)))))
    parabola = (height - 2 * bend, slope, 3 * bend)
    return Givens(
        loss="squared",
        train=tuple(height + slope * x + bend * (3 * x * x - 2) for x in inputs),
        test=tuple(height + slope * x + rng.integer(-2, 2) for x in unseen),
        polynomials=rng.shuffled([(height,), (height, slope), parabola]),
        train_inputs=inputs,
        test_inputs=unseen,
        story=story,
    )


def _summarised(given: Givens, summary: Callable[[Vector], exact.Real]) -> Losses:
    return Losses(*(tuple(map(summary, given.penalties(data))) for data in Losses._fields))


@family.step()
def losses(given: Givens) -> Losses:
    return _summarised(given, linalg.mean)


@losses.mistake("These are totals. Divide each by the number of examples.")
def not_averaged(given: Givens) -> Losses:
    return _summarised(given, sum)


@losses.mistake("These are accuracies. The 0/1 loss counts the predictions that are wrong.")
def accuracy(given: Givens) -> Losses | None:
    if given.loss != "zero-one":
        return None
    return _summarised(given, lambda row: 1 - linalg.mean(row))


@losses.mistake("You averaged the sizes of the errors. Square each error first.")
def not_squared(given: Givens) -> Losses:
    return _summarised(given, lambda row: linalg.mean(list(map(exact.sqrt, row))))


@losses.mistake("You took the square root of the mean. The mean squared loss has no root.")
def root_taken(given: Givens) -> Losses | None:
    if given.loss != "squared":
        return None
    return _summarised(given, lambda row: exact.sqrt(linalg.mean(row)))


@family.part(ask.vector(low=0, entries=Givens.model_names, unit=SQUARED), marks=3)
def train_losses(losses: Losses) -> Vector:
    return losses.train


@family.part(ask.vector(low=0, entries=Givens.model_names, unit=SQUARED), marks=3)
def test_losses(losses: Losses) -> Vector:
    return losses.test


@test_losses.mistake(
    "You divided by the number of training examples. Use the size of the test set."
)
def training_size_used(given: Givens, losses: Losses) -> Vector:
    return linalg.scale(exact.divide(len(given.test), len(given.train)), losses.test)


@family.part(ask.choice(Givens.models), marks=1)
def best(given: Givens, test_losses: Vector) -> AnyOf[str]:
    return smallest(given.names, test_losses)


@best.mistake("That model is best on the training data. Only the test data are new to it.")
def chosen_by_training(given: Givens, train_losses: Vector) -> AnyOf[str]:
    return smallest(given.names, train_losses)


@family.part(ask.choice(Givens.models), marks=1)
def overfits(given: Givens, train_losses: Vector, test_losses: Vector) -> AnyOf[str]:
    return largest(given.names, linalg.subtract(test_losses, train_losses))


@overfits.mistake("That model is worst on the training data, which is a sign of underfitting.")
def underfits(given: Givens, train_losses: Vector) -> AnyOf[str]:
    return largest(given.names, train_losses)


@family.rule("the model that overfits is best in training, and another is best in the test")
def teaches_overfitting(given: Givens, train_losses: Vector, best: str, overfits: str) -> bool:
    return best != overfits and smallest(given.names, train_losses).options == (overfits,)


@family.figure
def comparison(given: Givens, train_losses: Vector, test_losses: Vector) -> "Plot":
    from pencilml.generator.figures import Plot

    alt = "Bar chart of each model's mean loss on the training data and on the test data."
    plot = Plot(alt, x_label="model", y_label="mean loss")
    plot.bars(given.names, train_losses, label="training")
    return plot.bars(given.names, test_losses, label="test")
