"""The vet's check of printed arithmetic. The values here were worked out by hand."""

import random
from fractions import Fraction
from importlib.resources import files

import pytest

from pencilml._catalogue import Catalogue
from pencilml.generator import notation
from pencilml.generator.arithmetic import Passage, judge
from pencilml.generator.audit import audit


def verdicts(text, data=(), statement="", key=None):
    passages = [Passage("statement", statement, is_working=False), Passage("here", text, key=key)]
    return [claim.verdict for claim in judge(passages, data)]


def matrix(rows, environment="bmatrix"):
    body = rows.replace(" ", " & ").replace(";", r" \\ ")
    return rf"\begin{{{environment}}} {body} \end{{{environment}}}"


def aligned(*lines):
    return r"\begin{aligned}" + r" \\ ".join(lines) + r"\end{aligned}"


A = matrix("1 2;3 4")


@pytest.mark.parametrize(
    ("left", "right", "wrong"),
    [
        (r"2 + 3 \cdot 4 =", "14", "20"),
        (r"8 - 3 - 2 =", "3", "7"),
        (r"12 / 3 \cdot 2 =", "8", "2"),
        (r"-3^2 =", "-9", "9"),
        (r"2 \cdot -3 - (-1)^{3} =", "-5", "-7"),
        (r"\frac{1}{2} (8 - 5)^2 =", "4.5", "3"),
        (r"\tfrac13 + \frac{1}{6} =", r"\frac{1}{2}", r"\frac{2}{9}"),
        (r"\frac{3}{7} \approx", "0.4286", "0.4288"),
        (r"\frac{3}{7} =", "0.43", "0.42"),
        (r"\frac{2}{3} \approx", "0.666", "0.664"),
        (r"1234 + 1 \approx", "1200", "1400"),
        (r"\frac{37037}{3} =", "12346", "12348"),
        (r"0.3333 \cdot 3000 \approx", "1000.0", "1001.0"),
        (r"2^{-20} \approx", r"9.537 \times 10^{-7}", r"9.537 \times 10^{-6}"),
        (r"0.1 + 0.2 - 0.3 =", "0", "1"),
        (r"\sqrt{16} + \sqrt[3]{27} =", "7", "13"),
        (r"e^{-1} \approx", "0.3679", "0.3769"),
        (r"\frac{\exp(-2)}{\sqrt{2 \pi}} \approx", "0.05399", "0.02154"),
        (r"3 \ln 2 - \ln\left(\frac{1}{2}\right) \approx", "2.773", "1.386"),
        (r"\log_2 8 + \log_{10} 100 =", "5", "6"),
        (r"\log 8 =", "3", "4"),
        (r"\log 8 \approx", "2.079", "2.179"),
        (r"\ln 2 \cdot 3 \approx", "1.792", "1.892"),
        (r"1 / 2\pi \approx", "0.1592", "0.3183"),
        (r"2\frac{1}{2} =", "2.5", "3.5"),
        (r"1 - \Phi(1.96) \approx", "0.0250", "0.0500"),
        (r"\Phi(1.7532) \approx", "0.9599", "0.9699"),
        (r"\tanh(1) + \cos 0 \approx", "1.762", "0.762"),
        (r"\binom{5}{2} =", "10", "20"),
        (r"\frac{5!}{3!\, (4 - 2)!} =", "10", "20"),
        (r"|2 - 5| + 2 |-1| =", "5", "-1"),
        (r"\|(3, 4)\|^2 =", "25", "5"),
        (r"\lVert (3, -4) \rVert_1 =", "7", "5"),
        (r"\max(0, -1) + \min\{2, 3\} =", "2", "1"),
        (r"\lceil 7 / 2 \rceil =", "4", "3"),
        (r"\frac{9}{20} =", r"45\%", r"54\%"),
        (r"\frac{9}{20} \times 100 =", r"45\%", r"54\%"),
        (r"2 \cdot 6{,}000 =", r"12\,000", r"13\,000"),
        (r"\frac{1}{4} (12,\ 20) - (1,\ 1) =", r"(2,\ 4)", r"(4,\ 2)"),
        (r"(1, 2) \cdot (3, 4) =", "11", "10"),
        (r"(1, 2)^T (3, 4) =", "11", "10"),
        (f"{A} {matrix('1;1')} =", "(3, 7)", "(4, 6)"),
        (rf"{A}^\top =", matrix("1 3;2 4"), A),
        (f"{A}^2 =", matrix("7 10;15 22"), matrix("1 4;9 16")),
        (f"{A}^{{-1}} =", matrix("-2 1;3/2 -1/2"), matrix("-2 3/2;1 -1/2")),
        (rf"\det {A} =", "-2", "2"),
        (matrix("2 0 1;1 3 2;1 1 4", "vmatrix") + "=", "18", "24"),
        (r"\frac{1}{3} <", "0.34", "0.32"),
        (r"2 \cdot 3 \ge", "6", "7"),
    ],
)
def test_a_true_relation_stands_and_a_false_one_falls(left, right, wrong):
    assert verdicts(f"${left} {right}$") == [True]
    assert verdicts(f"${left} {wrong}$") == [False]


