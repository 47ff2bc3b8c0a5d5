"""How well a classifier tells positives from negatives.

A measure whose denominator is 0 raises `ZeroDivisionError`.

>>> table = confusion(positives=[9, 6, 4], negatives=[6, 2], threshold=5)
>>> table, precision(table), auc([9, 6, 4], [6, 2])
(Confusion(tp=2, fn=1, fp=1, tn=1), Fraction(2, 3), Fraction(3, 4))
"""

from typing import NamedTuple

from pencilml.solvers.exact import Matrix, Numbers, Real, divide


class Confusion(NamedTuple):
    """True positives, false negatives, false positives and true negatives."""

    tp: Real
    fn: Real
    fp: Real
    tn: Real


def confusion(positives: Numbers, negatives: Numbers, threshold: Real) -> Confusion:
    """From each class's scores. A score of at least the threshold is predicted positive."""
    tp, fp = (sum(score >= threshold for score in scores) for scores in (positives, negatives))
    return Confusion(tp, len(positives) - tp, fp, len(negatives) - fp)


def accuracy(table: Confusion) -> Real:
    """(TP + TN) / n."""
    return divide(table.tp + table.tn, sum(table))


def precision(table: Confusion) -> Real:
    """TP / (TP + FP)."""
    return divide(table.tp, table.tp + table.fp)


def recall(table: Confusion) -> Real:
    """TP / (TP + FN), the true positive rate."""
    return divide(table.tp, table.tp + table.fn)


def specificity(table: Confusion) -> Real:
    """TN / (FP + TN), the true negative rate."""
    return divide(table.tn, table.fp + table.tn)


def false_positive_rate(table: Confusion) -> Real:
    """FP / (FP + TN)."""
    return divide(table.fp, table.fp + table.tn)


def f1(precision: Real, recall: Real) -> Real:
    """The harmonic mean 2PR / (P + R), which is 0 if either is."""
    return divide(2 * precision * recall, precision + recall) if precision and recall else 0


def roc(positives: Numbers, negatives: Numbers) -> Matrix:
    """(false positive rate, true positive rate) as the threshold falls past each score."""
    thresholds = sorted({*positives, *negatives}, reverse=True)
    tables = (confusion(positives, negatives, threshold) for threshold in thresholds)
    return ((0, 0), *((false_positive_rate(table), recall(table)) for table in tables))


def auc(positives: Numbers, negatives: Numbers) -> Real:
    """The area under the ROC curve: the share of pairs that the positive wins, a tie being ½."""
    halves = sum((p > n) + (p >= n) for p in positives for n in negatives)
    return divide(halves, 2 * len(positives) * len(negatives))
