from pencilml.generator.figures import Panels, Plot
from support.figures import circles, labels, lines


def square(width):
    return Plot("secret", size=(width, 120)).rectangle((0, 0), (1, 1)).points([(0.5, 0.5)])


def test_each_panel_is_moved_whole_and_only_the_shared_description_is_kept():
    one = square(150).figure()
    figure = Panels("Three squares", {name: square(150) for name in "ABC"}).figure()
    assert "secret" not in repr(figure)
    assert [text.text for text in labels(figure) if text.text.isalpha()] == ["A", "B", "C"]
    assert len(lines(figure)) == 3 * len(lines(one))
    assert repr(figure).count("Z") == 3 * repr(one).count("Z") > 0
    a, b, c = figure.circles
    assert (a.y, a.x) == (b.y, c.x)
    last = len(lines(one))
    shift = figure.paths[len(one.paths)].lines()[0][0] - figure.paths[0].lines()[0][0]
    assert shift == b.x - a.x >= 10 * one.width
    assert max(lines(figure)[2 * last].coordinates[1::2]) < figure.height


def test_wide_panels_are_stacked():
    a, b = circles(Panels("Two squares", {name: square(300) for name in "AB"}).figure())
    assert (a.x, a.y < b.y) == (b.x, True)
