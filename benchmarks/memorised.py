"""The share of the marks that another draw's keys earn, for each family and level."""

from statistics import fmean

import click

from pencilml._catalogue import INSTALLED
from pencilml.generator.memorised import MOST_MEMORISED, Memorised

MOST_ON_AVERAGE = 0.10


def measure(family: str, level: str, draws: int, lenders: int, partial_credit: bool) -> Memorised:
    memorised = Memorised(lenders, partial_credit)
    for seed in range(draws):
        memorised.add(INSTALLED.load(family).draw(seed, level))
    return memorised


@click.command(help=__doc__)
@click.argument("families", nargs=-1, metavar="[FAMILY]...")
@click.option("--draws", type=click.IntRange(2), default=40, show_default=True)
@click.option(
    "--lenders",
    type=click.IntRange(1),
    default=5,
    show_default=True,
    help="How many other draws' keys are typed into each draw.",
)
@click.option("--partial-credit/--no-partial-credit", default=True, help="The marking rule.")
def main(families: tuple[str, ...], draws: int, lenders: int, partial_credit: bool) -> None:
    print("| Family | Level | Earned | Of each part's own marks |\n|---|---|---|---|")
    shares = {}
    for family in families or INSTALLED.index():
        for level in INSTALLED.find(family).levels:
            memorised = measure(family, level, draws, lenders, partial_credit)
            share = shares[f"`{family}` {level}"] = memorised.share or 0.0
            parts = ", ".join(f"{name} {earned:.0%}" for name, earned in memorised.by_part.items())
            print(f"| `{family}` | {level} | {share:.1%} | {parts} |", flush=True)
    worst = max(shares, key=shares.__getitem__)
    over = sum(share > MOST_MEMORISED for share in shares.values())
    print(f"\nAverage: {fmean(shares.values()):.1%} (target {MOST_ON_AVERAGE:.0%}).")
    print(f"Highest: {worst}, {shares[worst]:.1%}.")
    print(f"Over {MOST_MEMORISED:.0%}: {over} of {len(shares)}.")


if __name__ == "__main__":
    main()
