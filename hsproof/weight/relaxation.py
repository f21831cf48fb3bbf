"""The linear relaxation of the least weight, by a dual simplex method on integers.

The unknowns are (t, q, w_1, ..., w_n), and t is minimised. There are exponentially many rows, so
each is made when it is found violated. A node of the search restarts from its parent's basis.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from flint import fmpz_mat

from hsproof.kernel.evaluation import truth_table
from hsproof.kernel.function import Function, Threshold
from hsproof.kernel.integers import Array, correlations
from hsproof.kernel.limits import within
from hsproof.kernel.weight.extremes import MAX_LISTED_VARIABLES, lightest_point

# How far the search for a violated point leans toward the rough weights. The last is exact.
_GUIDE_PULLS = (2**20, 8, 0)


class Row(NamedTuple):
    """coefficients . unknowns >= bound, from a point, from a cut, or else defining t."""

    coefficients: tuple[int, ...]
    bound: int
    point: int | None = None
    cut: int | None = None


@dataclass
class Basis:
    """Tight rows, with `inverse` / `scale` their inverse. Its first row holds their multipliers."""

    rows: list[Row]
    inverse: Array
    scale: int

    @property
    def vertex(self) -> Array:
        """The unknowns where the rows meet, times `scale`."""
        vertex: Array = self.inverse @ np.array([row.bound for row in self.rows], object)
        return vertex

    @property
    def bound(self) -> Fraction:
        return Fraction(self.vertex[0], self.scale)

    def multipliers(self) -> list[tuple[Row, int]]:
        return list(zip(self.rows, self.inverse[0], strict=True))


class Infeasible(Exception):
    """Rows whose sum, with these multipliers, is a contradiction."""

    def __init__(self, multipliers: list[tuple[Row, int]]) -> None:
        self.multipliers = multipliers


class Relaxation:
    def __init__(self, function: Function) -> None:
        self.function = function
        self._guide = _rough_weights(function)
        self._known: list[Row] = []
        self._matrix = np.zeros((0, function.n + 3), object)

    def start(self) -> Basis:
        """Rows of the objective that surround the origin, so that every multiplier is positive."""
        n = self.function.n
        signs = [*np.eye(n + 1, dtype=int).tolist(), [-1] * (n + 1)]
        rows = [_objective_row(each[0], each[1:]) for each in signs]
        matrix: Any = fmpz_mat([row.coefficients for row in rows])
        scale = abs(matrix.det())
        inverse = [[int(entry.p) for entry in line] for line in (matrix.inv() * scale).tolist()]
        return Basis(rows, np.array(inverse, object), int(scale))

    def solve(self, basis: Basis, cuts: list[Row]) -> Basis:
        """The optimal basis under the cuts, or `Infeasible`."""
        while entering := self._violated(basis, cuts):
            basis = _pivot(basis, entering)
        return basis

    def _violated(self, basis: Basis, cuts: list[Row]) -> Row | None:
        homogeneous = np.append(basis.vertex, -basis.scale)
        rows = self._candidates(homogeneous, basis.scale, cuts)
        return next((row for row in rows if homogeneous @ _homogeneous(row) < 0), None)

    def _candidates(self, homogeneous: Array, scale: int, cuts: list[Row]) -> Iterator[Row]:
        """Rows that may be violated, the cheapest to find first. If none of them is, no row is."""
        quota, *weights = homogeneous[1:-1].tolist()
        theta = 2 * quota - sum(weights)
        theta_sign = int(theta > scale) - int(theta < 0)
        yield _objective_row(theta_sign, self._guide)
        yield from cuts
        if self._known:
            yield self._known[(self._matrix @ homogeneous).argmin()]
        # Points near the true boundary are the ones that bind at the optimum, so look there first.
        own, guide = sum(map(abs, weights)) + scale, sum(map(abs, self._guide)) + 1
        for pull in _GUIDE_PULLS:
            costs = [w * guide + pull * own * g for w, g in zip(weights, self._guide, strict=True)]
            if pull:
                shift = max(sum(map(abs, costs)).bit_length() - 60, 0)
                costs = [cost >> shift for cost in costs]
            for value in (1, -1):
                if found := lightest_point(self.function, value, [value * c for c in costs]):
                    self._remember(found[1], value)
            yield self._known[(self._matrix @ homogeneous).argmin()]
        yield _objective_row(theta_sign, weights)

    def _remember(self, index: int, value: int) -> None:
        bits = (value * (index >> i & 1) for i in range(self.function.n))
        row = Row((0, -value, *bits), int(value < 0), point=index)
        if row not in self._known:
            self._known.append(row)
            self._matrix = np.vstack([self._matrix, _homogeneous(row)])


def _homogeneous(row: Row) -> Array:
    return np.array([*row.coefficients, row.bound], object)


def _rough_weights(function: Function) -> list[int]:
    """The weights as typed or, failing those, the Chow parameters."""
    gate = function.output
    if len(function.gates) == 1 and isinstance(gate, Threshold):
        typed = dict(zip(gate.inputs, map(int, gate.weights), strict=True))
        return [typed.get(variable, 0) for variable in range(1, function.n + 1)]
    within(function.n, MAX_LISTED_VARIABLES, "variables, unless the function is one comparison")
    chow: list[int] = correlations(truth_table(function))[1 << np.arange(function.n)].tolist()
    return chow


def _objective_row(theta_sign: int, weights: list[int]) -> Row:
    """t >= sgn(weights) . w + theta_sign * theta, where theta is 2q - sum w or one less."""
    slopes = (theta_sign - (w > 0) + (w < 0) for w in weights)
    return Row((1, -2 * theta_sign, *slopes), -max(theta_sign, 0))


def _pivot(basis: Basis, entering: Row) -> Basis:
    inverse = basis.inverse
    shares = np.array(entering.coefficients, object) @ inverse
    candidates = np.flatnonzero(shares > 0).tolist()
    if not candidates:
        raise Infeasible([(entering, basis.scale), *zip(basis.rows, -shares, strict=True)])
    # Breaking ties by the later rows of the inverse rules out cycling.
    for line in inverse:
        ratios = [Fraction(line[j], shares[j]) for j in candidates]
        least = min(ratios)
        candidates = [j for j, ratio in zip(candidates, ratios, strict=True) if ratio == least]
        if len(candidates) == 1:
            break
    leaving = candidates[0]
    updated = (inverse * shares[leaving] - np.outer(inverse[:, leaving], shares)) // basis.scale
    updated[:, leaving] = inverse[:, leaving]
    rows = [*basis.rows[:leaving], entering, *basis.rows[leaving + 1 :]]
    return Basis(rows, updated, shares[leaving])
