"""A polynomial, or a dual witness, checked at every point of the cube by one transform."""

from collections.abc import Iterable

import numpy as np

from hsproof.kernel.degree.goals import DegreeAtLeast, DegreeAtMost
from hsproof.kernel.errors import require
from hsproof.kernel.evaluation import truth_table
from hsproof.kernel.integers import Array, Integers, correlations, levels, polynomial_values
from hsproof.kernel.limits import within
from hsproof.kernel.steps import Obligation, Rule

MAX_TRANSFORM_VARIABLES = 28


def scatter(positions: Integers, values: Integers, n: int) -> Array:
    """The vector of 2^n entries with these values at these increasing positions."""
    within(n, MAX_TRANSFORM_VARIABLES, "variables in a transform")
    places = positions.array
    require(len(positions) == len(values), "positions and values differ in number")
    require(np.all((places >= 0) & (places < 1 << n)), "a mask or index is out of range")
    require(np.all(places[1:] > places[:-1]), "masks or indices are not increasing")
    vector = np.zeros(1 << n, values.array.dtype)
    vector[places] = values.array
    return vector


class Explicit(Rule, frozen=True, tag="explicit"):
    """A polynomial with the sign of f wherever f is defined."""

    masks: Integers
    coefficients: Integers

    def reduce(self, goal: DegreeAtMost) -> Iterable[Obligation]:
        require(goal.error is None, "the rule is for threshold degree")
        dense = scatter(self.masks, self.coefficients, goal.function.n)
        require(not dense[levels(goal.function.n) > goal.degree].any(), "the degree is too high")
        table = truth_table(goal.function)
        agrees = (polynomial_values(dense) * table > 0) | (table == 0)
        require(agrees.all(), f"the polynomial has the wrong sign at index {agrees.argmin()}")
        return ()


class Dual(Rule, frozen=True, tag="dual"):
    """A nonzero weighting with the signs of f that no monomial below the degree correlates with."""

    indices: Integers
    values: Integers

    def reduce(self, goal: DegreeAtLeast) -> Iterable[Obligation]:
        require(goal.error is None, "the rule is for threshold degree")
        dense = scatter(self.indices, self.values, goal.function.n)
        require(dense.any(), "the witness is zero")
        agrees = (dense * truth_table(goal.function) > 0) | (dense == 0)
        require(agrees.all(), f"the witness has the wrong sign at index {agrees.argmin()}")
        low = correlations(dense)[levels(goal.function.n) < goal.degree]
        require(not low.any(), "the witness is not orthogonal to every monomial of lower degree")
        return ()
