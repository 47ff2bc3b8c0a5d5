"""`pencilml init`."""

from pathlib import Path

import click

EXAMPLES = Path(__file__).parents[1] / "_quiz" / "examples"


@click.command("init")
@click.option(
    "--example",
    type=click.Choice(sorted(path.stem for path in EXAMPLES.glob("*.toml")), case_sensitive=False),
    default="starter",
    show_default=True,
    help="The quiz to start from.",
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
    for name, sample in samples.items():
        if Path(name).exists():
            click.echo(f"{name} already exists, and is left as it is.", err=True)
        else:
            write_atomically(Path(name), (EXAMPLES / sample).read_bytes())
            click.echo(f"Wrote {name}.")
    click.echo("Next: pencilml build quiz.toml --roster roster.csv --out quiz")
