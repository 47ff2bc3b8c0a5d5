"""Sequences V_n and k_n, and whether an estimate that uses them converges."""

from collections.abc import Iterable
from typing import NamedTuple

from pencilml.generator import AnyOf, Draws, ask, fields

Names = tuple[str, ...]


class Rate(NamedTuple):
    """A constant times n^power (ln n)^log_power."""

    tex: str
    power: float
    log_power: int = 0

    def limit(self, times_n: int = 0) -> str:
        """Where the sequence times n^times_n tends: "zero", "constant" or "infinity"."""
        order = (self.power + times_n, self.log_power)
        return "constant" if order == (0, 0) else "infinity" if order > (0, 0) else "zero"


class Sequences(NamedTuple):
    """The rates on offer for V_n or for k_n. Each must meet two conditions."""

    symbol: str
    rates: dict[str, Rate]
    times_n: int
    """The second condition is on the sequence times this power of n."""
    needed: tuple[str, str]
    """The two limits that make the estimate converge."""

    def limits(self, names: Iterable[str]) -> tuple[Names, ...]:
        """Each sequence as TeX, with its two limits."""
        rates = (self.rates[name] for name in names)
        return tuple((rate.tex, rate.limit(), rate.limit(self.times_n)) for rate in rates)

    def good(self) -> Names:
        rows = zip(self.rates, self.limits(self.rates), strict=True)
        return tuple(name for name, row in rows if row[1:] == self.needed)

    def check(self, field: str, names: Names | None) -> None:
        offered = not names or not set(names).isdisjoint(self.good())
        fields.require(offered, field, f"needs one that converges: {', '.join(self.good())}")

    def draw(self, rng: Draws, *, logarithms: bool) -> Names:
        """One sequence that converges, among four that do not."""
        allowed, good = [name for name in self.rates if logarithms or "ln" not in name], self.good()
        right = rng.choice(name for name in allowed if name in good)
        return rng.shuffled((right, *rng.sample((n for n in allowed if n not in good), 4)))

    def options(self, names: Names) -> tuple[ask.Option, ...]:
        return ask.lettered(f"${self.symbol} = {self.rates[name].tex}$" for name in names)

    def converging(self, names: Names) -> AnyOf[str] | None:
        return _letters(row[1:] == self.needed for row in self.limits(names))

    def too_fast(self, names: Names) -> AnyOf[str] | None:
        return _letters(row[2] != self.needed[1] for row in self.limits(names))


def _letters(ticks: Iterable[bool]) -> AnyOf[str] | None:
    chosen = tuple(letter for letter, ticked in zip("ABCDEF", ticks, strict=False) if ticked)
    return AnyOf(chosen) if chosen else None


_VOLUMES = {
    "1/sqrt(n)": Rate(r"1/\sqrt{n}", -1 / 2),
    "n^(-1/3)": Rate("n^{-1/3}", -1 / 3),
    "n^(-2/3)": Rate("n^{-2/3}", -2 / 3),
    "1/ln(n)": Rate(r"1/\ln n", 0, -1),
    "ln(n)/n": Rate(r"(\ln n)/n", -1, 1),
    "1/n": Rate("1/n", -1),
    "1/n^2": Rate("1/n^2", -2),
    "n^(-3/2)": Rate("n^{-3/2}", -3 / 2),
    "1/(n ln(n))": Rate(r"1/(n \ln n)", -1, -1),
    "0.01": Rate("0.01", 0),
    "1+1/n": Rate("1 + 1/n", 0),
    "sqrt(n)": Rate(r"\sqrt{n}", 1 / 2),
}
_COUNTS = {
    "sqrt(n)": Rate(r"\sqrt{n}", 1 / 2),
    "n^(1/3)": Rate("n^{1/3}", 1 / 3),
    "n^(2/3)": Rate("n^{2/3}", 2 / 3),
    "ln(n)": Rate(r"\ln n", 0, 1),
    "n/ln(n)": Rate(r"n/\ln n", 1, -1),
    "1": Rate("1", 0),
    "25": Rate("25", 0),
    "10/sqrt(n)": Rate(r"10/\sqrt{n}", -1 / 2),
    "n/2": Rate("n/2", 1),
    "n/100": Rate("n/100", 1),
    "n-sqrt(n)": Rate(r"n - \sqrt{n}", 1),
}
VOLUMES = Sequences("V_n", _VOLUMES, 1, needed=("zero", "infinity"))
COUNTS = Sequences("k_n", _COUNTS, -1, needed=("infinity", "zero"))
