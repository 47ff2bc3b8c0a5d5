import pytest
from scipy import stats

from pencilml.solvers import significance


def test_the_tables_are_the_rounded_quantiles():
    for percent, z in significance.Z.items():
        assert float(z) == round(stats.norm.interval(percent / 100)[1], 3)
    for percent, value in significance.CHI_SQUARED.items():
        assert float(value) == round(stats.chi2.isf(percent / 100, 1), 3)


@pytest.mark.parametrize(("b", "c"), [(0, 1), (4, 4), (4, 5), (0, 9), (13, 3), (21, 39)])
def test_mcnemar_agrees_with_scipy(b, c):
    assert significance.mcnemar_exact(b, c) == pytest.approx(stats.binomtest(b, b + c).pvalue)
    assert significance.mcnemar(b, c) == pytest.approx(stats.chisquare([b, c]).statistic)
