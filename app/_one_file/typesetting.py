"""An expression as TeX, in its names or with tags that put the numbers in."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pencilml._one_file.evaluation import evaluate
from pencilml._one_file.expressions import Tree
from pencilml._one_file.operations import CONDITIONS
from pencilml.generator.notation import tex
from pencilml.render.formula.symbols import ATOMS

_CONDITION, _SUM, _PRODUCT, _POWER, _ATOM = range(5)
_INFIX = {
    "+": "+",
    "-": "-",
    "*": r"\cdot",
    "@": r"\cdot",
    "dot": r"\cdot",
    "<": "<",
    "<=": r"\le",
    ">": ">",
    ">=": r"\ge",
    "==": "=",
    "!=": r"\ne",
    "and": r"\text{ and }",
    "or": r"\text{ or }",
}
_BINDING = dict.fromkeys(CONDITIONS, _CONDITION) | {
    **dict.fromkeys(("+", "-", "negate"), _SUM),
    **dict.fromkeys(("*", "@", "dot", "/"), _PRODUCT),
    **dict.fromkeys(("^", "transpose", "inv", "factorial", "entry"), _POWER),
}
_AROUND = {
    "/": r"\frac{%s}{%s}",
    "binomial": r"\binom{%s}{%s}",
    "sqrt": r"\sqrt{%s}",
    "abs": r"\left\lvert %s \right\rvert",
    "norm": r"\left\lVert %s \right\rVert",
    "floor": r"\left\lfloor %s \right\rfloor",
    "ceil": r"\left\lceil %s \right\rceil",
}
_AFTER = {"transpose": r"^{\top}", "inv": "^{-1}", "factorial": "!"}
_WORDS = {"pi": r"\pi", "e": "e", "log2": r"\log_2", "log10": r"\log_{10}"}


def name_tex(name: str) -> str:
    r"""`w_1` and `w1` as `w_{1}`, `lambda` as `\lambda`, and anything longer as words."""
    found = re.fullmatch(r"([A-Za-z]+)(?:_?(\d+)|_([A-Za-z]))?", name)
    if found and (atom := ATOMS.get(found[1]) or ATOMS.get("\\" + found[1])):
        index = found[2] or found[3]
        if atom.role == "letter":
            return "\\" * (len(found[1]) > 1) + found[1] + (f"_{{{index}}}" if index else "")
    return rf"\text{{{name.replace('_', ' ')}}}"


@dataclass(frozen=True)
class Typesetter:
    sample: Mapping[str, Any]
    """Values of the right shapes."""
    tags: Mapping[str, str] | None = None
    """For each name, the Jinja expression of the number to put in."""

    def write(self, tree: Tree, context: int = _CONDITION) -> str:
        if tree.operation == "name" and self.tags:
            form = "factor" if context > _SUM else "tex"
            return f"<< {self.tags[tree.leaf]}|{form} >>"
        if tree.operation in CONDITIONS and context > _CONDITION:
            return rf"\left[{self._bare(tree)}\right]"
        binding = _BINDING.get(tree.operation, _ATOM)
        if tree.operation == "/" and context <= _PRODUCT:
            binding = _ATOM
        return _bracketed(self._bare(tree)) if binding < context else self._bare(tree)

    def _bare(self, tree: Tree) -> str:
        operation, operands = tree.operation, tree.operands
        if not operands:
            leaf = tree.leaf
            return _WORDS.get(operation) or (name_tex(leaf) if operation == "name" else tex(leaf))
        if operation in _INFIX:
            return self._infix(tree)
        if operation in _AROUND:
            return _AROUND[operation] % tuple(self.write(x, _SUM) for x in operands)
        if operation == "negate":
            return "-" + self.write(operands[0], _PRODUCT)
        if operation in ("^", "entry", *_AFTER):
            script = f"{'^' if operation == '^' else '_'}{{{self.write(operands[-1], _SUM)}}}"
            return self._base(operands[0], operation) + _AFTER.get(operation, script)
        listed = _bracketed(r",\ ".join(map(self.write, operands)))
        word = _WORDS.get(operation) or rf"\operatorname{{{operation}}}"
        return listed if operation == "list" else word + listed

    def _base(self, tree: Tree, operation: str) -> str:
        if tree.operation == "name" and self.tags:
            return f'<< power({self.tags[tree.leaf]}, "")[:-3] >>'
        written = self.write(tree, _ATOM)
        is_crowded = ("_" in written and operation == "entry") or written.startswith(r"\frac")
        return _bracketed(written) if is_crowded else written

    def _infix(self, tree: Tree) -> str:
        operation, (first, *others) = tree.operation, tree.operands
        sign, binding = _INFIX[operation], _BINDING[operation]
        if operation == "*" and all(map(self._is_list, tree.operands)):
            sign = r"\odot"
        if operation in ("and", "or"):
            joined = [(self.write(x), x.operation in ("and", "or")) for x in tree.operands]
            return sign.join(_bracketed(text) if is_joined else text for text, is_joined in joined)
        is_vector_product = sign == r"\odot" or operation in ("@", "dot")
        left = self.write(first, max(binding + is_vector_product, _SUM))
        return f" {sign} ".join([left, *(self.write(x, binding + 1) for x in others)])

    def _is_list(self, tree: Tree) -> bool:
        try:
            return type(evaluate(tree, self.sample)) is tuple
        except (ArithmeticError, ValueError):
            return False


def _bracketed(written: str) -> str:
    return rf"\left({written}\right)"
