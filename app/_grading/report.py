"""The class report: one HTML file that needs no network and no script."""

from collections import Counter
from collections.abc import Callable, Sequence
from importlib.resources import files
from statistics import fmean, median, stdev

from jinja2 import Environment, StrictUndefined

from pencilml._grading.analysis import (
    FEWEST_TO_COMPARE,
    Common,
    Item,
    analyse,
    commonest_mistakes,
    marked_so_far,
    option_counts,
    pooled,
)
from pencilml._grading.model import Grade, ReviewItem, counted, marks_text
from pencilml._quiz import ProblemSpec
from pencilml.generator.figures import Plot
from pencilml.render import to_html
from pencilml.render.figure import to_svg

_BINS = 10
_MOST_MISTAKES = 10
_MOST_REVIEW_ITEMS = 100
_SIZE = (330, 200)


def class_report(
    title: str,
    grades: Sequence[Grade],
    review: Sequence[ReviewItem],
    problems: Sequence[ProblemSpec] = (),
) -> str:
    graded = [grade for grade in grades if not grade.is_missing]
    shares = [(grade.score or 0) / most for grade in graded if (most := marked_so_far(grade))]
    items, pools = analyse(graded), pooled(grades)

    def name(found: Item | Common) -> str:
        """In a pool, a label alone stands for a part of each family."""
        part = found.example
        return f"{found.labels} ({part.family})" if part.problem in pools else found.labels

    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(
        percent=lambda share: "–" if share is None else f"{share:.0%}",
        signed=lambda r: "–" if r is None else f"{round(r, 2) + 0.0:.2f}".replace("-", "−"),
        marks=marks_text,
        counted=counted,
        name=name,
        prose=lambda markdown: to_html(markdown, {}),
    )
    folder = files(__package__)
    return environment.from_string(folder.joinpath("report.html.j2").read_text("utf-8")).render(
        style=folder.joinpath("report.css").read_text("utf-8"),
        title=title,
        graded=len(graded),
        enrolled=len(grades),
        summary=_summary(shares),
        distribution=shares and _distribution(shares),
        scatter=_scatter(items, name),
        items=items,
        pending=Counter(label for grade in graded for label in grade.pending),
        is_marked_by_hand=any(spec.written for spec in problems)
        or any(part.is_unread for grade in graded for part in grade.parts),
        options=option_counts(problems, graded),
        fewest=FEWEST_TO_COMPARE,
        mistakes=commonest_mistakes(graded)[:_MOST_MISTAKES],
        review=review[:_MOST_REVIEW_ITEMS],
        kinds=Counter(item.kind for item in review),
        to_review=len(review),
    )


def _summary(shares: Sequence[float]) -> dict[str, float | None]:
    if not shares:
        return {}
    return {
        "Mean": fmean(shares),
        "Median": median(shares),
        "Standard deviation": stdev(shares) if len(shares) > 1 else None,
        "Lowest": min(shares),
        "Highest": max(shares),
    }


def histogram(shares: Sequence[float]) -> list[int]:
    """Students in each tenth of the scale. A tenth holds its lower edge, and the last holds 1."""
    bins = Counter(min(int(round(share * _BINS, 6)), _BINS - 1) for share in shares)
    return [bins[index] for index in range(_BINS)]


def _distribution(shares: Sequence[float]) -> str:
    counts = histogram(shares)
    alt = f"Students in each tenth of the marks, from the lowest: {', '.join(map(str, counts))}"
    plot = Plot(alt, x_label="Score (%)", y_label="Students", x_range=(0, 100), size=_SIZE)
    plot.histogram(range(0, 101, 100 // _BINS), counts)
    return to_svg(plot.vertical(100 * median(shares), label="median", style="dashed").figure())


def _scatter(items: Sequence[Item], name: Callable[[Item], str]) -> str:
    placed = [
        (item, (100 * item.difficulty, item.discrimination))
        for item in items
        if item.difficulty is not None and item.discrimination is not None
    ]
    if not placed:
        return ""
    plot = Plot(
        "Each part's discrimination against its mean score. The table of parts has the numbers.",
        x_label="Mean score (%)",
        y_label="Discrimination",
        size=_SIZE,
    )
    plot.horizontal(0, style="faint")
    plot.points([at for _, at in placed], names=[name(item) for item, _ in placed])
    if alarmed := [at for item, at in placed if item.alarm]:
        plot.points(alarmed, marker="ring")
    return to_svg(plot.figure())
