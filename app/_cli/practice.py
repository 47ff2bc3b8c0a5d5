"""`pencilml practice`."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pencilml._catalogue import Catalogue
from pencilml._cli._shared import families_option, usage_errors
from pencilml.generator.draws import LEVELS

if TYPE_CHECKING:
    from pencilml._practice import Tutor
    from pencilml._practice.views import SessionView

history_option = click.option(
    "--history",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The practice history to use. Default: $PENCILML_HISTORY, or one in your data folder.",
)


@click.command("practice")
@click.argument("names", nargs=-1, metavar="[FAMILY or TOPIC]...")
@click.option("--diagnostic", is_flag=True, help="A part or two from each topic.")
@click.option("--retry", is_flag=True, help="Your past mistakes, on new numbers.")
@click.option("--mock", metavar="QUIZ", help="A timed exam: a quiz file, or an example's name.")
@click.option("--minutes", type=float, metavar="N", help="The mock exam's time, if not its own.")
@click.option(
    "--level", type=click.Choice(LEVELS, case_sensitive=False), help="Stay at this level."
)
@click.option("--seed", type=int, help="The same seed and answers repeat a session.")
@history_option
@families_option
def command(
    names: tuple[str, ...],
    diagnostic: bool,
    retry: bool,
    mock: str | None,
    minutes: float | None,
    level: str | None,
    seed: int | None,
    history: Path | None,
    catalogue: Catalogue,
) -> None:
    """Be tutored on fresh problems, part by part.

    Without a name, it picks up where you stopped, and then chooses your weak and due topics.
    At the prompt type an answer, or hint, solution, skip, quit or help.

    \b
    Examples:
      pencilml practice
      pencilml practice bayes-rule hmm
      pencilml practice --diagnostic
      pencilml practice --mock midterm
    """
    from pencilml._api import check_seed
    from pencilml._practice import Tutor
    from pencilml._practice.choosing import targets_for

    if diagnostic + retry + (mock is not None) + (level is not None) > 1:
        raise click.UsageError("use only one of --diagnostic, --retry, --mock and --level")
    if mock is not None and names:
        raise click.UsageError("a mock exam takes its problems from its quiz, so name no others")
    if mock is None and minutes is not None:
        raise click.UsageError("--minutes is the time for a mock exam, so it needs --mock QUIZ")
    check_seed(seed or 0)
    with usage_errors():
        targets = targets_for(catalogue, names)
    tutor = Tutor(history, catalogue=catalogue)
    if mock is not None:
        is_file = Path(mock).is_file() or Path(mock).stem != mock
        running = [session.id for session in tutor.unfinished()]
        exam = tutor.start_mock(Path(mock) if is_file else mock, minutes=minutes, seed=seed)
        if exam.id in running:
            click.echo("This exam is still running, and keeps its problems and its time.")
        _sit(tutor, exam)
        return
    mode = "diagnostic" if diagnostic else "retry" if retry else "chosen" if names else None
    unfinished = tutor.unfinished() if seed is None and level is None else []
    session = next(
        (s for s in unfinished if not mode or (s.mode, s.targets) == (mode, targets)), None
    )
    if session and session.mode == "mock":
        _sit(tutor, session)
    elif session:
        click.echo("Picking up where you stopped.")
        _learn(tutor, session, then_adapt=mode is None and session.mode == "chosen")
    elif diagnostic or retry:
        start = tutor.start_diagnostic if diagnostic else tutor.start_retry
        _learn(tutor, start(names, seed=seed))
    else:
        _learn(tutor, tutor.start(names, level=level, seed=seed))


def _learn(tutor: "Tutor", session: "SessionView", *, then_adapt: bool = False) -> None:
    from pencilml._practice.terminal import summary
    from pencilml._practice.terminal.console import Console
    from pencilml._practice.terminal.lesson import Lesson

    lesson = Lesson(tutor, Console())
    with suppress(EOFError, KeyboardInterrupt):
        lesson.run(session, one_problem=then_adapt)
        if then_adapt:
            lesson.run(tutor.start())
        if session.mode == "diagnostic":
            summary.diagnosis(lesson.console, tutor.session(session.id))
        summary.advice(lesson.console, tutor.progress())
    lesson.sum_up()


def _sit(tutor: "Tutor", session: "SessionView") -> None:
    from pencilml._practice.terminal.console import Console
    from pencilml._practice.terminal.exam import Exam

    exam = Exam(tutor, Console(), session)
    try:
        exam.run()
    except (EOFError, KeyboardInterrupt):
        exam.sum_up()
