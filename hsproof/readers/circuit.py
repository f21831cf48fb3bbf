"""Building a circuit gate by gate, before its number of variables is known."""

from collections.abc import Sequence
from functools import reduce

from flint import fmpq, fmpz
from msgspec.structs import replace

from hsproof.kernel.errors import InputError
from hsproof.kernel.function import Function, Gate, Table, Threshold, cone, copying
from hsproof.kernel.limits import MAX_VARIABLES, MAX_WIRES, within

MAX_TYPED_DIGITS = 100_000
MAX_WEIGHT_BITS = 2**30
_ONE = fmpz(1)


class Circuit:
    """Gates in the making. Variable i is wire i, and gates get the wires -1, -2, ..."""

    def __init__(self) -> None:
        self.n = 0
        self._wires: dict[Gate, int] = {}
        self._size = 0

    def variable(self, number: int | fmpz) -> int:
        if number < 1:
            raise InputError("variables are numbered from 1")
        within(int(number), MAX_VARIABLES, "variables")
        self.n = max(self.n, int(number))
        return int(number)

    def reserve(self, wires: int) -> None:
        """Count wires against the limit before they are made."""
        self._size += wires
        within(self._size, MAX_WIRES, "wires")

    def add(self, gate: Gate) -> int:
        return self._wires.setdefault(gate, -1 - len(self._wires))

    def negation(self, wire: int) -> int:
        return self.add(copying(wire, -1))

    def all_of(self, wires: Sequence[int], signs: Sequence[int] | None = None) -> int:
        """The AND of wires, each negated where its sign is -1."""
        return self._unit_threshold(wires, signs, len(wires) - 1 if wires else 0)

    def any_of(self, wires: Sequence[int], signs: Sequence[int] | None = None) -> int:
        """The OR of wires, each negated where its sign is -1."""
        return self._unit_threshold(wires, signs, 1 - len(wires))

    def majority(self, wires: Sequence[int]) -> int:
        return self._unit_threshold(wires, None, 0)

    def _unit_threshold(self, wires: Sequence[int], signs: Sequence[int] | None, theta: int) -> int:
        weights = (_ONE,) * len(wires) if signs is None else tuple(map(fmpz, signs))
        return self.add(Threshold(tuple(wires), weights, fmpz(theta)))

    def comparison(self, form: "Form", relation: str) -> int:
        """The wire for `form relation 0`. An equality is an AND of two halfspaces."""
        if relation == "=":
            return self.all_of([self.comparison(form, ">="), self.comparison(form, "<=")])
        if relation == "!=":
            return self.any_of([self.comparison(form, ">"), self.comparison(form, "<")])
        denominator = _ONE
        for weight in form.terms.values():
            denominator = denominator.lcm(weight.q)
            check_size(fmpq(denominator), len(form.terms))
        scale = denominator if ">" in relation else -denominator
        weights = [(weight * scale).p for weight in form.terms.values()]
        divisor = reduce(fmpz.gcd, weights, fmpz(0)) or _ONE
        bound = -form.constant * scale / divisor
        threshold = bound.ceil() if "=" in relation else bound.floor() + 1
        weights = [weight // divisor for weight in weights]
        return self.add(Threshold(tuple(form.terms), tuple(weights), threshold))

    def function(self, output: int) -> Function:
        """The finished function, without the gates that the output does not use."""
        gates = [
            _rewired(gate, {w: self.n - w for w in gate.inputs if w < 0}) for gate in self._wires
        ]
        top = copying(output) if output > 0 else gates[-1 - output]
        if any(isinstance(gate, Table) and gate.free and gate is not top for gate in gates):
            raise InputError("only the outermost table may have free points")
        return cone(self.n, gates, top)


class Form:
    """A linear form in the +1/-1 values of wires."""

    def __init__(self, constant: fmpq | int = 0) -> None:
        self.terms: dict[int, fmpq] = {}
        self.constant = fmpq(constant)

    def add_wire(self, wire: int, weight: fmpq) -> "Form":
        self.terms[wire] = self.terms[wire] + weight if wire in self.terms else weight
        return self

    def add_bit(self, wire: int, weight: fmpq, sign: int = 1) -> "Form":
        """Add a wire, or its negation, seen as 0 or 1."""
        half = weight / 2
        self.constant += half
        return self.add_wire(wire, sign * half)

    def add_form(self, other: "Form", factor: fmpq | int = 1) -> "Form":
        check_size(fmpq(factor), len(other.terms))
        for wire, weight in other.terms.items():
            self.add_wire(wire, check_size(weight * factor, len(other.terms)))
        self.constant = check_size(self.constant + other.constant * factor)
        return self


def check_size(number: fmpq, copies: int = 1) -> fmpq:
    """Refuse a number that is too long, alone or as the weight of so many wires."""
    bits = number.height_bits()
    if bits > 64:
        within(bits * 3 // 10, MAX_TYPED_DIGITS, "digits in a number")
        within(bits * copies, MAX_WEIGHT_BITS, "bits in the weights of one form")
    return number


def integer(digits: str) -> fmpz:
    """The value of decimal digits with an optional sign."""
    within(len(digits), MAX_TYPED_DIGITS + 1, "digits in a number")
    return fmpz(digits.removeprefix("+"))


def with_variables(function: Function, n: int) -> Function:
    """The same circuit on n variables."""
    if n < function.n:
        raise InputError(f"n = {n} is below the function's own {function.n}; --n only raises it")
    within(n, MAX_VARIABLES, "variables")
    moved = {function.n + j: n + j for j in range(1, len(function.gates))}
    return Function(n, tuple(_rewired(gate, moved) for gate in function.gates))


def _rewired(gate: Gate, moved: dict[int, int]) -> Gate:
    return replace(gate, inputs=tuple(moved.get(w, w) for w in gate.inputs)) if moved else gate
