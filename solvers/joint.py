"""Two discrete variables. `table[i][j]` is P(X = i, Y = j), or a count in proportion to it.

>>> row_marginals([[1, 2], [3, 6]]), dependent_cells([[1, 2], [3, 6]])
((Fraction(1, 4), Fraction(3, 4)), ())
"""

from pencilml.solvers.exact import Rows, Vector, is_close
from pencilml.solvers.linalg import column, normalise, transpose


def row_marginals(table: Rows) -> Vector:
    """P(X = i) = Σ_j P(X = i, Y = j)."""
    return normalise([sum(row) for row in table])


def column_marginals(table: Rows) -> Vector:
    """P(Y = j) = Σ_i P(X = i, Y = j)."""
    return row_marginals(transpose(table))


def given_column(table: Rows, index: int) -> Vector:
    """P(X = i | Y = j) = P(X = i, Y = j) / P(Y = j), for each i."""
    return normalise(column(table, index))


def dependent_cells(table: Rows) -> tuple[tuple[int, int], ...]:
    """The (i, j) at which P(X = i, Y = j) ≠ P(X = i) P(Y = j)."""
    total, column_sums = sum(map(sum, table)), [sum(cells) for cells in transpose(table)]
    return tuple(
        (i, j)
        for i, row in enumerate(table)
        for j, cell in enumerate(row)
        if not is_close(cell * total, sum(row) * column_sums[j])
    )
