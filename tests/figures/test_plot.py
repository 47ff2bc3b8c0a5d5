import math
from fractions import Fraction
from itertools import combinations, pairwise

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from pencilml.generator.figures import Plot
from pencilml.generator.figures._axes import ticks
from support.figures import circles, labels, lines


def texts(figure):
    return [text.text for text in labels(figure)]


def read_off(plot, keep=lambda path: path.width == 2):
    """The bold paths in the data's units, read from the printed ticks as a person would."""
    figure = plot.figure()
    marks = {"middle": [], "end": []}
    for text in labels(figure):
        place = text.x if text.anchor == "middle" else text.y - 0.3 * text.size
        marks[text.anchor].append((place, float(text.text.replace("−", "-"))))
    to_x, to_y = (np.poly1d(np.polyfit(*zip(*marks[a], strict=True), 1)) for a in marks)
    paths = filter(keep, lines(figure))
    return [np.array([to_x(p.coordinates[::2]), to_y(p.coordinates[1::2])]).T for p in paths]


def test_a_curve_follows_its_function():
    (run,) = read_off(Plot("", x_range=(-3, 7)).curve(math.sin, style="bold"))
    midpoints = (run[1:] + run[:-1]) / 2
    assert midpoints[:, 1] == pytest.approx(np.sin(midpoints[:, 0]), abs=0.015)
    assert run[[0, -1], 0] == pytest.approx([-3, 7], abs=0.01)


@pytest.mark.parametrize("pole", [0, 0.1, 1 / 3, 0.7])
def test_a_pole_breaks_the_curve_and_does_not_flatten_it(pole):
    left, right = read_off(Plot("", x_range=(-2, 2)).curve(lambda x: 1 / (x - pole), style="bold"))
    assert left[:, 0].max() < pole < right[:, 0].min()
    assert right[:, 1].max() < 20


@pytest.mark.parametrize("root", [math.sqrt, lambda x: x**0.5, sympy.sqrt])
def test_a_curve_stops_at_the_edge_of_its_domain(root):
    (run,) = read_off(Plot("", x_range=(-1.03, 4)).curve(root, style="bold"))
    assert run[0] == pytest.approx([0, 0], abs=0.02)


def test_a_step_is_joined_by_an_upright():
    (run,) = read_off(Plot("", x_range=(0, 1)).curve(lambda x: x > 0.337, style="bold"))
    (jump,) = [(a, b) for a, b in pairwise(run) if b[1] - a[1] > 0.9]
    assert [end[0] for end in jump] == pytest.approx([0.337, 0.337], abs=0.002)


def test_a_narrow_peak_is_found_at_a_marker_line():
    plot = Plot("", x_range=(0, 100)).vertical(41.3)
    (run,) = read_off(plot.curve(lambda x: 5 * math.exp(-100 * (x - 41.3) ** 2), style="bold"))
    assert run[:, 1].max() == pytest.approx(5, abs=0.02)


@pytest.mark.parametrize(
    ("line", "ends"),
    [
        ((1, 1, -5), [[1, 4], [4, 1]]),
        ((2, 0, -3), [[1.5, 0], [1.5, 4]]),
        ((0, 1, -1), [[0, 1], [4, 1]]),
    ],
)
def test_a_line_is_clipped_to_the_ranges(line, ends):
    (run,) = read_off(Plot("", x_range=(0, 4), y_range=(0, 4)).line(*line, style="bold"))
    assert run == pytest.approx(np.array(ends), abs=0.01)


def test_a_contour_has_one_path_for_each_branch():
    plot = Plot("", x_range=(-3, 3), y_range=(-2, 2))
    branches = read_off(plot.contour(lambda x, y: x * x - y * y - 1, style="bold"))
    assert len(branches) == 2
    x, y = np.vstack(branches).T
    assert x * x - y * y == pytest.approx(1, abs=0.03)


def test_an_ellipse_is_at_its_mahalanobis_distance():
    covariance = [[4, Fraction(-3, 2)], [Fraction(-3, 2), 1]]
    (run,) = read_off(Plot("").ellipse((1, 2), covariance, radius=2, style="bold"))
    offsets = run - (1, 2)
    squares = (offsets @ np.linalg.inv(np.array(covariance, float)) * offsets).sum(axis=1)
    assert squares == pytest.approx(4, abs=0.05)


@pytest.mark.parametrize("ranges", [{}, {"x_range": (-9, 9)}, {"y_range": (-2, 9)}])
def test_a_circle_is_round_in_an_equal_plot(ranges):
    figure = Plot("", equal=True, **ranges).circle((0, 0), 1, style="bold").figure()
    (path,) = [path for path in lines(figure) if path.width == 2]
    assert np.ptp(path.coordinates[::2]) == pytest.approx(np.ptp(path.coordinates[1::2]), abs=0.2)


def test_shading_covers_the_area_under_the_graph():
    plot = Plot("", x_range=(0, 3)).curve(math.exp).shade((1, math.inf), under=math.exp)
    (area,) = read_off(plot, lambda path: path.fill)
    x, y = area.T
    shoelace = abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
    assert shoelace == pytest.approx(math.exp(3) - math.e, rel=0.01)


