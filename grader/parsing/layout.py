"""What spacing means: a product, the next entry of a list, or an ambiguity to refuse."""

import math
import re
from dataclasses import dataclass, field

from pencilml.grader.errors import UnreadableError
from pencilml.grader.parsing.limits import MAX_DEPTH, too_deep
from pencilml.grader.parsing.tokens import Lexeme

_ENDS_VALUE = "nve)!"
_STARTS_VALUE = "nvefsrpb("
_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|", "": ""}
_AMBIGUITIES = [
    (
        re.compile(r"[/:]-?r?[nve](\^-?[nv])?~([vrs]|e(?!\^))|[/:]v~\(|/\([^()]*\)~\([^(),;]*\)"),
        "It is unclear where the denominator ends. Add brackets, as in 1/(2x) or (1/2)x.",
    ),
    (
        re.compile(r"[pbr]-?[nv]~[ve]|b[nv]/[nv]"),
        "It is unclear what the function applies to. Add brackets, as in ln(2/3) or ln(2)/3.",
    ),
    (re.compile(r"!!"), "Two signs such as % or ! follow one number. Please check it."),
    (
        re.compile(r"e\^-?[nv]~v"),
        "It is unclear where the exponent ends. Add brackets, as in e^(2x) or (e^2)x.",
    ),
]


@dataclass(slots=True)
class _Group:
    """An open bracket, and the spaces in it whose meaning depends on all that it holds."""

    opener: str
    arithmetic: bool
    """Whether it stands where a single number is expected, such as under a root."""
    gap_before: Lexeme | None = None
    gaps: list[Lexeme] = field(default_factory=list)
    commas: bool = False
    is_list: bool = False
    follows_list: bool = False


