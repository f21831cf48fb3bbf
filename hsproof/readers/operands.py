"""What a part of an expression can be, and what it counts as where another kind is needed."""

from typing import NamedTuple

from flint import fmpq

from hsproof.kernel.errors import InputError
from hsproof.readers.circuit import Circuit, Form


class Bit(NamedTuple):
    """A variable, or with sign -1 its negation, that counts as 0 or 1 in a form."""

    wire: int
    sign: int


# An int is a wire, which counts as +1 or -1 in a form. A number is a form with no terms.
Operand = int | Bit | Form
_ONE = fmpq(1)


def as_form(value: Operand) -> Form:
    if isinstance(value, Form):
        return value
    if isinstance(value, Bit):
        return Form().add_bit(value.wire, _ONE, value.sign)
    return Form().add_wire(value, _ONE)


def as_number(value: Operand) -> fmpq:
    if not isinstance(value, Form) or value.terms:
        raise InputError("a number is needed here")
    return value.constant


def as_wire(value: Operand, circuit: Circuit) -> int:
    if isinstance(value, int):
        return value
    if isinstance(value, Bit):
        return value.wire if value.sign > 0 else circuit.negation(value.wire)
    if not value.terms:
        raise InputError("a number is not a Boolean function; the constants are true and false")
    if len(value.terms) > 1 or value.constant or abs(*value.terms.values()) != 1:
        raise InputError("a linear form is not a Boolean function; compare it, as in ... >= 0")
    ((wire, sign),) = value.terms.items()
    return wire if sign > 0 else circuit.negation(wire)
