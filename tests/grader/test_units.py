"""The option `unit`: a value may carry the question's own unit, and no other."""

import pytest

from pencilml.grader import BadKeyError, check_answer

CM, BITS, AREA = ["cm", "centimetres"], ["bit", "bits"], ["cm^2", "square cm"]


@pytest.mark.parametrize(
    ("kind", "key", "unit", "forms"),
    [
        ("number", "0.94", BITS, ["0.94", "0.940 bits", "H = 0.94 Bits.", "0,94 bit (2 s.f.)"]),
        ("number", "log2(3)", BITS, ["log2(3) bits", "log2(3) bits ≈ 1.585 bits"]),
        ("number", "3.2", CM, ["3.2cm", r"$3.2\,\text{cm}$", "3 1/5 cm", "16/5 centimetres"]),
        ("number", "4", AREA, ["4 cm²", "4 cm^2", r"4\ \mathrm{cm^{2}}", "4 square cm"]),
        ("number", "0.02", ["/g", "g^-1"], ["0.02/g", "0.02 / g", "0.02 g⁻¹", "2e-2 g^-1"]),
        ("number", "-3", ["° C"], ["-3°C", "−3 ℃"]),
        ("integer", "24", ["s"], ["24 s", "24s"]),
        ("vector", "[3, -4]", CM, ["(3 cm, -4 cm)", "[3 -4] cm", "3cm -4cm", "x=3 cm, y=-4 cm"]),
        ("interval", "(2, 5)", CM, ["(2, 5) cm", "2 cm < x < 5 cm", "2 cm to 5 cm"]),
    ],
)
def test_a_unit_is_read_only_with_the_option(kind, key, unit, forms):
    for typed in forms:
        assert check_answer(kind, key, typed, unit=unit).status == "correct", typed
    assert check_answer(kind, key, forms[-1]).status == "invalid"


@pytest.mark.parametrize(
    ("unit", "typed"),
    [
        (BITS, "2 nats"),
        (BITS, "bits"),
        (BITS, "2 bits or 3 bits"),
        (CM, "2 cm^2"),
        (CM, "2 cm ^ 2"),
        (CM, "2 cm squared"),
        (CM, "2 cm/s"),
        (AREA, "2 cm"),
        (AREA, "2 cm^25"),
        (["s"], "2 ms"),
        (["s"], "2 s 500"),
    ],
)
def test_any_other_unit_is_refused(unit, typed):
    assert check_answer("number", "2", typed, unit=unit).status == "invalid"


def test_a_unit_changes_no_value():
    assert check_answer("number", "2", "3 min", unit=["min"]).status == "incorrect"
    assert check_answer("number", "2", "2 min(3, 4)", unit=["min"]).read_as == "6"


@pytest.mark.parametrize("unit", ["cm", [""], ["1/s"], [3]])
def test_a_bad_option_is_the_authors_error(unit):
    with pytest.raises(BadKeyError, match="unit"):
        check_answer("number", "2", "2", unit=unit)