@pytest.mark.parametrize(
    ("layout", "relations"),
    [
        (aligned("a &= 1 + 2", "&= X"), 1),
        (aligned("a &= 1", r"&\quad + 2", "&= X"), 1),
        (aligned("a &= 1 +", "& 2 = X"), 1),
        (aligned("1 + 1 &= 2", "-1 + 4 &= X"), 2),
        (aligned("a &= 1 + 1 & b &= 1 + 2", "&= 2 & &= X"), 2),
        (aligned(r"a &= 1 + 2 && \text{by the rule}", "&= X"), 1),
        (aligned("a &= 1 + 1 &&= 2", "b &= 1 + 2 &&= X"), 2),
        (r"a = 1 + 1 = 2, \qquad b = 1 + 2 = X.", 2),
        (r"a = 1 + 1 = 2 \text{ and } 1 + 2 = X", 2),
        (r"2 \cdot 2 = 4 \quad\Rightarrow\quad 1 + 2 = X", 2),
        (r"P(Y = 1 \mid Z = 2) = 1 + 2 = X \quad \text{for all}", 1),
        (r"a = 1 + 2 = X \text{ bits}", 1),
    ],
)
def test_chains_are_followed_through_their_layout(layout, relations):
    right = verdicts(f"$${layout.replace('X', '3')}$$", [3, 4])
    assert (right.count(True), right.count(False)) == (relations, 0)
    assert verdicts(f"$${layout.replace('X', '4')}$$", [3, 4]).count(False) == 1


@pytest.mark.parametrize(
    "text",
    [
        r"$2 \cdot 500 = 1,000 = 10^3$",
        r"$1 + 1, 2 + 2 = 2, 4$",
        r"$3 : 4 = 6 : 8$",
        r"$\frac{1}{3} = 0.\overline{3} = 0.3\ldots$",
        r"$\frac{1}{2} = 0{,}5$",
        r"$5!! = 15$",
        r"$\ln(3)^2 \approx 1.207$",
        r"$\sin 30^\circ = 0.5$",
        r"$3 \cdot 10^6 = 3 \text{ million}$",
        r"$10! \approx \sqrt{20 \pi} (10 / e)^{10}$",
        r"$\frac{1}{2} e^2 = \frac{1}{2} \cdot 3^2$",
        r"$1 - \pi = 1 - 0.3$",
        r"$(1, 0, 0) \times (0, 1, 0) = (0, 0, 1)$",
        r"$\frac{1}{0} = \infty$, $\ln 0 = -\infty$, $9^{9^{9^9}} > 1$, $1000! > 1$",
        r"$= 3$ and $3 =$ and $() = 1$ and $(1, 2] = 3$",
        "The condition $3 > 5$ fails.",
        "Is $0.06 = 0.2 \\cdot 0.9$? No.",
        "That would give $0 = 1$.",
        "$$" + aligned("& 1 + 2 = 3", "& -3 + 2 = -1") + "$$",
        "$$" + aligned("a &= 2", r"&\quad (3 + 4) = 14") + "$$",
    ],
)
def test_what_is_in_doubt_never_fails(text):
    found = verdicts(text)
    assert found
    assert False not in found


