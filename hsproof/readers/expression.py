"""The expression language: its grammar and operators. Its named functions are in `calls`."""

from typing import Any

from flint import fmpq
from lark import Token

from hsproof.kernel.errors import InputError
from hsproof.kernel.function import Function, constant
from hsproof.readers import calls
from hsproof.readers.circuit import Circuit, Form, integer
from hsproof.readers.operands import Bit, Operand, as_form, as_number, as_wire
from hsproof.readers.syntax import (
    NUMBER,
    RELATION,
    number_of,
    parse,
    power,
    relation_of,
    unknown_name,
)

_GRAMMAR = rf"""
start: argument
?any: all (OR all)*
?all: comparison (AND comparison)*
?comparison: sum (RELATION sum)*
?sum: product (SIGN product)*
?product: unary (TIMES unary | adjacent)*
?adjacent: juxtaposed | juxtaposed POWER unary -> power
?unary: SIGN unary -> signed | NOT unary -> negation | power
?power: atom (POWER unary)?
?atom: NUMBER -> number | juxtaposed
?juxtaposed: VARIABLE -> variable
    | NAME -> name
    | CALL arguments (";" arguments)? ")" -> call
    | TABLE (";" arguments)? ")" -> table
    | "(" any ")"
arguments: (argument ("," argument)* ","?)?
?argument: any | VARIABLE ".." VARIABLE -> spread

OR: /\|\|?/
AND: /&&?/
NOT: "~"
SIGN: /[+-]/
TIMES: /[*\/]/
POWER: "^"
RELATION: {RELATION}
NUMBER: {NUMBER}
VARIABLE.4: /[xb][0-9]+/
TABLE.3: /table\s*\([^;()]*/
CALL.2: /[a-z_][a-z_0-9]*\s*\(/
NAME: /[a-z_][a-z_0-9]*/
%ignore /\s+/
"""


def read_expression(text: str) -> Function:
    builder = _Builder()
    return builder.circuit.function(parse(_GRAMMAR, text, builder.build))


def read_constant(text: str) -> fmpq:
    builder = _Builder()
    value: fmpq = parse(
        _GRAMMAR,
        text,
        lambda rule, parts: as_number(parts[0]) if rule == "start" else builder.build(rule, parts),
    )
    return value


class _Builder:
    """One method for each rule of the grammar, from its children's values to its own."""

    def __init__(self) -> None:
        self.circuit = Circuit()

    def build(self, rule: str, children: list[Any]) -> Any:
        return getattr(self, f"_{rule}")(*children)

    def _start(self, value: Operand | list[Operand]) -> int:
        if isinstance(value, list):
            raise InputError("a range of variables is not a function; write maj(x1..x9), say")
        return as_wire(value, self.circuit)

    def _any(self, *parts: Any) -> int:
        return self.circuit.any_of([as_wire(part, self.circuit) for part in parts[::2]])

    def _all(self, *parts: Any) -> int:
        return self.circuit.all_of([as_wire(part, self.circuit) for part in parts[::2]])

    def _comparison(self, left: Operand, relation: Token, right: Operand, *chain: Any) -> int:
        if chain:
            raise InputError("comparisons cannot be chained; join them with &")
        difference = as_form(left).add_form(as_form(right), -1)
        return self.circuit.comparison(difference, relation_of(relation))

    def _sum(self, first: Operand, *rest: Any) -> Form:
        total = as_form(first)
        for sign, term in zip(rest[::2], rest[1::2], strict=True):
            total.add_form(as_form(term), 1 if sign == "+" else -1)
        return total

    def _product(self, first: Operand, *rest: Any) -> Form:
        product, dividing = as_form(first), False
        for part in rest:
            if isinstance(part, Token):
                dividing = part == "/"
                continue
            factor = as_form(part)
            if factor.terms and (dividing or product.terms):
                raise InputError("a product or quotient of variables is not linear; use and or xor")
            if factor.terms:
                product, factor = factor, product
            if dividing and factor.constant == 0:
                raise InputError("division by zero")
            product = self._scaled(product, 1 / factor.constant if dividing else factor.constant)
            dividing = False
        return product

    def _signed(self, sign: Token, value: Operand) -> Form:
        return self._scaled(as_form(value), fmpq(1 if sign == "+" else -1))

    def _scaled(self, form: Form, factor: fmpq) -> Form:
        self.circuit.reserve(max(len(form.terms) - 1, 0))
        return Form().add_form(form, factor)

    def _negation(self, _: Token, value: Operand) -> Operand:
        if isinstance(value, Bit):
            return Bit(value.wire, -value.sign)
        return self.circuit.negation(as_wire(value, self.circuit))

    def _power(self, base: Operand, _: Token, exponent: Operand) -> Form:
        if as_form(base).terms or as_form(exponent).terms:
            raise InputError("^ is a power of numbers; for exclusive or, write xor(f, g)")
        return Form(power(as_number(base), as_number(exponent)))

    def _number(self, token: Token) -> Form:
        return Form(number_of(token))

    def _variable(self, token: Token) -> Operand:
        wire = self.circuit.variable(integer(token[1:]))
        return wire if token[0] == "x" else Bit(wire, 1)

    def _spread(self, first: Token, last: Token) -> list[Operand]:
        low, high = (self.circuit.variable(integer(end[1:])) for end in (first, last))
        if first[0] != last[0] or low > high:
            raise InputError("a range runs upward over one letter, as in x1..x9")
        self.circuit.reserve(high - low + 1)
        return [wire if first[0] == "x" else Bit(wire, 1) for wire in range(low, high + 1)]

    def _name(self, token: Token) -> int:
        if token in calls.NAMES:
            raise InputError(f"{token} takes its arguments in brackets, as in {token}(...)")
        if token not in ("true", "false"):
            raise unknown_name(token, ["true", "false", "x1"])
        return self.circuit.add(constant(token == "true"))

    def _arguments(self, *parts: Operand | list[Operand]) -> list[Operand]:
        return [each for part in parts for each in (part if isinstance(part, list) else [part])]

    def _call(self, opening: Token, *groups: list[Operand]) -> Operand:
        return calls.call(self.circuit, opening[:-1].rstrip(), *groups)

    def _table(self, opening: Token, inputs: list[Operand] | None = None) -> int:
        return calls.table(self.circuit, opening.partition("(")[2], inputs)
