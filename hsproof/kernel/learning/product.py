"""The product automaton on x1..xn in turn, within the limits of the rules about learning."""

from hsproof.kernel.automaton import Automaton, Update
from hsproof.kernel.errors import require
from hsproof.kernel.evaluation import on_bits
from hsproof.kernel.function import Function
from hsproof.kernel.limits import INTERPRETED, spend, within
from hsproof.kernel.simplification import simplified

MAX_LENGTH = 20_000
MAX_WIDTH = 2**22
MAX_SIZE = 2**27


class Product(Automaton):
    def __init__(self, function: Function) -> None:
        require(not function.is_partial, "the function is partial")
        within(function.n, MAX_LENGTH, "variables that an automaton reads")
        super().__init__(simplified(function), prunes=False)
        # The words in the automaton so far, and in one sum of each gate.
        self._size, self._costs = 0, {}
        for wire, gate in enumerate(self.function.gates, function.n + 1):
            reach = sum(map(abs, on_bits(gate)[0]))
            self._costs[wire] = INTERPRETED + reach.bit_length() // 8 if reach >> 60 else 1

    def charge(self, updates: list[Update]) -> None:
        within(2 * self.width, MAX_WIDTH, "moves in one layer of the product automaton")
        cost = 8 + sum(self._costs.get(w, 1) for w in [*self.sums, *(w for _, w, _ in updates)])
        self._size += cost * (2 * self.width + INTERPRETED)
        within(self._size, MAX_SIZE, "words in the product automaton")
        spend(cost * 2 * self.width * INTERPRETED, "the product automaton")
