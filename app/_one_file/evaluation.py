"""The value of an expression: exact from exact inputs, and in floats if any input is one."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from pencilml._one_file.expressions import ExpressionError, Tree
from pencilml._one_file.numbers import sign
from pencilml._one_file.operations import CONSTANTS, OPERATIONS
from pencilml.generator.values import leaves, map_leaves, to_float


def evaluate(tree: Tree, values: Mapping[str, Any]) -> Any:
    used = {name: values[name] for name in tree.names()}
    for name, value in used.items():
        if any(isinstance(leaf, str) for leaf in leaves(value)):
            raise ExpressionError(f"'{name}' is a word, not a number. Use if(condition, a, b).")
    in_floats = any(type(leaf) is float for leaf in leaves(used))
    used = map_leaves(to_float if in_floats else _exact, used)
    try:
        return _value(tree, used, 1.0 if in_floats else Fraction(1))
    except TypeError as error:
        raise ExpressionError(str(error)) from None
    except OverflowError:
        raise OverflowError("a value is beyond 1e300 or 1e-300") from None


def _exact(leaf: Any) -> Any:
    return Fraction(leaf) if type(leaf) is int else leaf


def _value(tree: Tree, values: Mapping[str, Any], one: Any) -> Any:
    operation = tree.operation
    if operation == "number":
        return one * tree.leaf
    if operation == "name":
        return values[tree.leaf]
    if operation in CONSTANTS:
        return CONSTANTS[operation](one)
    first = _value(tree.operands[0], values, one)
    if operation == "if" and type(first) is not tuple:  # The other branch may have no value.
        return _value(tree.operands[1 if sign(first) else 2], values, one)
    return OPERATIONS[operation](first, *[_value(x, values, one) for x in tree.operands[1:]])
