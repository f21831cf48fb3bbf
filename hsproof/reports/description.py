"""How a function was read."""

from functools import cached_property

import numpy as np

from hsproof.kernel.evaluation import table_slices, truth_table
from hsproof.kernel.function import Function
from hsproof.kernel.printing import expression, table_digits
from hsproof.kernel.simplification import on_variables, simplified
from hsproof.readers import FunctionLike, read_function
from hsproof.support.numbers import short_text
from hsproof.support.results import Result

MAX_SHOWN_VARIABLES = 12


class BooleanFunction(Result):
    """A function that has been read. Every command of the Python API takes one."""

    keys = ("n", "expression", "models", "table")
    exact_keys = ("models",)

    def __init__(self, circuit: Function) -> None:
        self.circuit = circuit
        self.n = circuit.n

    @cached_property
    def expression(self) -> str:
        return expression(self.circuit)

    @cached_property
    def models(self) -> int | None:
        """The number of true points, or None where they cannot be counted."""
        support = simplified(self.circuit).support
        if len(support) > 30:
            return None
        slices = table_slices(on_variables(self.circuit, support))
        return sum(int(np.count_nonzero(part > 0)) for part in slices) << self.n - len(support)

    @cached_property
    def table(self) -> str | None:
        """The digits of the truth table by index, - where it is free; None above 12 variables."""
        if self.n > MAX_SHOWN_VARIABLES:
            return None
        signs = truth_table(self.circuit)
        return table_digits(signs > 0, signs == 0)

    def headline(self) -> str:
        return self.expression

    def details(self) -> list[tuple[str, str]]:
        rows = [("variables", str(self.n))]
        rows.append(
            ("true points", "not counted" if self.models is None else short_text(self.models))
        )
        return rows + ([("table", self.table)] if self.table else [])


def function(
    source: FunctionLike, n: int | None = None, column: int | None = None
) -> BooleanFunction:
    """Read a function from an expression, a path or a numpy truth table.

    >>> function("0.1*b1 + 0.7*b2 + 0.8*b3 >= 0.8").models
    5
    """
    return BooleanFunction(read_function(source, n, column))
