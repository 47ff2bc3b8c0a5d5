import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from pencilml.solvers import boundaries

RNG = np.random.default_rng(3)
FIRST, SECOND = RNG.uniform(2, 5, (7, 2)), RNG.uniform(0, 10, (12, 2))
GROUPS = [list(map(tuple, group.tolist())) for group in (FIRST, SECOND)]
X, Y = np.r_[FIRST, SECOND], [1] * 7 + [0] * 12
PROBES = RNG.uniform(0, 10, (300, 2))


def crossings(segments, start, end):
    def turn(a, b, c):
        return (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0])

    return sum(
        turn(start, end, a) != turn(start, end, b) and turn(a, b, start) != turn(a, b, end)
        for a, b in segments
    )


@pytest.mark.parametrize(
    ("model", "segments"),
    [
        (KNeighborsClassifier(1), boundaries.nearest_neighbour(*GROUPS)),
        (DecisionTreeClassifier(max_depth=2, random_state=0), boundaries.tree(*GROUPS, 2)),
    ],
)
def test_the_class_changes_just_where_a_segment_is_crossed(model, segments):
    predicted = model.fit(X, Y).predict(PROBES)
    assert 0 < predicted.mean() < 1
    crossed = [crossings(segments, PROBES[0], probe) % 2 for probe in PROBES]
    assert crossed == list(predicted ^ predicted[0])


def test_the_line_is_that_of_scikit_learn():
    fit = LinearDiscriminantAnalysis(solver="lsqr").fit(X, Y)
    normal, offset = boundaries.linear(*GROUPS)
    assert [*normal, offset] == pytest.approx([*fit.coef_[0], *fit.intercept_])


def test_the_ellipse_holds_the_points_where_the_first_class_is_likelier():
    one, other = (
        len(group) * multivariate_normal(group.mean(0), np.cov(group.T, bias=True)).pdf(PROBES)
        for group in (FIRST, SECOND)
    )
    centre, shape = boundaries.quadratic(*GROUPS)
    away = PROBES - centre
    assert list((away @ np.linalg.inv(shape) * away).sum(1) < 1) == list(one > other)
    assert boundaries.quadratic(*GROUPS[::-1]) is None
