"""Run `pencilml` in this process."""

import re
import shlex

from click.testing import CliRunner

from pencilml._cli import main


def run(command, *arguments, status=0, stdin=None):
    """`run("show pca --given", path)`. A traceback, or another exit status, fails the test."""
    words = [*shlex.split(command), *map(str, arguments)]
    result = CliRunner().invoke(main, words, stdin, catch_exceptions=False, prog_name="pencilml")
    assert result.exit_code == status, result.output
    return result


def examples_in_help(command):
    """The arguments of each example that the command's --help shows."""
    return re.findall(r"(?m)^ +pencilml (.+)", run(f"{command} --help").stdout)
