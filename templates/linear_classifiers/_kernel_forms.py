"""Functions with one constant a, which for most of them decides whether they are kernels."""

from collections.abc import Callable
from typing import NamedTuple

from pencilml.generator import Real
from pencilml.generator.notation import linear, matrix, plus


class Form(NamedTuple):
    written: Callable[[Real], str]
    is_kernel: Callable[[Real], bool]
    proof: str = ""
    refutation: str = ""


_INNER, _DISTANCE = r"u^\top v", r"\lVert u - v \rVert^2"

FORMS = {
    "sum": Form(
        lambda a: linear([1, a], ["k_1(u, v)", "k_2(u, v)"]),
        lambda a: a >= 0,
        "A sum of kernels with weights that are not negative is a kernel: stack their features.",
        "With $k_1 = 0$ and $k_2 = 1$ it is negative at $u = v$, but a squared length never is.",
    ),
    "product": Form(
        lambda a: plus([r"k_1(u, v)\, k_2(u, v)", a]),
        lambda a: a >= 0,
        "A constant that is not negative is a kernel, and so are products and sums of kernels.",
        "With $k_1 = 0$ it is negative at $u = v$, where a kernel is a squared length.",
    ),
    "cubic": Form(
        lambda a: f"({plus([_INNER, a])})^3",
        lambda a: a >= 0,
        "The bracket is a sum of two kernels, and a product of kernels is a kernel.",
        "It is negative at $u = v = 0$, where a kernel is a squared length.",
    ),
    "gaussian": Form(
        lambda a: rf"\exp({linear([a], [_DISTANCE])})",
        lambda a: a <= 0,
        "The exponent is never positive, so it is a Gaussian kernel.",
        "For two different points the Gram matrix has 1 on its diagonal and more than 1 off it, "
        "so its determinant is negative.",
    ),
    "exponential": Form(
        lambda a: plus([rf"\exp({_INNER})", a]),
        lambda a: a >= -1,
        r"The series of the exponential is 1 plus positive multiples of powers of $u^\top v$. "
        "Each power is a kernel, and the constant term is still not negative.",
        "It is negative at $u = v = 0$, where a kernel is a squared length.",
    ),
    "bilinear": Form(
        lambda a: rf"u^\top {matrix([[2, a], [a, 3]])} v",
        lambda a: a**2 <= 6,
        r"The matrix has a positive diagonal and determinant, so it is $L^\top L$ for some $L$. "
        r"Take $\phi(u) = L u$.",
        "The matrix is the Gram matrix of the two unit vectors, and its determinant is negative.",
    ),
    "shifted": Form(
        lambda a: f"({plus(['u_1', a])})({plus(['v_1', a])})",
        lambda a: True,
        proof="It is $g(u)\\, g(v)$ for one function $g$, which is a feature map with one entry.",
    ),
    "distance": Form(
        lambda a: f"{plus([a])} - {_DISTANCE}",
        lambda a: False,
        refutation="For two points far enough apart, the entries off the diagonal of the Gram "
        "matrix are larger in size than those on it, so its determinant is negative.",
    ),
}
