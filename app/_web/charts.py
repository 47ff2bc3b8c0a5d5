"""The plots on the progress page."""

from datetime import date, timedelta

from pencilml._practice.views import Progress
from pencilml.generator.figures import Plot
from pencilml.render.figure import Figure

_SIZE = (270, 165)
_WEEK = 7
_MOST_MOCKS = 8


def plots(progress: Progress, today: date) -> dict[str, Figure]:
    """By caption, those that have something to show."""
    drawn = {}
    if progress.days:
        drawn["Mastery of the whole course, %"] = _mastery(progress)
        drawn["Parts worked in the last week"] = _week(progress, today)
    if len(progress.mocks) > 1:
        drawn["Marks in your latest mock exams, %"] = _mocks(progress)
    return drawn


def _mastery(progress: Progress) -> Figure:
    eve = progress.days[0].date - timedelta(1)
    topics = [topic.id for topic in progress.topics]
    points = [
        ((day.date - eve).days, 100 * sum(day.mastery.get(t, 0) for t in topics) / len(topics))
        for day in progress.days
    ]
    days, latest = points[-1]
    alt = f"Mastery of the whole course reached {latest:.0f}% on day {days}"
    span = (0, max(days, _WEEK))
    plot = Plot(alt, x_label="day of practice", x_range=span, y_range=(0, 100), size=_SIZE)
    return plot.polyline([(0, 0), *points], style="bold").points(points[-1:]).figure()


def _week(progress: Progress, today: date) -> Figure:
    parts = {day.date: day.parts for day in progress.days}
    week = (today - timedelta(ago) for ago in reversed(range(_WEEK)))
    return _bars("Parts worked", {f"{day:%a}": parts.get(day, 0) for day in week})


def _mocks(progress: Progress) -> Figure:
    mocks = progress.mocks[-_MOST_MOCKS:]
    shares = {str(n): round(100 * m.score / (m.max or 1)) for n, m in enumerate(mocks, 1)}
    return _bars("Percent of the marks, by exam", shares, (0, 100))


def _bars(what: str, heights: dict[str, int], y_range: tuple[int, int] | None = None) -> Figure:
    alt = f"{what}: " + ", ".join(f"{name}: {height}" for name, height in heights.items())
    return Plot(alt, y_range=y_range, size=_SIZE).bars(heights, heights.values()).figure()
