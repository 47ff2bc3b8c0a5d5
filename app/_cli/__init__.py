"""The `pencilml` command. Each subcommand is a module here, loaded when it is needed."""

import atexit
import gc
import io
import sys
from importlib import import_module
from typing import Any

import click

from pencilml import __version__
from pencilml.generator.errors import PencilMLError, suggest
from pencilml.render.errors import MarkupError, NoTypstError

_BY_USE = {
    "Looking at problems": "list show check",
    "For instructors: setting a quiz": "init build export",
    "For instructors: marking": "scan desk grade override void history",
    "For instructors: the class and the course": "assign drop rename totals send",
    "For instructors: online": "host links lti backup site",
    "For students": "practice progress serve",
    "For authors": "new vet",
}
COMMANDS = tuple(name for names in _BY_USE.values() for name in names.split())


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*COMMANDS]  # Here `list` becomes the subcommand's module once that is loaded.

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing:
                return None
            ctx.fail(f"there is no command '{cmd_name}'. {suggest(cmd_name, COMMANDS)}")
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for use, names in _BY_USE.items():
            commands = filter(None, (self.get_command(ctx, name) for name in names.split()))
            rows = [(f"{each.name:{width}}", each.get_short_help_str(200)) for each in commands]
            with formatter.section(use):
                formatter.write_dl(rows)

    def invoke(self, ctx: click.Context) -> Any:
        # Most of what the collector would search, again and again and at exit, is imported code.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
        # Windows gives a pipe its local code page, which has no mathematics.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="replace")
        try:
            return super().invoke(ctx)
        except (PencilMLError, MarkupError, NoTypstError) as error:
            raise click.ClickException(str(error)) from None
        except BrokenPipeError:
            raise  # Click ends quietly when the reader has gone, as `head` does.
        except OSError as error:
            what = f"cannot use {error.filename}" if error.filename else "cannot go on"
            raise click.ClickException(f"{what}: {error.strerror or error}") from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="pencilml", message="%(prog)s %(version)s")
def main() -> None:
    """Make machine-learning exam problems, and mark the answers.

    \b
    Examples:
      pencilml list
      pencilml show bayes-rule --seed 7 --solution
      pencilml check bayes-rule --seed 7 evidence=9/20 decision=w1
    """
