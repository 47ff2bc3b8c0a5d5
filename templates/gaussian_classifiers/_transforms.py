"""Changes to every discriminant of a classifier, and whether they keep its decisions."""

from typing import NamedTuple


class Transform(NamedTuple):
    formula: str
    keeps: bool
    reason: str


TRANSFORMS = {
    "affine": Transform("2 g_i + 5", True, "it is a strictly increasing function of $g_i$"),
    "exponential": Transform("e^{g_i}", True, "the exponential is strictly increasing"),
    "cube": Transform("g_i^3", True, "the cube is strictly increasing, also below 0"),
    "shared-term": Transform("g_i - x_1^2", True, "every class loses the same amount"),
    "softmax": Transform(
        r"e^{g_i} / (e^{g_1} + e^{g_2} + e^{g_3})",
        True,
        "the exponential is increasing, and every class has the same positive divisor",
    ),
    "square": Transform("g_i^2", False, "it reverses the order of negative values"),
    "absolute": Transform(r"\lvert g_i \rvert", False, "a very negative value becomes the largest"),
    "negated": Transform("5 - 2 g_i", False, "a negative factor reverses the order"),
    "decay": Transform("e^{-g_i}", False, "it is decreasing, so it reverses the order"),
    "prior-added": Transform(
        r"g_i + \ln P(\omega_i)", False, "it counts the prior twice, which favours likely classes"
    ),
    "scaled": Transform("x_1 g_i", False, "it reverses the order wherever $x_1$ is negative"),
}
KEEPING = [name for name, each in TRANSFORMS.items() if each.keeps]
CHANGING = [name for name in TRANSFORMS if name not in KEEPING]
