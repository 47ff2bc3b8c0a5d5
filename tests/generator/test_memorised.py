import json

import pytest

from pencilml.generator import ask
from pencilml.generator.audit import audit
from pencilml.generator.memorised import Memorised
from support.commands import run
from support.toy import blueprint, product_family


@pytest.fixture
def leaky(tmp_path):
    """Three of its four marks go to a key that never changes."""
    family = product_family(marks=1)

    @family.part(ask.number(), marks=3)
    def constant(given):
        return 1234

    return blueprint(family, tmp_path)


def test_the_share_is_of_marks_and_is_given_by_part(leaky):
    memorised = Memorised(lenders=2)
    assert memorised.share is None
    for a, b in [(3, 11), (4, 11), (11, 3)]:
        memorised.add(leaky.solve({"a": a, "b": b}))
    assert memorised.by_part == {"product": pytest.approx(1 / 3), "constant": 1}
    assert memorised.share == pytest.approx((0.75 + (1 + 0.75) / 2) / 2)


def test_a_verdict_waits_for_enough_draws(leaky, tmp_path):
    assert not audit(leaky, "standard", 49).memorised.is_surely_too_high
    memorised = audit(leaky, "standard", 50).memorised
    assert memorised.is_surely_too_high
    assert "'constant'" in memorised.complaint and "'product'" not in memorised.complaint
    sound = blueprint(product_family(), tmp_path)
    assert not audit(sound, "standard", 50).memorised.is_surely_too_high


def test_an_authors_family_is_warned_and_still_passes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("new fixed")
    code = tmp_path / "families/fixed.py"
    code.write_text(code.read_text() + "\nfamily.drawer = lambda *_: Givens(4, 5, 3, -2)\n")
    printed = run("vet fixed --families families --draws 50").stdout
    assert "memorised keys earn 100% of the marks" in printed and "WARNING" in printed
    (family,) = json.loads(run("vet fixed --families families --draws 2 --json").stdout)["families"]
    assert family["passed"] and family["levels"][0]["memorised"] == 1
