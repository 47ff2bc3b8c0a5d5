"""The LALR parser. It calculates as it reduces, so a number never becomes a tree."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedToken
from lark.lexer import Lexer

from pencilml.grader.arithmetic import Value, apply
from pencilml.grader.arrays import Array, diagonal, stack
from pencilml.grader.kind import UnreadableError
from pencilml.grader.tokens import Lexeme

_TERMINALS = {
    code: terminal
    for terminal, codes in {
        "VALUE": "nve",
        "SIGN": "-",
        "TIMES": "*/:~",
        "POWER": "^",
        "POSTFIX": "!",
        "PREFIX": "pbr",
        "FUNCTION": "fs",
        "OPEN": "(",
        "_CLOSE": ")",
        "_COMMA": ",",
        "_SEMICOLON": ";",
    }.items()
    for code in codes
}
_ARGUMENTS = {"log": (1, 2), "binomial": (2,), "root": (2,), "^": (2,), "/": (2,)}


class _Lexemes(Lexer):
    def __init__(self, _configuration: object) -> None:
        pass

    def lex(self, lexemes: list[Lexeme]) -> Iterator[Token]:  # type: ignore[override]
        for lexeme in lexemes:
            token = Token(_TERMINALS[lexeme.code], "")
            token.value = lexeme.value
            yield token


class _Calculator(Transformer[Token, Any]):
    def first(self, children: list[Any]) -> list[Any]:
        return children

    def next(self, children: list[Any]) -> Any:
        children[0].append(children[1])
        return children[0]

    def value(self, children: list[Any]) -> Any:
        return children[0].value

    def binary(self, children: list[Any]) -> Value:
        return apply(children[1].value, children[0], children[2])

    def signed(self, children: list[Any]) -> Any:
        return apply("negate", children[1]) if children[0].value == "-" else children[1]

    def postfix(self, children: list[Any]) -> Value:
        operand, mark = children
        return apply("/", operand, 100.0) if mark.value == "%" else apply(mark.value, operand)

    def bracket(self, children: list[Any]) -> Value:
        opener, rows = children
        return stack(rows) if opener.value == "[" else _only(rows)

    def call(self, children: list[Any]) -> Value:
        return _call(children[0].value, children[1])

    def call_on_rows(self, children: list[Any]) -> Value:
        return _call(children[0].value, _only(children[2]))


def _only(rows: list[list[Value]]) -> Value:
    return rows[0][0] if len(rows) == len(rows[0]) == 1 else stack(rows)


def _call(function: str, argument: Value) -> Value:
    arguments = argument.entries if isinstance(argument, Array) else [argument]
    if function == "array":
        return argument
    if function == "diag":
        return diagonal(arguments)
    if function.startswith("log_"):
        return apply("/", apply("log", argument), apply("log", float(function[4:])))
    count = len(arguments)
    if not (count > 1 if function in ("max", "min") else count in _ARGUMENTS.get(function, (1,))):
        raise UnreadableError("A function here is given the wrong number of values.")
    return apply(function, *arguments)


@cache
def _parser() -> Lark:
    grammar = files(__package__).joinpath("answer.lark").read_text(encoding="utf-8")
    return Lark(grammar, start="rows", parser="lalr", lexer=_Lexemes, transformer=_Calculator())


def calculate(lexemes: list[Lexeme]) -> Value:
    try:
        return _only(_parser().parse(lexemes))  # type: ignore[arg-type]
    except UnexpectedToken as error:
        if error.token.type == "$END":
            raise UnreadableError("This stops before it is finished. Please complete it.") from None
        raise UnreadableError(
            "A number is missing next to an operator, comma or bracket. Please check it."
        ) from None
