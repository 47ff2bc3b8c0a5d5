"""`pencilml init`."""

from pathlib import Path

import click

from pencilml._examples import EXAMPLES, example_paths, files_beside

NAMES = sorted(example_paths())


@click.command("init")
@click.option(
    "--example",
    type=click.Choice(NAMES, case_sensitive=False),
    metavar="NAME",
    default="starter",
    show_default=True,
    help=f"The quiz to start from: {', '.join(NAMES)}.",
)
def command(example: str) -> None:
    """Write a commented quiz.toml and a sample roster.csv here.

    A file that already exists is left as it is.

    \b
    Examples:
      pencilml init
      pencilml init --example midterm
    """
    from pencilml._files import write_atomically

    samples = {"quiz.toml": f"{example}.toml", "roster.csv": "roster.csv"}
    samples |= {name: name for name in (f"{example}/{path.name}" for path in files_beside(example))}
    for name, sample in samples.items():
        if Path(name).exists():
            click.echo(f"{name} already exists, and is left as it is.", err=True)
        else:
            Path(name).parent.mkdir(exist_ok=True)
            write_atomically(Path(name), (EXAMPLES / sample).read_bytes())
            click.echo(f"Wrote {name}.")
    click.echo("Next: pencilml build quiz.toml --roster roster.csv --out quiz")
