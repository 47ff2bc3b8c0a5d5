"""Sequences V_n and k_n, and whether an estimate that uses them converges."""

from typing import NamedTuple


class Rate(NamedTuple):
    """A constant times n^power (ln n)^log_power."""

    tex: str
    power: float
    log_power: int = 0

    def limit(self, times_n: int = 0) -> str:
        """Where the sequence times n^times_n tends: "zero", "constant" or "infinity"."""
        order = (self.power + times_n, self.log_power)
        return "constant" if order == (0, 0) else "infinity" if order > (0, 0) else "zero"


VOLUMES = {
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
COUNTS = {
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
GOOD_VOLUMES = tuple(
    name for name, rate in VOLUMES.items() if (rate.limit(), rate.limit(1)) == ("zero", "infinity")
)
GOOD_COUNTS = tuple(
    name for name, rate in COUNTS.items() if (rate.limit(), rate.limit(-1)) == ("infinity", "zero")
)
