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

COMMANDS = (
    "list",
    "show",
    "check",
    "init",
    "build",
    "export",
    "scan",
    "desk",
    "grade",
    "override",
    "void",
    "assign",
    "drop",
    "rename",
    "history",
    "totals",
    "send",
    "host",
    "links",
    "backup",
    "practice",
    "progress",
    "serve",
    "site",
    "new",
    "vet",
)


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
