"""The product automaton of a circuit, which reads x1..xn in turn.

A state holds one running total for each gate that has seen some of its inputs but not all.
"""

from collections import defaultdict

import numpy as np

from hsproof.kernel.errors import require
from hsproof.kernel.function import Function, Parity, Table, Threshold
from hsproof.kernel.integers import Array, exact_type
from hsproof.kernel.limits import INTERPRETED, spend, within
from hsproof.kernel.simplification import simplified

MAX_LENGTH = 20_000
MAX_WIDTH = 2**22
MAX_SIZE = 2**27
_OUTPUT = 0


def distinct(columns: list[Array]) -> tuple[Array, Array]:
    """The place of one copy of each distinct row, and each row's number among those."""
    order = np.lexsort(columns)
    is_new = np.arange(len(order)) == 0
    for column in columns:
        is_new[1:] |= column[order[1:]] != column[order[:-1]]
    numbers = np.empty_like(order)
    numbers[order] = np.cumsum(is_new) - 1
    return order[is_new], numbers


class Product:
    """One layer at a time. The states of a layer are numbered from 0 to `width` - 1."""

    def __init__(self, function: Function) -> None:
        require(not function.is_partial, "the function is partial")
        within(function.n, MAX_LENGTH, "variables that an automaton reads")
        self.width = 1
        self._function = function = simplified(function)
        self._variable = self._size = 0
        self._totals: dict[int, Array] = {}
        self._readers: dict[int, list[tuple[int, int]]] = defaultdict(list)
        # For each gate: the weight of its unread inputs, its totals' type, and one total's cost.
        self._unread: dict[int, int] = {}
        self._types: dict[int, np.dtype] = {}
        self._costs = {_OUTPUT: 1}
        for wire, gate in enumerate(function.gates, function.n + 1):
            if isinstance(gate, Threshold):
                weights = [int(weight) for weight in gate.weights]
            else:
                weights = [
                    1 << i if isinstance(gate, Table) else 1 for i in range(len(gate.inputs))
                ]
            for source, weight in zip(gate.inputs, weights, strict=True):
                self._readers[source].append((wire, weight))
            # In normal form no weight is zero, and no threshold exceeds the reach.
            reach = self._unread[wire] = sum(map(abs, weights))
            self._types[wire] = exact_type(3 * reach + 1)
            self._costs[wire] = INTERPRETED + reach.bit_length() // 8 if reach >> 60 else 1
        top = function.output
        if isinstance(top, Threshold) and not top.inputs:
            self._totals[_OUTPUT] = np.array([top.threshold <= 0])

    @property
    def accepts(self) -> Array:
        """After all n variables, the function's value in each state, as a Boolean."""
        return self._totals[_OUTPUT]

    def read(self) -> Array:
        """Move to the next layer. Entry (bit, state) is where that bit takes an old state."""
        self._variable += 1
        self.width *= 2
        within(self.width, MAX_WIDTH, "moves in one layer of the product automaton")
        self._charge(8 + sum(self._costs[wire] for wire in self._totals))
        self._totals = {wire: np.tile(total, 2) for wire, total in self._totals.items()}
        known = [(self._variable, np.arange(self.width) >= self.width // 2)]
        while known:
            source, bits = known.pop()
            if source == self._function.n + len(self._function.gates):
                self._totals[_OUTPUT] = bits
            for wire, weight in self._readers[source]:
                self._add(wire, weight, bits)
                if not self._unread[wire]:
                    known.append((wire, self._value(wire, self._totals.pop(wire))))
        kept, moves = distinct([*self._totals.values()] or [np.zeros(self.width, bool)])
        self._totals = {wire: total[kept] for wire, total in self._totals.items()}
        self.width = len(kept)
        return moves.reshape(2, -1)

    def _add(self, wire: int, weight: int, bits: Array) -> None:
        self._charge(self._costs[wire])
        gate, kind = self._function.gate(wire), self._types[wire]
        unread = self._unread[wire] = self._unread[wire] - abs(weight)
        terms = np.array([-weight if isinstance(gate, Threshold) else 0, weight], kind)
        total = terms[bits.astype(np.uint8)] + self._totals.get(wire, 0)
        if isinstance(gate, Threshold):
            # Past these ends the unread inputs cannot change the gate's value.
            ends = np.array([int(gate.threshold) - unread - 1, int(gate.threshold) + unread], kind)
            total = np.clip(total, ends[:1], ends[1:])
        self._totals[wire] = total % 2 if isinstance(gate, Parity) else total

    def _value(self, wire: int, total: Array) -> Array:
        gate = self._function.gate(wire)
        if isinstance(gate, Table):
            total = np.frombuffer(gate.values, np.uint8)[total >> 3] >> (total & 7) & 1
        return total >= (int(gate.threshold) if isinstance(gate, Threshold) else 1)

    def _charge(self, cost: int) -> None:
        self._size += cost * (self.width + INTERPRETED)
        within(self._size, MAX_SIZE, "words in the product automaton")
        spend(cost * self.width * INTERPRETED, "the product automaton")
