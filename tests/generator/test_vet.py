"""Each rule of the vet catches a fault planted in a sound family."""

from fractions import Fraction

import pytest

from pencilml.generator import ask, largest, vet
from pencilml.generator.audit import audit
from pencilml.generator.errors import AuthorError
from support.families import assert_keys_agree
from support.toy import blueprint, product_family


@pytest.fixture
def family():
    return product_family()


@pytest.fixture
def faults(family, tmp_path, monkeypatch):
    monkeypatch.setattr(vet, "MOST_ATTEMPTS", 20)

    def find(draws=1, **sections):
        return " ".join(audit(blueprint(family, tmp_path, **sections), "standard", draws).faults)

    return find


def test_a_sound_family_passes(faults):
    assert faults(60) == ""


def test_a_wrong_key_fails_against_an_independent_solution(family, tmp_path):
    @family.part(ask.number())
    def square(product):
        return product**2 * Fraction(10001, 10000)

    problem = blueprint(family, tmp_path).solve({"a": 3, "b": 11})
    with pytest.raises(pytest.fail.Exception, match="'square'"):
        assert_keys_agree(problem, {"product": 33, "square": 1089})


def test_an_exact_key_that_floats_contradict(family, faults):
    @family.part(ask.number())
    def twice(product):
        return product * (2 if isinstance(product, float) else 3)

    assert "exact and float arithmetic agree on 'twice'" in faults()


def test_a_float_in_an_exact_key(family, faults):
    @family.part(ask.number())
    def tenth(product):
        return product * 0.1

    assert "'tenth' returned a float" in faults()


@pytest.mark.parametrize("ratio", ["1", "1.02"])
def test_a_tie_or_near_tie(family, faults, ratio):
    @family.part(ask.choice(ask.classes(2)))
    def winner(product):
        return largest(["w1", "w2"], [product, product * Fraction(ratio)])

    assert "no near-tie in 'winner'" in faults()


def test_a_mistake_that_would_pass(family, faults):
    @family.steps["product"].mistake("Nearly.")
    def nearly(given):
        return given.a * given.b * Fraction("1.005")

    assert "the mistake 'nearly' is marked wrong" in faults()


def test_two_mistakes_that_look_alike(family, faults):
    @family.steps["product"].mistake("You added the other way round.")
    def summed(given):
        return given.b + given.a

    assert "the mistakes 'added' and 'summed' differ" in faults()


def test_a_mistake_that_changes_nothing_does_not_apply(family, faults):
    family.mistakes.pop()

    @family.steps["product"].mistake("You swapped them.")
    def swapped(given):
        return given.b * given.a

    assert "at least 2 mistakes apply" in faults()


def test_a_subtraction_that_cancels(family, faults):
    @family.step()
    def nearly(product):
        return product * Fraction("0.99")

    @family.part(ask.number())
    def gap(product, nearly):
        return (product - nearly) * 1000

    assert "carrying four figures is enough for 'gap'" in faults()


@pytest.mark.parametrize(("nudge", "fair"), [("1/10", True), ("1/21", False)])
def test_short_numbers_may_be_spared_from_rounding(family, faults, nudge, fair):
    family.short_is_exact = True

    @family.step()
    def nearly(product):
        return product + 200 + Fraction(nudge)

    @family.part(ask.number())
    def gap(product, nearly):
        return (nearly - product - 200) * 1234

    assert ("carrying four figures is enough for 'gap'" not in faults()) == fair


@pytest.mark.parametrize("blind", [lambda g: g.b, lambda g: g.a / g.a, lambda g: g.a / g.a / 2])
def test_a_blind_answer_that_is_right(family, faults, blind):
    @family.part(ask.number())
    def easy(given):
        return blind(given)

    assert "no blind answer is right for 'easy'" in faults()


def test_a_part_that_depends_on_the_length_of_a_direction(family, faults):
    @family.part(ask.direction())
    def axis(given):
        return (given.a, given.b)

    @family.part(ask.number())
    def length(axis):
        return 7 * axis[0] + axis[1]

    assert "'length' allows any multiple of 'axis'" in faults()


def test_a_choice_that_is_always_the_same(family, faults):
    @family.part(ask.choice(ask.words("yes", "no")))
    def positive(product):
        return "yes" if product > 0 else "no"

    assert "'positive' is yes in 60 of 60 draws" in faults(60)


def test_an_own_rule_is_named(family, faults):
    family.rule("the product is huge")(lambda product: product > 1000)
    assert "broke the rule: the product is huge" in faults()


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"statement": "It is $<< product >>$."}, "line 7: 'product' is undefined"),
        ({"hint_product": "It is $<< value >>$."}, "'value'"),
        ({"statement": "$1 - << -given.a >>$"}, "prints '- -'"),
        ({"statement": r"$\unknown{x}$"}, r"\unknown"),
        ({"statement": "<% if %>"}, "toy.md.j2, line 7"),
    ],
)
def test_faulty_text(faults, sections, message):
    assert message in faults(**sections)


def test_a_statement_cannot_show_a_figure_of_the_answer(family, faults):
    @family.figure
    def picture(product):
        return None

    assert "would give away 'product'" in faults(statement='<< figure("picture") >>')


def test_an_error_names_the_file_the_step_and_the_seed(family, tmp_path):
    @family.part(ask.number())
    def broken(given):
        return given.c

    with pytest.raises(AuthorError, match=r"seed 4: .*test_vet\.py, line \d+, 'broken' raised"):
        blueprint(family, tmp_path).draw(4)


def test_a_step_cannot_ask_for_an_unknown_name(family):
    with pytest.raises(AuthorError, match="Did you mean 'product'"):
        family.part(ask.number())(lambda prodcut: prodcut)
