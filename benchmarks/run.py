"""Print the table of docs/performance.md. Each module here also runs by itself."""

import click

import answers
import commands
import draws
import practice
import static_site
from measure import header


@click.command(help=__doc__)
@click.option("--students", default=3000, show_default=True, help="The large class; 0 skips it.")
def main(students: int) -> None:
    header()
    commands.main(students)
    answers.main()
    draws.main()
    practice.main()
    static_site.main()


if __name__ == "__main__":
    main()