@pytest.mark.parametrize(
    "words",
    [
        "With no bias, it is",
        "The test loss is",
        "The false positive rate is",
        "Check:",
        "Order does not matter.\n\n",
        "Do not round:\n\n| a | b |\n|--|--|\n| 1 |",
    ],
)
def test_words_that_deny_something_else_excuse_nothing(words):
    assert verdicts(f"{words} $1 / 4 = 0.35$") == [False]


def calculation(rng, depth):
    """Its exact value, and its TeX with some of the numbers rounded."""
    if depth == 0:
        value = Fraction(rng.choice([-1, 1]) * rng.randint(1, 999), rng.choice([1, 3, 7, 10, 4000]))
        figures = rng.randint(4, 6)
        return value, rng.choice([notation.tex(value), notation.decimal(value, figures)])
    (a, left), (b, right) = calculation(rng, depth - 1), calculation(rng, rng.randrange(depth))
    return rng.choice(
        [
            (a + b, f"{left} + ({right})"),
            (a - b, rf"{left} - \left({right}\right)"),
            (a * b, rf"({left}) \cdot ({right})"),
            (a / (b or 1), notation.over(left, right if b else 1)),
            (a**3, f"({left})^3"),
            (abs(a), rf"\lvert {left} \rvert"),
        ]
    )


def test_random_calculations_agree_with_exact_fractions():
    rng = random.Random(1)
    right, wrong = [], []
    for _ in range(200):
        value, tex = calculation(rng, 3)
        right += verdicts(f"${tex} {notation.equals(value)}$")
        wrong += verdicts(f"${tex} {notation.equals(value * Fraction(21, 20))}$")[:1]
    assert False not in right
    assert right.count(None) < 5
    assert wrong.count(False) > 190


def test_no_jumble_of_tex_breaks_the_reader():
    tokens = r"""1 2.5 000 x e T = = = < \approx + - / , . ! | ( ) [ ] {} ^2 ^T ^{-1} _1 ' \cdot \pm
        \% \ln \log \max \det \Phi \| \, \quad \frac12 \sqrt{2} \hat{} \text{and} (1,2) & \\"""
    rng = random.Random(2)
    found = set()
    for _ in range(1500):
        tex = " ".join(rng.choices([*tokens.split(), A], k=rng.randint(3, 9)))
        found.update(verdicts(f"$x = 2$, ${tex}$ and $${aligned(tex)}$$", [2.5], key=3))
    assert found == {True, False, None}


def test_a_decimal_of_the_problem_is_exact_and_any_other_may_be_rounded():
    text = r"$0.3 \cdot 0.5 = 0.16$"
    assert verdicts(text) == [True]
    assert verdicts(text, [0.3, 0.5]) == [False]
    assert verdicts(r"$0.33 \cdot 300 = 100$", [0.33, 1 / 3]) == [True]
    assert False not in verdicts(r"$\sqrt{2} \approx 1.4$, $1.4^2 \cdot 50 = 100$", [1.4])


GIVEN = {"statement": "$w = 2.5$, $x = 4$ and $b = -3$.", "data": [2.5, 4, -3, 7], "key": 7}


@pytest.mark.parametrize(
    "text",
    [
        r"$z = w x - b = 2.5 \cdot 4 - 3 = 7$",
        r"$w x - b = 2.5 \cdot 4 - 3$",
        r"$z = w + x = 7$",
        r"With $z = w b + x$ we get $z = 7$.",
    ],
)
def test_a_formula_is_held_to_the_printed_values_of_its_symbols(text):
    assert verdicts(text, **GIVEN).count(False) == 1


@pytest.mark.parametrize(
    "text",
    [
        r"The boundary is $w x + b = 0$.",
        r"Solve $w x + b = \ln 3$.",
        r"At the next point, $z = w x + b = 2.5 \cdot 6 - 3 = 12$.",
        r"Swapped, $w x + b = 4 \cdot 2.5 - 3$.",
        r"$w = w - b = 2.5 + 3 = 5.5$",
        r"Take $x_2 = 2$ and $b_2 = 2$, so $z = w x + b = 7$.",
    ],
)
def test_equations_to_solve_and_symbols_used_again_never_fail(text):
    assert False not in verdicts(text, **GIVEN)


def test_a_symbol_may_stand_for_an_entry_of_a_table():
    problem = GIVEN | {"key": 12}
    assert False in verdicts("$z = w x + b = 12$", **problem)
    assert False not in verdicts("$z = w x + b = 12$", **problem | {"data": [2.5, (4, 6), -3]})


