"""Steps that repeat, go missing, tie or give formulas."""

import pytest

from pencilml.generator import AnyOf, ask
from pencilml.solvers.exact import log
from support.toy import blueprint, product_family

GIVENS = {"a": 3, "b": 11}


@pytest.fixture
def family():
    return product_family()


def statuses(problem, **answers):
    return [part.status for part in problem.mark(answers).parts]


def test_a_repeated_step_follows_through_from_its_own_earlier_values(family, tmp_path):
    @family.part(ask.number(), each=lambda given: int(given.a))
    def term(product, term, index):
        return (term[-1] if term else product) + 10 * index

    @term.mistake("You forgot the index.")
    def flat(product, term):
        return (term[-1] if term else product) + 10

    problem = blueprint(family, tmp_path, prompt_term="Term << index >>.").solve(GIVENS)
    assert [key.texts for key in problem.keys[1:]] == [("43",), ("63",), ("93",)]
    assert problem.view.questions[2].prompt == "Term 2."
    parts = problem.mark({"term_1": "43", "term_2": "53", "term_3": "63"}).parts
    assert [(part.score, part.mistake) for part in parts[1:]] == [(2, None), (0, "flat"), (2, None)]


def test_repeats_may_have_their_own_options_and_mistakes(family, tmp_path):
    options = ask.choice(lambda given, index: ask.words("yes", f"no{index}"))

    @family.part(options, each=lambda given: 3)
    def reply():
        return "yes"

    @reply.mistake(lambda given, index: f"Refusal {index}.", separately=True)
    def refused(index):
        return f"no{index}"

    problem = blueprint(family, tmp_path).solve(GIVENS)
    assert problem.keys[2].options["labels"] == ["yes", "no2"]
    parts = problem.mark({"reply_1": "no1", "reply_2": "yes", "reply_3": "no3"}).parts[1:]
    marks = [(part.score, part.feedback) for part in parts]
    assert marks == [(0, "Refusal 1."), (2, ""), (0, "Refusal 3.")]


def test_a_missing_step_takes_its_dependents_unless_they_have_a_default(family, tmp_path):
    @family.step()
    def extra(given):
        return given.a if given.a > 5 else None

    @family.part(ask.number())
    def needs_it(extra):
        return extra

    @family.part(ask.number())
    def manages(product, extra=7):
        return product + extra

    made = blueprint(family, tmp_path)
    assert {key.id: key.texts[0] for key in made.solve(GIVENS).keys} == {
        "product": "33",
        "manages": "40",
    }
    assert [key.texts[0] for key in made.solve({"a": 6, "b": 11}).keys] == ["66", "6", "72"]


def test_every_side_of_a_free_choice_is_right_downstream(family, tmp_path):
    @family.part(ask.number())
    def root(product):
        return AnyOf((product, -product))

    @family.part(ask.number())
    def shifted(root):
        return root + 7

    problem = blueprint(family, tmp_path).solve(GIVENS)
    assert statuses(problem, root="-33", shifted="-26")[1:] == ["correct", "correct"]
    assert statuses(problem.narrowed(["shifted"]), shifted="-26") == ["correct"]
    assert statuses(problem.narrowed(["shifted"]), shifted="33") == ["incorrect"]


def test_a_formula_has_an_exact_key_and_follows_through(family, tmp_path):
    @family.part(ask.formula(["theta"], {"theta": (0.1, 0.9)}))
    def curve(product):
        return lambda theta: product * log(theta) - theta**2

    @curve.mistake("You lost the square.")
    def unsquared(product):
        return lambda theta: product * log(theta) - theta

    problem = blueprint(family, tmp_path).solve(GIVENS)
    assert problem.keys[1].texts == ("-theta^2 + 33*log(theta)",)
    assert problem.wrong_answers["curve"][0].answer == "-theta + 33*log(theta)"
    assert statuses(problem, product="14", curve="14 ln θ - θ²") == ["incorrect", "follow-through"]


def test_a_trivial_formula_is_not_followed(family, tmp_path):
    @family.part(ask.formula(["x"], trivial=lambda function: function(1.0) == function(2.0)))
    def curve(product):
        return lambda x: product * x**2

    @family.part(ask.number())
    def height(given, curve):
        return curve(given.a)

    problem = blueprint(family, tmp_path).solve(GIVENS)
    assert statuses(problem, curve="x + 4", height="7")[-1] == "follow-through"
    assert statuses(problem, curve="7", height="7")[-1] == "incorrect"


def test_the_solution_shows_the_working_of_parts_that_are_left_out(family, tmp_path):
    @family.part(ask.number())
    def unrelated(given):
        return given.a - given.b

    @family.part(ask.number())
    def double(product):
        return 2 * product

    (worked,) = blueprint(family, tmp_path).solve(GIVENS).narrowed(["double"]).solution.parts
    assert worked.working == "Work out product.\n\nWork out double."


def test_an_absolute_tolerance_is_used_and_printed(family, tmp_path):
    @family.part(ask.number(absolute=0.05))
    def height(product):
        return product + 140

    problem = blueprint(family, tmp_path).solve(GIVENS)
    assert r"within $\pm 0.05$" in problem.view.questions[1].prompt
    assert [statuses(problem, height=h)[1] for h in ("173.05", "173.1")] == ["correct", "incorrect"]