class _Layout:
    def __init__(self, lists: bool, polynomial: bool) -> None:
        self.lists = lists
        self.polynomial = polynomial
        self.groups = [_Group("", arithmetic=not lists)]
        self.done = [Lexeme("(", "")]
        self.after_list = False

    def add(self, lexeme: Lexeme, following: Lexeme) -> None:
        code, last = lexeme.code, self.done[-1]
        if code == "|":
            self.bar(lexeme)
        elif code == ")":
            self.close(lexeme.value)
            self.done.append(lexeme)
        elif code in ",;":
            self.separate(lexeme, following)
        else:
            if code == "f":
                _settle_function(lexeme, following)
            elif code == "/" and lexeme.spaced:
                lexeme.code = ":"
            gap = self.join(lexeme, following) if last.code in _ENDS_VALUE else None
            if code == "(":
                self.open(lexeme, last, gap)
            self.done.append(lexeme)
            self.after_list = self.after_list and code == "!"

    def bar(self, lexeme: Lexeme) -> None:
        if self.groups[-1].opener == "|" and self.done[-1].code in _ENDS_VALUE:
            self.close("|")
            self.done.append(Lexeme(")", "|"))
        else:
            opener = Lexeme("(", "|")
            self.add(Lexeme("f", "abs", lexeme.spaced), opener)
            self.add(opener, opener)

    def open(self, lexeme: Lexeme, last: Lexeme, gap: Lexeme | None) -> None:
        if len(self.groups) > MAX_DEPTH:
            raise too_deep()
        nested = len(self.groups) > 1 and lexeme.value != "["
        argument = last.code in "fs/:^" and last.value not in ("diag", "array")
        arithmetic = (
            argument or nested or not (self.lists or (self.polynomial and lexeme.value == "["))
        )
        self.groups.append(_Group(str(lexeme.value), arithmetic, gap, follows_list=self.after_list))

    def close(self, closer: object) -> None:
        group = self.groups.pop()
        if _CLOSERS[group.opener] != closer:
            raise UnreadableError("The brackets do not match. Check that each one is closed.")
        if self.done[-1].code in ",;":
            self.done.pop()
        if not (group.commas or group.arithmetic):
            for gap in group.gaps:
                if gap.spaced:
                    gap.code, group.is_list = ",", True
        self.after_list = group.is_list
        if group.is_list and (before := group.gap_before):
            # A number before a list scales it. A list before a list is the previous row.
            rows = group.follows_list and self.lists
            before.code, before.value, before.spaced = "," if rows else "*", "*", False
        if group.is_list and self.groups and group.opener != "|" and not group.arithmetic:
            self.groups[-1].is_list = True

    def separate(self, lexeme: Lexeme, following: Lexeme) -> None:
        last, group = self.done[-1], self.groups[-1]
        if lexeme.value in ("\t", "\n") and (
            last.code not in _ENDS_VALUE + "," or (last.code, lexeme.code) == (",", ",")
        ):
            return
        if last.code == "," and lexeme.code == ";":
            self.done.pop()
        group.is_list = True
        group.commas = group.commas or lexeme.code == ","
        self.done.append(lexeme)

    def join(self, lexeme: Lexeme, following: Lexeme) -> Lexeme | None:
        """Put in what is understood between a value and the lexeme after it."""
        last, group = self.done[-1], self.groups[-1]
        in_list = lexeme.spaced and (self.lists or not group.arithmetic)
        in_list = in_list and not (group.arithmetic and last.value == "factorial")
        signs_entry = lexeme.code == "-" and in_list and not following.spaced
        if lexeme.code not in _STARTS_VALUE and not signs_entry:
            return None
        number = following if signs_entry else lexeme
        if in_list and number.code == "n" and (last.code == "n" or not signs_entry):
            gap = Lexeme(",", ",")
            group.is_list = True
        elif signs_entry:
            gap = Lexeme("", "")
        elif (
            lexeme.code == "n"
            and (last.code == "n" or lexeme.spaced)
            and not self.ends_factor(lexeme, following)
        ):
            raise UnreadableError(
                "Two numbers stand side by side. Give one answer, or put an operator between them."
            )
        else:
            plain = lexeme.spaced or (self.polynomial and not isinstance(lexeme.value, float))
            gap = Lexeme("*" if plain else "~", "*")
        if in_list:
            gap.spaced = True
            group.gaps.append(gap)
        self.done.append(gap)
        return gap

    def ends_factor(self, number: Lexeme, following: Lexeme) -> bool:
        """Whether a space before this number multiplies, as in "3! 2!" and "0.3^2 0.7^3"."""
        last, codes = self.done[-1], "".join([lexeme.code for lexeme in self.done[-4:]])
        if last.code == "n":
            is_raised = following.code == "^" or following.value == "factorial"
            return number.spaced and (
                codes.endswith(("^n", "^-n")) or (is_raised and codes[-2] != "/")
            )
        if last.code == ")":
            return not (len(self.done) == 4 and codes == "((n)")  # As in "(2) 0.5", an item.
        return last.value in ("factorial", math.pi)


def _settle_function(function: Lexeme, following: Lexeme) -> None:
    root = function.value in ("sqrt", "cbrt")
    if following.code == "(":
        function.code = "s" if root else "f"
    else:
        function.code = "r" if root else "b" if following.spaced else "p"


def arrange(
    lexemes: list[Lexeme], *, lists: bool = False, polynomial: bool = False
) -> list[Lexeme]:
    """The lexemes with products and separators made explicit.

    With `lists`, a space can separate entries. With `polynomial`, no variable can be in a
    denominator or under a root, which leaves 1/2x only one reading.
    """
    layout = _Layout(lists, polynomial)
    for lexeme, following in zip(lexemes, [*lexemes[1:], Lexeme(")", "")], strict=False):
        layout.add(lexeme, following)
    layout.close("")
    arranged = [lexeme for lexeme in layout.done[1:] if lexeme.code]
    codes = "".join([lexeme.code for lexeme in arranged])

    if "~" in codes or "b" in codes or "!" in codes:
        for pattern, advice in _AMBIGUITIES:
            if pattern.search(codes):
                raise UnreadableError(advice)
    return arranged
