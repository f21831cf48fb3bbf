"""Weight: the least |theta| + sum |w_i| over integers with f(x) = sgn(w.x - theta), ties true.

On bits b = (1 + x)/2, f is true just when w.b >= q, where the quota q is (theta + sum w)/2 rounded
up. Lower bounds are about the integer unknowns z = (q, w_1, ..., w_n).
"""

from collections.abc import Iterable
from typing import ClassVar

import numpy as np
from flint import fmpz

from hsproof.kernel.errors import require
from hsproof.kernel.evaluation import on_bits, points_of, values_at
from hsproof.kernel.function import Function, Threshold
from hsproof.kernel.integers import Integers, afford, magnitude
from hsproof.kernel.printing import named
from hsproof.kernel.simplification import on_variables, simplified
from hsproof.kernel.steps import Claim, Goal, Obligation, Proof, Rule
from hsproof.kernel.weight.extremes import lightest_point


class Weight(Claim, frozen=True):
    """The weight is exactly `weight` or, after an unfinished search, from `lower` to `weight`."""

    kind: ClassVar[str] = "weight"
    function: Function
    weight: fmpz
    lower: fmpz | None = None

    def describe(self) -> str:
        amount = "exactly" if self.lower is None else f"at least {self.lower} and at most"
        return f"{named(self.function)} is a halfspace whose weight is {amount} {self.weight}"


class NotHalfspace(Claim, frozen=True):
    kind: ClassVar[str] = "not-halfspace"
    function: Function

    def describe(self) -> str:
        return f"{named(self.function)} is not a halfspace"


class WeightAtLeast(Goal, frozen=True):
    """No representation is lighter that has sign z[j] >= bound for each cut (j, sign, bound)."""

    function: Function
    weight: fmpz
    cuts: tuple[tuple[int, int, fmpz], ...] = ()


class Representation(Rule, frozen=True, tag="representation"):
    """Weights that give f: no true point is below their quota, and no false point reaches it."""

    weights: tuple[fmpz, ...]
    threshold: fmpz
    lower: Proof = None

    def reduce(self, goal: Weight) -> Iterable[Obligation]:
        require(not goal.function.is_partial, "the function is partial")
        gate = Threshold(tuple(range(1, goal.function.n + 1)), self.weights, self.threshold)
        require(gate.reach + abs(gate.threshold) == goal.weight, "the weights have another total")
        weights, quota = on_bits(gate)
        used = {v for v, weight in enumerate(weights, 1) if weight}
        variables = sorted(used.union(simplified(goal.function).support))
        function = on_variables(goal.function, variables)
        true = lightest_point(function, 1, [weights[v - 1] for v in variables])
        require(true is None or true[0] >= quota, "the weights reject a true point")
        false = lightest_point(function, -1, [-weights[v - 1] for v in variables])
        require(false is None or -false[0] < quota, "the weights accept a false point")
        lower = goal.weight if goal.lower is None else goal.lower
        require(lower > 0 or self.lower is None, "a lower bound of 0 takes no proof")
        if lower > 0:
            yield WeightAtLeast(goal.function, lower), self.lower


class Branch(Rule, frozen=True, tag="branch"):
    """An integer unknown is at most `value`, or at least `value` + 1."""

    unknown: int
    value: fmpz
    below: Proof
    above: Proof

    def reduce(self, goal: WeightAtLeast) -> Iterable[Obligation]:
        require(0 <= self.unknown <= goal.function.n, "the unknown is out of range")
        for cut, proof in (
            ((self.unknown, -1, -self.value), self.below),
            ((self.unknown, 1, self.value + 1), self.above),
        ):
            yield WeightAtLeast(goal.function, goal.weight, (*goal.cuts, cut)), proof


class Combination(Rule, frozen=True, tag="combination"):
    """A nonnegative sum of the inequalities of some points and cuts, which z cannot meet."""

    indices: Integers
    multipliers: Integers

    def reduce(self, goal: WeightAtLeast | NotHalfspace) -> Iterable[Obligation]:
        function, count = goal.function, len(self.indices)
        cuts = goal.cuts if isinstance(goal, WeightAtLeast) else ()
        indices, multipliers = self.indices.tolist(), self.multipliers.tolist()
        require(len(multipliers) == count + len(cuts), "there is not one multiplier for each row")
        require(min(multipliers, default=0) >= 0, "a multiplier is negative")
        require(all(0 <= index < 1 << function.n for index in indices), "an index is out of range")
        points = points_of(indices, function.n)
        signs = values_at(function, points)
        kind = afford(points.size, count * magnitude(self.multipliers.array), 1, "a combination")
        # A true point says w.b - q >= 0, and a false one q - w.b >= 1. The sum is row.z >= bound.
        signed = np.array(multipliers[:count], kind) * signs
        row = [-int(signed.sum()), *(signed @ points.astype(kind)).tolist()]
        bound = -int(signed[signs < 0].sum())
        for (unknown, sign, cut_bound), multiplier in zip(cuts, multipliers[count:], strict=True):
            row[unknown] += sign * multiplier
            bound += int(cut_bound) * multiplier
        if isinstance(goal, NotHalfspace):
            require(bound > 0 and not any(row), "the sum is not a contradiction")
            return ()
        # 2q is theta + sum w, or one more. So 2 row.z <= slope * weight + max(row[0], 0).
        slope = max([abs(row[0]), *(abs(2 * entry + row[0]) for entry in row[1:])])
        reachable = slope * (goal.weight - 1) + max(row[0], 0)
        require(2 * bound > reachable, "the sum does not rule out a lighter representation")
        return ()
