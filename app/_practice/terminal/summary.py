"""The student's progress, as `pencilml progress` prints it."""

from pencilml._practice.choosing import topic_title
from pencilml._practice.terminal.console import Console
from pencilml._practice.views import Advice, Progress, SessionView, TopicProgress
from pencilml._practice.wording import counted, marks, work_done

_BAR = 10
_MOST_MISTAKES = 5
_MOST_MOCKS = 3
_DAYS = 7
_COLOURS = {"new": None, "weak": "red", "learning": "yellow", "strong": "green"}
_FLAGS = {"diagnostic": ["--diagnostic"], "retry": ["--retry"], "mock": ["--mock"]}


def everything(console: Console, progress: Progress) -> None:
    console.say(work_done(progress) if progress.days else "You have not practised yet.")
    _mastery(console, progress)
    if len(progress.days) > 1:
        console.heading("Recent days")
        for day in progress.days[-_DAYS:]:
            share = f"{_bar(day.accuracy)} {day.accuracy:4.0%} on average"
            console.line(f"{day.date:%a %d %b}  {share}, {counted(day.parts, 'part')} worked")
    if mistakes := [mistake for mistake in progress.mistakes if not mistake.mended]:
        console.heading("Mistakes to watch")
        for mistake in mistakes[:_MOST_MISTAKES]:
            times = "once" if mistake.times == 1 else f"{mistake.times} times"
            console.say(f"{mistake.title} ({times})", bold=True)
            console.markdown(mistake.feedback, "  ")
        if len(mistakes) > _MOST_MISTAKES:
            console.say(f"And {len(mistakes) - _MOST_MISTAKES} more.", dim=True)
    if progress.mocks:
        console.heading("Mock exams")
        for mock in progress.mocks[-_MOST_MOCKS:]:
            when = f"{mock.started.astimezone():%a %d %b}"
            console.say(f"{when}: {mock.title}, {marks(mock.score, mock.max)}")
    advice(console, progress)


def _mastery(console: Console, progress: Progress) -> None:
    console.heading("Mastery")
    room = max(len(topic.title) for topic in progress.topics)
    for topic in progress.topics:
        colour = _COLOURS[topic.standing]
        bar = console.styled(f"{_bar(topic.mastery)} {topic.mastery:4.0%}", fg=colour)
        console.line(f"{topic.title:{room}}  {bar}  {_standing(topic)}")


def diagnosis(console: Console, session: SessionView) -> None:
    console.heading(f"Diagnostic: {marks(session.score, session.max)}")
    for line in session.problems:
        sign, colour = ("✓", "green") if line.score == line.max else ("✗", "red")
        console.line(f"{console.styled(sign, fg=colour)} {topic_title(line.topic)}")


def advice(console: Console, progress: Progress) -> None:
    console.heading("What to do next")
    for step in progress.advice:
        console.say(step.text)
        console.line(console.styled(f"  {_command(step)}", bold=True))


def _standing(topic: TopicProgress) -> str:
    if topic.standing == "new":
        return "not tried"
    tried = sum(family.problems > 0 for family in topic.families)
    return f"{topic.standing:8}  {tried}/{len(topic.families)} families" + ", due" * topic.is_due


def _bar(share: float) -> str:
    return ("█" * round(share * _BAR)).ljust(_BAR, "░")


def _command(step: Advice) -> str:
    return " ".join(["pencilml practice", *_FLAGS.get(step.mode, ()), *step.targets])