def test_a_definition_that_the_part_does_not_use_never_fails():
    without_bias = r"$z = 2.5 \cdot 4 = 10$"
    assert False not in verdicts(
        without_bias, statement="$z = w x + b$, $w = 2.5, x = 4, b = 4$", key=10
    )
    two_models = GIVEN | {"statement": GIVEN["statement"] + " Take $z = w x$ or $z = w x + b$."}
    assert False not in verdicts(r"$z = 2.5 \cdot 4 - 3 = 7$", **two_models)


@pytest.mark.parametrize(
    ("prompt", "solution", "key", "fails"),
    [
        ("Find the volume $V$.", r"$V = 4 \cdot 4 = 16$.", 64, True),
        ("With $r = 4$, what is $V = r^3$?", r"$$V = 4 \cdot 4$$", 64, True),
        ("Find the square root of $V$.", r"$V = 4 \cdot 4 = 16$.", 4, False),
        ("Find $V$.", r"First $V = 4 \cdot 4 = 16$, which is then doubled.", 32, False),
        ("Find $V$.", r"Here $V = 64$, where before $V = 16$.", 64, False),
        ("Find $P$ in per cent.", r"$P = 9 / 20 = 0.45$", 45, False),
        ("Find the least $n$.", r"$n = 186 / 5 = 37.2$", 38, False),
    ],
)
def test_a_solution_that_ends_on_the_asked_name_must_reach_the_key(prompt, solution, key, fails):
    claims = judge([Passage("here", solution, key=key, prompt=prompt)], [])
    assert any(claim.verdict is False for claim in claims) == fails


def test_a_question_may_print_a_false_equation():
    assert verdicts("Right.", statement=r"Someone writes $\frac12 + \frac13 = \frac25$.") == []


def starter_report(folder, old="", new=""):
    for source in files("pencilml._starter").iterdir():
        if source.is_file() and source.name.startswith("starter."):
            text = source.read_text(encoding="utf-8")
            if source.name.endswith(".j2"):
                assert old in text
                text = text.replace(old, new)
            (folder / f"toy.{source.name.partition('.')[2]}").write_text(text, encoding="utf-8")
    return audit(Catalogue((folder,)).load("toy"), "standard", 5)


def test_the_starter_family_passes(tmp_path):
    report = starter_report(tmp_path)
    assert report.faults == []
    assert report.relations[True] >= 5 * 4


SHORT = "<< minus(given.w, given.x) >> << (given.w - given.x)|equals >>"
WORKING = "plus([times([given.w, given.x]), given.b])"


@pytest.mark.parametrize(
    ("old", "new", "place"),
    [
        (WORKING, "minus(given.w, given.x)", "the solution of 'prediction'"),
        ("= w x + b =", "= w - x =", "the solution of 'prediction'"),
        (f"w x + b = << {WORKING} >>", "w - x", "the solution of 'prediction'"),
        ("= w x + b$", "= w - x$", "the statement"),
        (r"\frac{1}{2} (<<", r"\frac{1}{3} (<<", "the solution of 'loss'"),
        (r"\frac{1}{2} (\hat", r"\frac{1}{3} (\hat", "the prompt of 'loss'"),
        (f"<< {WORKING} >> << prediction|equals >>", SHORT, "the solution of 'prediction'"),
        (
            f"w x + b = << {WORKING} >> << prediction|equals >>",
            SHORT,
            "the solution of 'prediction'",
        ),
        (">>)^2 << loss|equals >>", ">>)^3", "the solution of 'loss'"),
        ("<< loss|equals >>", "<< prediction|equals >>", "the solution of 'loss'"),
    ],
)
def test_the_vet_fails_a_template_that_prints_a_false_equation(tmp_path, old, new, place):
    fault = starter_report(tmp_path, old, new).faults[0]
    assert fault.startswith("toy, level standard, seed ")
    assert f"{place} prints " in fault


def test_a_fault_quotes_the_equation_with_both_values():
    (claim,) = judge([Passage("here", r"$\frac{1}{3} (8 - 5)^2 = 4.5$")], [])
    assert claim.fault == "(1/3)(8 − 5)^2 = 4.5, but the left side is 3 and the right side is 4.5"
