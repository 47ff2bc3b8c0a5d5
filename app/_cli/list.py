"""`pencilml list`."""

import click

from pencilml._catalogue import Catalogue
from pencilml._cli._shared import as_json_text, families_option, json_option


@click.command("list")
@families_option
@json_option
def command(as_json: bool, catalogue: Catalogue) -> None:
    """List the problem families by topic.

    Each has its levels (easy, standard, hard) and the minutes that a problem takes at each.

    \b
    Examples:
      pencilml list
      pencilml list --json
    """
    families = catalogue.index().values()
    if as_json:
        click.echo(as_json_text({"schema": 1, "families": [info.to_dict() for info in families]}))
        return
    width = max(len(info.id) for info in families)
    for topic in dict.fromkeys(info.topic for info in families):
        click.echo(topic)
        for info in (info for info in families if info.topic == topic):
            levels = "/".join(level[0] for level in info.levels)
            minutes = "/".join(str(info.minutes_at(level)) for level in info.levels)
            click.echo(f"  {info.id:{width}}  {levels:5} {minutes:>8} min  {info.title}")
    click.echo("\nLevels: e easy, s standard, h hard. Try: pencilml show bayes-rule", err=True)
