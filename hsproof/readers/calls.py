"""The named functions of the expression language."""

import re

import numpy as np
from flint import fmpq

from hsproof.kernel.errors import InputError
from hsproof.kernel.function import Parity, Table
from hsproof.readers.circuit import Circuit, Form, check_size
from hsproof.readers.operands import Operand, as_form, as_number, as_wire
from hsproof.readers.syntax import unknown_name

# Each name's usage, and how many arguments it takes (None for one or more).
_SIGNATURES = {
    "and": ("and(f, g, ...)", None),
    "or": ("or(f, g, ...)", None),
    "xor": ("xor(f, g, ...)", None),
    "maj": ("maj(f, g, ...)", None),
    "not": ("not(f)", 1),
    "sgn": ("sgn(linear form)", 1),
    "sum": ("sum(x1..x9)", None),
    "vote": ("vote(quota; weight, weight, ...)", 1),
    "tribes": ("tribes(width, count)", 2),
    "minsky_papert": ("minsky_papert(count, width)", 2),
    "odd_max_bit": ("odd_max_bit(n)", 1),
}
NAMES = [*_SIGNATURES, "table"]


def call(
    circuit: Circuit, name: str, arguments: list[Operand], weights: list[Operand] | None = None
) -> Operand:
    """The value of `name(arguments)`, or of `vote(arguments; weights)`."""
    if name not in _SIGNATURES:
        raise unknown_name(name, NAMES)
    usage, count = _SIGNATURES[name]
    wrong_groups = not weights if name == "vote" else weights is not None
    if wrong_groups or not arguments or count not in (None, len(arguments)):
        raise InputError(f"wrong arguments for {name}; write {usage}")
    if weights:
        return _vote(circuit, as_number(arguments[0]), list(map(as_number, weights)))
    if name == "sum":
        total = Form()
        for argument in arguments:
            total.add_form(as_form(argument))
        return total
    if name == "sgn":
        return circuit.comparison(as_form(arguments[0]), ">=")
    if name in ("tribes", "minsky_papert", "odd_max_bit"):
        return _family(circuit, name, list(map(as_number, arguments)))
    wires = [as_wire(argument, circuit) for argument in arguments]
    if name == "not":
        return circuit.negation(wires[0])
    if name == "xor":
        return circuit.add(Parity(tuple(wires)))
    return {"and": circuit.all_of, "or": circuit.any_of, "maj": circuit.majority}[name](wires)


def _vote(circuit: Circuit, quota: fmpq, weights: list[fmpq]) -> int:
    form = Form(-quota)
    for number, weight in enumerate(weights, 1):
        form.add_bit(circuit.variable(number), weight)
    return circuit.comparison(form, ">=")


def _family(circuit: Circuit, name: str, sizes: list[fmpq]) -> int:
    if any(size.q != 1 or size < 1 for size in sizes):
        raise InputError(f"the arguments of {name} are whole numbers from 1")
    n = circuit.variable((sizes[0] * sizes[1] if len(sizes) == 2 else sizes[0]).p)
    circuit.reserve(n)
    if name == "odd_max_bit":
        check_size(fmpq(2) ** n, n // 2)
        return _vote(circuit, fmpq(1), [fmpq(-2) ** i for i in range(n)])
    width = int(sizes[0 if name == "tribes" else 1].p)
    blocks = [range(start, start + width) for start in range(1, n + 1, width)]
    if name == "tribes":
        return circuit.any_of([circuit.all_of(block) for block in blocks])
    return circuit.all_of([circuit.any_of(block) for block in blocks])


def table(circuit: Circuit, entries: str, inputs: list[Operand] | None) -> int:
    """The wire for `table(entries)` or `table(entries; inputs)`."""
    digits = "".join(entries.split())
    is_hexadecimal = re.fullmatch("0x[0-9a-f]+", digits)
    if not (is_hexadecimal or re.fullmatch("[01-]+", digits)):
        raise InputError("a table holds the digits 0, 1 and -, or 0x and hexadecimal digits")
    count = 4 * (len(digits) - 2) if is_hexadecimal else len(digits)
    if count & count - 1:
        raise InputError(f"a table has a power of two of entries, not {count}")
    arity = count.bit_length() - 1
    if inputs is None:
        wires = tuple(circuit.variable(number) for number in range(1, arity + 1))
    else:
        wires = tuple(as_wire(operand, circuit) for operand in inputs)
    if len(wires) != arity:
        raise InputError(f"a table of {count} entries takes {arity} inputs, not {len(wires)}")
    if is_hexadecimal:
        return circuit.add(Table(wires, int(digits, 16).to_bytes((count + 7) // 8, "little")))
    codes = np.frombuffer(digits.encode(), np.uint8)
    return circuit.add(Table.of(wires, codes == ord("1"), codes == ord("-")))
