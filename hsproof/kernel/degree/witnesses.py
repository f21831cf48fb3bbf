"""A polynomial checked at every point of the cube, and a dual witness checked on every monomial."""

from collections.abc import Iterable

import numpy as np
from flint import fmpq, fmpz

from hsproof.kernel.degree.goals import DegreeAtLeast, DegreeAtMost
from hsproof.kernel.errors import require
from hsproof.kernel.evaluation import points_of, table_slices, truth_table, values_at
from hsproof.kernel.integers import (
    Array,
    Integers,
    afford,
    correlations,
    levels,
    magnitude,
    monomials_up_to,
    values_on_slice,
)
from hsproof.kernel.limits import MAX_TABLE_VARIABLES, within
from hsproof.kernel.steps import Obligation, Rule

MAX_TRANSFORM_VARIABLES = 24
# A transform may hold this many bits more than a small multiple of the witness itself.
MAX_SPREAD_BITS = 2**28
_SLICE_BITS = 2**26
MAX_DIRECT_PRODUCTS = 2**27


class Explicit(Rule, frozen=True, tag="explicit"):
    """A polynomial with the sign of f, or, over `denominator`, within the error of f.

    With no masks, there is a coefficient for every monomial up to the degree.
    """

    masks: Integers | None
    coefficients: Integers
    denominator: fmpz | None = None

    def listed(self, n: int, degree: int) -> Array:
        """The mask of each coefficient."""
        if self.masks is not None:
            return _positions(self.masks, self.coefficients, n)
        within(n, MAX_TRANSFORM_VARIABLES, "variables of a polynomial without masks")
        count = monomials_up_to(n, degree)
        require(len(self.coefficients) == count, "a coefficient is missing or extra")
        return np.flatnonzero(levels(n) <= degree)

    def reduce(self, goal: DegreeAtMost) -> Iterable[Obligation]:
        require(
            (self.denominator is None) == (goal.error is None), "only an error has a denominator"
        )
        require(self.denominator is None or self.denominator > 0, "the denominator is not positive")
        if goal.error is not None and goal.error >= 1 and not len(self.coefficients):
            return ()  # Zero is within 1 of every value, however many variables there are.
        within(goal.function.n, MAX_TABLE_VARIABLES, "variables of an explicit polynomial")
        masks = self.listed(goal.function.n, goal.degree)
        require(
            np.all(np.bitwise_count(masks).astype(int) <= goal.degree), "the degree is too high"
        )
        coefficients, start = self.coefficients.array, 0
        # Long coefficients make the pieces short, so that memory stays small.
        length = 1 << (_SLICE_BITS // (magnitude(coefficients).bit_length() + 1)).bit_length()
        for table in table_slices(goal.function):
            for signs in table.reshape(-1, min(length, len(table))):
                values = values_on_slice(masks, coefficients, start, len(signs))
                wrong = misses(values, signs, self.denominator, goal.error)
                require(
                    not wrong.any(), f"the polynomial is wrong at index {start + wrong.argmax()}"
                )
                start += len(signs)
        return ()


class Dual(Rule, frozen=True, tag="dual"):
    """A weighting of points that agrees with f, and with no monomial below the degree.

    With no indices, there is a value for every point.
    """

    indices: Integers | None
    values: Integers

    def listed(self, n: int) -> Array:
        """The index of each value."""
        if self.indices is not None:
            return _positions(self.indices, self.values, n)
        require(len(self.values) == 1 << n, "a value is missing or extra")
        return np.arange(1 << n)

    def reduce(self, goal: DegreeAtLeast) -> Iterable[Obligation]:
        n, count = goal.function.n, len(self.values)
        indices, values = self.listed(n), self.values.array
        values = values.astype(afford(count, magnitude(values) * count, 4, "a dual witness"))
        require(values.any(), "the witness is zero")
        require(goal.degree < count.bit_length(), "the witness has too few points for the degree")
        products = count * monomials_up_to(n, goal.degree - 1)
        if products <= min(n << n, MAX_DIRECT_PRODUCTS) or n > MAX_TRANSFORM_VARIABLES:
            within(products, MAX_DIRECT_PRODUCTS, "products of points and monomials")
            afford(count, magnitude(values) * count, products // count, "a dual witness")
            points = points_of(indices.tolist(), n)
            signs = values_at(goal.function, points)
            orthogonal = _sums_vanish(points, values, goal.degree)
        else:
            spread = ((1 << n) - 256 * count) * magnitude(values).bit_length()
            within(spread, MAX_SPREAD_BITS, "bits in the transform of a sparse witness")
            dense = np.zeros(1 << n, afford(1 << n, magnitude(values), 1, "a dual witness"))
            dense[indices] = values
            signs = truth_table(goal.function)[indices]
            orthogonal = not correlations(dense)[levels(n) < goal.degree].any()
        require(orthogonal, "the witness is not orthogonal to every monomial of lower degree")
        require(agrees(values, signs, goal.error), "the witness does not agree with the function")
        return ()


def misses(values: Array, signs: Array | int, unit: fmpz | int | None, error: fmpq | None) -> Array:
    """Where values / unit fail to represent, or to approximate, signs of +1, -1 or 0 (free)."""
    if unit is None or error is None:
        return np.asarray((values * signs <= 0) & (signs != 0))
    one, slack = int(unit), int((unit * error).floor())
    too_low = (values < -one - slack) | ((values < one - slack) & (signs > 0))
    too_high = (values > one + slack) | ((values > slack - one) & (signs < 0))
    return np.asarray(too_low | too_high)


def agrees(values: Array, signs: Array, error: fmpq | None) -> bool:
    """Whether a nonzero weighting is close enough to the function. Its type must hold its sums."""
    sizes = np.abs(values)
    total, correlation = int(sizes.sum()), int((values * signs).sum())
    if error is None:
        return correlation == total
    return bool(correlation - int(sizes[signs == 0].sum()) > error * total)


def _positions(positions: Integers, values: Integers, n: int) -> Array:
    places = positions.array
    require(len(positions) == len(values), "positions and values differ in number")
    require(np.all((places >= 0) & (places < 1 << n)), "a mask or index is out of range")
    require(np.all(places[1:] > places[:-1]), "masks or indices are not increasing")
    return places


def _sums_vanish(points: Array, values: Array, degree: int) -> bool:
    """Whether the values sum to 0 wherever fewer than `degree` chosen variables are all true.

    Products of bits span the same polynomials as products of signs.
    """
    if degree <= 0 or not len(values):
        return True
    if values.sum() != 0 or degree == 1:
        return bool(values.sum() == 0)
    if degree == 2:
        return not (values @ points).any()
    return all(
        _sums_vanish(points[true, variable + 1 :], values[true], degree - 1)
        for variable, true in enumerate(points.T)
    )
