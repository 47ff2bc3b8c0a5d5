"""Sample papers that use every construct that the renderers support."""

from pencilml.generator.figures import Plot
from pencilml.render import Paper, PaperProblem
from pencilml.render.view import Question, Solution, StudentView, WorkedPart

FIGURE = Plot("A parabola", x_label="θ₀", x_range=(-1, 3)).curve(lambda x: x * x).figure()

STATEMENT = r"""A sensor reports $x \in \{1, 2\}$ for *two* classes, with **equal** costs and
$\boldsymbol{\mu}_1 = \begin{bmatrix} 1 \\ -2 \end{bmatrix}$. Type `w1` for $\omega_1$.

| Class | $P(\omega_i)$ | $P(x = 1 \mid \omega_i)$ |
|---|--:|:-:|
| $\omega_1$ | $0.25$ | $\frac{1}{3}$ |
| $\omega_2$ | $0.75$ | $\frac{2}{5}$ |

- The density is
  $$p(x) = \frac{1}{\sqrt{2\pi}\,\sigma} \exp\left(-\frac{(x - \mu)^2}{2\sigma^2}\right).$$
- Logarithms are natural.

![A parabola](figure:plot)
"""

WORKING = r"""The covariance is
$$\Sigma^{-1} = \frac{1}{3} \begin{bmatrix} 2 & -1 \\ -1 & 12 \end{bmatrix}^\top
\begin{pmatrix} x_1 \\ x_2 \end{pmatrix}$$
and so

$$
\begin{aligned}
\hat{\theta}_{\text{ML}} &= \arg\max_\theta \sum_{i=1}^{n} \ln p(x_i \mid \theta) \\
&= \frac{\ln{\left(2 \right)}}{6} + e^{- \frac{3}{2}}
- \left|{x}\right| + \lVert \mathbf{w} \rVert^2 \approx 0.339
\end{aligned}
$$

$$P(x) = 0.125 \times 0.333 + 0.275 \times 0.412 + 0.125 \times 0.333 + 0.275 \times 0.412
+ 0.2 \times 0.1 = 0.04163 + 0.1133 + 0.04163 + 0.1133 + 0.02 = \tfrac{9}{20} = 0.45$$

1. First, $f'(x) = \binom{n}{k} \bar{x}^2 \sqrt[3]{y}$ and $\mathcal{N}(0, 1)$ on $\mathbb{R}$.
2. Then $$g(x) = \begin{cases} 1 & \text{if } x \ge 0 \\ -1 & \text{otherwise} \end{cases}$$
"""


def question(id, kind, marks=2, shape=(), options=None):
    return Question(id, f"Find the {id} of $x_0$.", "A hint.", kind, marks, shape, options or {})


QUESTIONS = (
    question("evidence", "number", 1),
    question("mean", "vector", 1.5, (2,)),
    question("covariance", "matrix", 3, (2, 2)),
    question("decision", "choice", 1, options={"w1": r"$\omega_1$", "w2": r"$\omega_2$"}),
    question("boundary", "boundary"),
    question("path", "sequence", 2, (3,), {"s1": "$s_1$", "s2": "$s_2$"}),
)
VIEW = StudentView("A sample problem", STATEMENT, QUESTIONS, {"plot": FIGURE})
SOLUTION = Solution(
    tuple(
        WorkedPart(q.id, WORKING if index == 0 else "By symmetry.", r"$\frac{9}{20} = 0.45$")
        for index, q in enumerate(QUESTIONS)
    ),
    {},
)


def sample_paper(*, solved=False, problems=1, **fields):
    numbered = tuple(
        PaperProblem(VIEW, SOLUTION if solved else None, number + 1) for number in range(problems)
    )
    return Paper(**{"title": "Sample exam", "problems": numbered, **fields})
