"""Marginals, a conditional, independence and total probability, from a joint table."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from pencilml.generator import Draws, Family, Level, Matrix, Real, Vector, ask, fields
from pencilml.generator.stories import read_stories
from pencilml.solvers import bayes, joint, linalg
from pencilml.templates._steps import declare_story

MOST_VALUES = 12
VERDICTS = (
    ask.Option("yes", "yes", ("independent", "they are independent")),
    ask.Option("no", "no", ("dependent", "not independent", "they are not independent")),
)
STORIES = read_stories(__file__)


_table = fields.joint(fields.rows(fields.list_of(fields.number(0), 2, MOST_VALUES), 2, MOST_VALUES))


@dataclass(frozen=True)
class Givens:
    table: Annotated[
        Matrix,
        _table,
        "Joint probabilities or counts: a row per value of X, a column per value of Y.",
    ]
    row: Annotated[int, fields.whole(), "The row whose conditional probability is asked."]
    column: Annotated[int, fields.whole(), "The column that it is conditioned on."]
    new_marginals: Annotated[
        Vector | None,
        fields.distribution(2, MOST_VALUES),
        "The distribution of Y in a second population, where P(X | Y) is the same.",
    ] = None
    inferred: Annotated[
        int | None, fields.whole(), "A column whose probability there is asked, given the row."
    ] = None
    story: Annotated[str | None, fields.one_of(STORIES), "The setting of the text."] = None

    def check(self) -> None:
        rows, columns = len(self.table), len(self.table[0])
        counts = all(cell % 1 == 0 for cells in self.table for cell in cells)
        message = "must hold whole counts, or probabilities that sum to 1"
        fields.require(self.total == 1 or (counts and self.total > 0), "table", message)
        fields.require(self.row <= rows, "row", f"must be from 1 to {rows}")
        for name, position in (("column", self.column), ("inferred", self.inferred or 1)):
            fields.require(position <= columns, name, f"must be from 1 to {columns}")
        occurs = [any(cells) for cells in linalg.transpose(self.table)]
        message = "has probability 0, so nothing can be conditioned on it"
        fields.require(occurs[self.column - 1], "column", message)
        if self.new_marginals:
            fits = len(self.new_marginals) == columns and all(occurs)
            message = f"needs {columns} entries, and a table with no column of zeros"
            fields.require(fits, "new_marginals", message)
        if self.inferred:
            weights = self.new_marginals or (0,) * columns
            possible = linalg.dot(weights, self.table[self.row - 1]) > 0
            fields.require(
                possible, "inferred", "needs new_marginals under which the row can occur"
            )
        fits = not self.story or max(rows, columns) <= 3
        fields.require(fits, "story", "has names for only 3 rows and 3 columns. Leave it out.")

    @property
    def total(self) -> Real:
        return sum(map(sum, self.table))


def row_names(given: Givens) -> list[tuple[str]]:
    names = STORIES[given.story].rows if given.story else ()
    return [(name,) for name in names[: len(given.table)]]


def column_names(given: Givens) -> list[tuple[str]]:
    names = STORIES[given.story].columns if given.story else ()
    return [(name,) for name in names[: len(given.table[0])]]


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    rows, columns = {"easy": (2, 2), "standard": (2, 3), "hard": (3, 3)}[level]
    total = {"easy": 1, "standard": rng.choice((1, 200)), "hard": rng.choice((200, 300, 400))}
    down, across = rng.distribution(rows), rng.distribution(columns)
    table = [list(linalg.scale(share, across)) for share in down]
    # Independence makes the second population's parts copies of earlier answers.
    if rng.chance(0.65 if level == "hard" else 0.5):
        _make_dependent(rng, table)
    return Givens(
        table=tuple(linalg.scale(total[level], cells) for cells in table),
        row=rng.integer(1, rows),
        column=rng.integer(1, columns),
        new_marginals=None if level == "easy" else rng.distribution(columns, 20),
        inferred=rng.integer(1, columns) if level == "hard" else None,
        story=rng.choice(STORIES),
    )


def _make_dependent(rng: Draws, table: list[list[Real]]) -> None:
    """Moves probability round four cells. The marginals stay, so the table looks no different."""
    (top, bottom), (left, right) = (rng.sample(range(len(axis)), 2) for axis in (table, table[0]))
    room = round(100 * min(table[top][right], table[bottom][left])) - 1
    shift = Fraction(rng.integer(1, max(1, room)), 100)
    for row, gains, loses in ((top, left, right), (bottom, right, left)):
        table[row][gains] += shift
        table[row][loses] -= shift


declare_story(family, STORIES)


@family.part(ask.distribution(entries=row_names))
def row_marginals(given: Givens) -> Vector:
    return joint.row_marginals(given.table)


@row_marginals.mistake("These are counts. Divide each by the grand total to get a probability.")
def counts_not_divided(given: Givens) -> Vector:
    return tuple(map(sum, given.table))


@row_marginals.mistake("You added down the columns, which gives the distribution of Y.")
def wrong_axis(given: Givens) -> Vector | None:
    return joint.column_marginals(given.table) if len(given.table) == len(given.table[0]) else None


@family.part(ask.distribution(entries=column_names))
def column_marginals(given: Givens) -> Vector:
    return joint.column_marginals(given.table)


@column_marginals.mistake("You averaged each column. A marginal probability is the sum.")
def columns_averaged(given: Givens) -> Vector:
    return tuple(share / len(given.table) for share in joint.column_marginals(given.table))


@family.step()
def cell(given: Givens) -> Real:
    return given.table[given.row - 1][given.column - 1] / given.total


@family.part(ask.probability())
def conditional(given: Givens, cell: Real, column_marginals: Vector) -> Real:
    return cell / column_marginals[given.column - 1]


@conditional.mistake("That is the joint probability. Divide it by that of the condition.")
def joint_for_conditional(cell: Real) -> Real:
    return cell


@conditional.mistake("You conditioned on the row. Divide by the probability of the given column.")
def condition_reversed(given: Givens, cell: Real, row_marginals: Vector) -> Real:
    return cell / row_marginals[given.row - 1]


@family.step()
def dependent_cells(given: Givens) -> tuple[tuple[int, int], ...]:
    # From the givens: a student's rounded marginals would make any table look dependent.
    return joint.dependent_cells(given.table)


@family.part(ask.choice(VERDICTS), marks=1)
def independent(dependent_cells: tuple[tuple[int, int], ...]) -> str:
    return "no" if dependent_cells else "yes"


@independent.mistake("Some cells equal the product of their marginals, but every cell must.")
def some_cells_only(given: Givens, dependent_cells: tuple[tuple[int, int], ...]) -> str:
    return "yes" if len(dependent_cells) < len(given.table) * len(given.table[0]) else "no"


@family.step()
def conditionals(given: Givens, conditional: Real) -> Vector | None:
    """P(the row | each column), with the one that was asked carried over."""
    if not given.new_marginals:
        return None
    return tuple(
        conditional if j == given.column - 1 else joint.given_column(given.table, j)[given.row - 1]
        for j in range(len(given.new_marginals))
    )


@family.part(ask.probability(), marks=3)
def total_probability(given: Givens, conditionals: Vector) -> Real | None:
    return bayes.evidence(given.new_marginals, conditionals) if given.new_marginals else None


@total_probability.mistake("You weighted joint probabilities. Weight the conditionals P(X | Y).")
def joints_weighted(given: Givens) -> Real | None:
    cells = given.table[given.row - 1]
    return linalg.dot(given.new_marginals, cells) / given.total if given.new_marginals else None


# Under independence the posterior is rightly one of the given priors.
@family.part(ask.probability(computed=False))
def posterior(given: Givens, conditionals: Vector, total_probability: Real) -> Real | None:
    if not (given.inferred and given.new_marginals):
        return None
    index = given.inferred - 1
    return conditionals[index] * given.new_marginals[index] / total_probability


@posterior.mistake("That holds in the first population. Use the new probabilities of Y as priors.")
def old_population(given: Givens) -> Real | None:
    return (
        linalg.normalise(given.table[given.row - 1])[given.inferred - 1] if given.inferred else None
    )


@family.rule("no cell is empty")
def filled(given: Givens) -> bool:
    return min(map(min, given.table)) > 0