def test_a_histogram_has_its_heights_and_counts_in_whole_numbers():
    plot = Plot("").histogram([10, 20, 30, 40], [2, 0, 1])
    corners = [bar.max(axis=0) for bar in read_off(plot, lambda path: path.fill)]
    assert np.array(corners) == pytest.approx(np.array([[20, 2], [40, 1]]), abs=0.03)
    assert not any("." in text for text in texts(plot.figure()))


def test_two_series_of_bars_stand_side_by_side():
    figure = Plot("").bars("AB", [1, 2]).bars("BA", [4, 3]).figure()
    bars = sorted(path.coordinates for path in lines(figure) if path.fill)
    heights = np.array([np.ptp(bar[1::2]) for bar in bars])
    assert heights / heights[0] == pytest.approx([1, 3, 2, 4], abs=0.02)


def test_a_number_line_has_no_y_axis_and_piles_up_equal_samples():
    figure = Plot("").rug([1, 2, 2, 2]).figure()
    assert not [text for text in labels(figure) if text.anchor == "end"]
    assert all(math.dist(a[:2], b[:2]) > 5 for a, b in combinations(circles(figure), 2))


def test_classes_differ_by_default_and_share_a_legend_entry_by_label():
    plot = Plot("").points([(0, 0)]).points([(1, 1)])
    figure = plot.shade((0, 0.2), label="R₁").shade((0.8, 1), label="R₁").figure()
    assert [circle.fill for circle in circles(figure)] == [1, 0]
    assert texts(figure).count("R₁") == 1
    assert len({path.fill for path in lines(figure) if path.fill}) == 1


def test_a_name_moves_off_a_line():
    plot = Plot("", equal=True).points([(0, 0)], names=["A"]).polyline([(0, 0), (1, 1)])
    figure = plot.figure()
    (dot,), (name,) = circles(figure), [t for t in labels(figure) if t.text == "A"]
    assert not (name.x > dot.x and name.y < dot.y)


@pytest.mark.parametrize(
    ("span", "expected"),
    [
        ((0, 1), "0 0.2 0.4 0.6 0.8 1"),
        ((-0.35, 0.05), "−0.3 −0.2 −0.1 0"),
        ((0, 3e-7), "0 1e−7 2e−7 3e−7"),
        ((1e6, 3e6), "1e6 1.5e6 2e6 2.5e6 3e6"),
        ((172.61, 172.64), "172.61 172.62 172.63 172.64"),
    ],
)
def test_ticks_are_round_numbers(span, expected):
    assert " ".join(text for _, text in ticks(span, 5)) == expected


NUMBERS = st.floats() | st.sampled_from([0, 1, 1e-300, 1e300, 1 + 1e-15, Fraction(10**400)])
PAIRS = st.tuples(NUMBERS, NUMBERS)


@given(
    PAIRS, PAIRS, st.lists(PAIRS, max_size=3), st.none() | PAIRS, st.none() | PAIRS, st.booleans()
)
def test_any_numbers_give_a_figure_that_fits_a_page(p, q, points, x_range, y_range, equal):
    plot = Plot("", x_range=x_range, y_range=y_range, equal=equal)
    plot.points(points, names="ABC"[: len(points)]).polyline(points).rug(p).text(q, "here")
    plot.curve(lambda x: p[0] / (x - q[0]), span=q).shade(p, under=math.exp).shade(q)
    plot.line(*p, q[0]).vertical(p[0], label="v").horizontal(p[1], label="h").arrow(p, q, label="a")
    plot.ellipse(p, [q, p]).rectangle(p, q).histogram(p, q[:1])
    assert_on_page(plot.figure())


@pytest.mark.parametrize("equal", [False, True])
@pytest.mark.parametrize(
    "add",
    [
        lambda plot: plot,
        lambda plot: plot.points([]).rug([]).bars([], []).polyline([]),
        lambda plot: plot.points([(3, 3)] * 200, names=["same"] * 200),
        lambda plot: plot.points([(1e-280, 1e280), (2e-280, -1e280)]),
        lambda plot: plot.curve(lambda x: math.sin(1e9 * x)).curve(lambda x: 1 / 0),
        lambda plot: plot.contour(lambda x, y: math.log(x - y)).contour(lambda x, y: 0),
        lambda plot: plot.bars([f"category {n}" for n in range(100)], range(100), label="w" * 500),
    ],
)
def test_degenerate_content_gives_a_figure(add, equal):
    assert_on_page(add(Plot("", equal=equal)).figure())


def assert_on_page(figure):
    assert 0 < figure.width <= 431
    assert 0 < figure.height <= 521
    assert lines(figure)
    places = [shape[:2] for shape in circles(figure) + labels(figure)]
    for flat in places + [line.coordinates for line in lines(figure)]:
        assert all(0 <= x <= figure.width for x in flat[::2])
        assert all(0 <= y <= figure.height for y in flat[1::2])


def test_categories_name_the_places_of_the_x_axis():
    figure = Plot("Dots", categories=["p", "q"]).points([(1, 2)], marker="dot").figure()
    places = {label.text: label.x for label in labels(figure)}
    assert places["p"] < places["q"] == pytest.approx(circles(figure)[0].x, abs=0.1)
