"""Equals signs in an answer: a name before the value, a chain of values, or named entries."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

from pencilml.grader.errors import UnreadableError
from pencilml.grader.parsing.arithmetic import FUNCTIONS
from pencilml.grader.parsing.limits import MAX_CHAIN
from pencilml.grader.parsing.text import split_outside_brackets, unwrapped
from pencilml.grader.parsing.tokens import CONSTANTS, scan

V = TypeVar("V")

EQUALS = re.compile(r"(?<![<>!])=(?!>)|:(?= )")
_SUBSCRIPT = r"_?\d(?:, ?\d)+|(?<=_[nkt])[-+]1|(?<=\w[nkt])[-+]1(?=\([a-z])"
"""One that was typed without its braces, as in "a_1,2" and "p_n+1(x)"."""
_NAME = re.compile(rf"([^\W\d]\w*?)(?:{_SUBSCRIPT})?['*]*(?:\([\w, |;=]*\)|\[[\w, |]*\])?")
_INNERMOST = re.compile(r"[(\[{][^()\[\]{}]*[)\]}]")
_NOT_IN_A_NAME = re.compile(r"(?<![\w^])(?<!\^-)\.?\d|[,;<>!±?\n]|^-(?! *l)")
_REMAINDER = r"1 ?- ?(?=[a-z]{1,9}_?1 ?- ?[a-z])"
"""The start of the name of a last probability, as in "1 - p1 - p2"."""
_PART_OF_A_NAME = re.compile(
    rf"^{_REMAINDER}|^1 ?- ?(?=[Pp]\()|^[12] ?/ ?(?=\|)|(?<=[A-Za-z]) (?=\d(?: [a-z]|$))"
)
"""What is no value in "1 - P(A)", "2/|w|" and "lambda 1"."""
_INDEX = re.compile(r"\d*\.\d+|\d+")
_ALPHABETS = {"xy", "xyz", "ab", "abc", "abcd", "abcde"}
_QUALIFIED = re.compile(r"(?i)\bnot|\bnon|[-~¬!|]|\^c")
"""A negation or a condition, which changes what is named even if every name has it."""
_HEDGE = re.compile(r"\b(?:or|maybe|either)\b|^not\b", re.IGNORECASE)
_DECIMALS_ONLY = re.compile(r"(?:[-\d\s.,;%()\[\]{}']|[eE][-+]?\d|\^T)*")
_BETWEEN_ENTRIES = re.compile(
    rf"(?:[,;\n\t&]|\b(?:and|or)\b)(?:\s|and\b){{0,9}}(?=[^\W\d]|∂|{_REMAINDER})"
    r"|(?<=[\d)])(?<![a-z] \d) {1,9}(?=(?:[^\W\d]|∂)[^\s=]{0,30} ?=)"
)


def is_name(text: str, variables: Collection[str] = ()) -> bool:
    """Whether the text names a quantity, as `P(w1|x)` and `sigma^2` do, and gives no value."""
    if _HEDGE.search(text) or not re.search(r"[^\W\d_]", text):
        return False
    simple = _NAME.fullmatch(text)
    if simple and (text in FUNCTIONS or not _starts_with_function(simple[1])):
        return True
    if re.fullmatch(r"[^\W\d]\w*(?:, ?[^\W\d]\w*)+", text):
        return not _is_expression(text, variables)
    outline, count = _PART_OF_A_NAME.sub("", text), 1
    while count:
        outline, count = _INNERMOST.subn("", outline)
    return not _NOT_IN_A_NAME.search(outline) and not _is_expression(text, variables)


def _starts_with_function(name: str) -> bool:
    return name.lower() not in CONSTANTS and _is_expression(name, ())


def _is_expression(text: str, variables: Collection[str]) -> bool:
    try:
        scan(
            re.sub(r"\^\{?T\}?|(?<=[\d)]) *x *(?=[\d(])", " ", text), dict.fromkeys(variables, 0.0)
        )
    except UnreadableError:
        return False
    return True


def members(text: str, variables: Collection[str] = ()) -> list[str]:
    """The values that the text says are equal, without the names that lead up to them.

    >>> members("P(y=1|x) = 3/7 = 0.429")
    ['3/7', '0.429']
    """
    if "=" not in text and ":" not in text:
        return [text]
    pieces = split_outside_brackets(text, EQUALS)
    if not pieces[-1]:
        raise UnreadableError("Nothing follows the equals sign. Please complete the answer.")
    pieces = [piece for piece in pieces if piece]
    while len(pieces) > 1 and is_name(pieces[0], variables):
        del pieces[0]
    if len(pieces) > 1 and "=" not in text:
        raise UnreadableError('The symbol ":" has no meaning here. For a ratio, type a fraction.')
    return pieces


def read_chain(
    text: str,
    read: Callable[[str], V],
    matches: Callable[[V, V], bool],
    numbers: Callable[[V], Sequence[float]] | None = None,
    variables: Collection[str] = (),
) -> V:
    """The most exact member of a chain, once every other is seen to match it or round it."""
    pieces = members(text, variables)
    if len(pieces) == 1:
        return read(pieces[0])
    if len(pieces) > MAX_CHAIN:
        raise UnreadableError(f"This chains over {MAX_CHAIN} values. Please give only the last.")
    pieces.sort(key=lambda piece: bool(_DECIMALS_ONLY.fullmatch(piece)))
    exact = read(pieces[0])
    for piece in pieces[1:]:
        other = read(piece)
        if matches(other, exact) or matches(exact, other):
            continue
        if not (
            numbers and _DECIMALS_ONLY.fullmatch(piece) and rounds(numbers(other), numbers(exact))
        ):
            raise UnreadableError(
                "The two sides of an equals sign differ. Please give only your final answer."
            )
    return exact


def rounds(short: Sequence[float], exact: Sequence[float]) -> bool:
    """Whether each short number is the exact one, rounded or cut to the digits that it shows."""
    return len(short) == len(exact) and all(map(_rounds, short, exact))


def _rounds(short: float, exact: float) -> bool:
    if abs(short - exact) <= 1e-9 * abs(exact):
        return True
    if abs(short) in (0, 1) or not abs(short - exact) < abs(short):
        return False
    digits, exponent = f"{abs(short):.11e}".split("e")
    figures = len(digits.rstrip("0")) - 1
    unit = 10.0 ** (int(exponent) - figures + 1)
    if short == round(short) and abs(short) < 1e4:
        unit = 1.0 if abs(short) >= 10 else 0.1
    excess = (exact - short) / unit if short > 0 else (short - exact) / unit
    return -0.5 - 1e-9 <= excess < 1 - 1e-9


def named_entries(text: str) -> list[tuple[str, str]] | None:
    """The names and values in `a = 1, b = 2`, or None if the text is not of that form."""
    if text.count("=") + text.count(": ") < 2:
        return None
    entries = []
    for piece in filter(None, split_outside_brackets(unwrapped(text), _BETWEEN_ENTRIES)):
        sides = split_outside_brackets(piece, EQUALS)
        values = members(piece)
        names = sides[: len(sides) - len(values)]
        if not names:
            return None
        # "p1 = p2 = 0.5" names two entries, and "p1 = P(w1|x) = 0.5" names one.
        alike = len({re.sub(r"\d", "", name) for name in names}) == 1
        entries += [(name, "=".join(values)) for name in (names if alike else names[:1])]
    return entries if len(entries) > 1 else None


def distinguishing(names: Sequence[str]) -> list[list[str]]:
    """The names without what they all start and end with: whole words, or else letters.

    >>> distinguishing(["L_test(B)", "L_test(A)"])[0], distinguishing(["LA", "LB"])[1]
    (['b', 'a'], ['a', 'b'])
    """
    if any(map(_QUALIFIED.search, names)):
        return []
    return [
        _middles([re.findall(piece, name.lower()) for name in names])
        for piece in (r"[a-z]+|[\d.]+|[^\s_]", r"[^\s_]")
    ]


def _middles(names: list[list[str]]) -> list[str]:
    for end in (0, -1):
        while all(len(name) > 1 and name[end] == names[0][end] for name in names):
            for name in names:
                del name[end]
    return ["".join(name) for name in names]


def order_of(names: Sequence[str]) -> list[int] | None:
    """The names' positions, sorted by their indices or as x, y, z or a, b, c, if they allow it.

    >>> order_of(["P(w2|x)", "P(w1|x)"]), order_of(["slope", "intercept"])
    ([1, 0], None)
    """
    letters = next(iter(distinguishing(names)), [])
    names = [re.sub(r"[_ ]", "", name).lower().replace("omega", "w") for name in names]
    if len(set(names)) < len(names):
        raise UnreadableError("One name is given two values. Please choose one.")
    stems = sorted({_INDEX.sub("", name) for name in names})
    if len(stems) > 1 and not {"".join(stems), "".join(sorted(letters))} & _ALPHABETS:
        return None
    places = [([float(index) for index in _INDEX.findall(name)], name) for name in names]
    return sorted(range(len(names)), key=places.__getitem__)


def in_order(entries: list[tuple[str, str]]) -> list[str]:
    """The values of named entries, in the order that their names give."""
    order = order_of([name for name, _ in entries])
    if order is None:
        raise UnreadableError(
            "The order of these entries is unclear from their names. "
            "Please type just the values, in the order that the question asks for."
        )
    return [entries[position][1] for position in order]
