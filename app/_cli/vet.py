"""`pencilml vet`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from pencilml import _catalogue
from pencilml._cli._shared import families_option, usage_errors

if TYPE_CHECKING:
    from pencilml.generator.audit import Report


@click.command("vet")
@click.argument("families", nargs=-1, metavar="[FAMILY]...")
@click.option(
    "--draws",
    type=click.IntRange(1, 100_000),
    default=100,
    show_default=True,
    help="How many problems to draw at each level.",
)
@families_option
def command(families: tuple[str, ...], draws: int) -> None:
    """Test families over many draws.

    Each problem is drawn, written out and marked: its key must earn full marks and each named
    mistake must be recognised. The report gives the share of draws that were kept, the rule
    that discarded most, the distinct problems and the balance of each choice.

    \b
    Examples:
      pencilml vet --draws 10
      pencilml vet bayes-rule pca --draws 50
    """
    from pencilml.generator.audit import audit

    with usage_errors():
        chosen = [_catalogue.find(name) for name in families] or list(_catalogue.index().values())
    failed = []
    for info in chosen:
        reports = [audit(_catalogue.load(info.id), level, draws) for level in info.levels]
        click.echo(f"{info.id}: {'FAILED' if any(r.faults for r in reports) else 'passed'}")
        for report in reports:
            click.echo("\n".join(_describe(report)))
            failed += [info.id] if report.faults else []
    if failed:
        raise click.ClickException(f"the vet failed for {', '.join(dict.fromkeys(failed))}")


def _describe(report: "Report") -> Iterator[str]:
    yield (
        f"  {report.level:8} {report.draws} problems, {report.distinct} distinct, "
        f"{report.kept:.0%} of draws kept"
    )
    for rule, times in report.rejections.most_common(1):
        yield f"    {times} discarded by the rule: {rule}"
    for part, labels in report.choices.items():
        shares = [f"{label} {n / labels.total():.0%}" for label, n in labels.most_common()]
        others = f" and {len(shares) - 4} rarer" if len(shares) > 4 else ""
        yield f"    {part}: {', '.join(shares[:4])}{others}"
    for fault in report.faults:
        yield f"    FAULT {fault}"
