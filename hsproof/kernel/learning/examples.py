"""How well polynomials can fit a list of labelled points."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from math import comb
from typing import ClassVar

import numpy as np

from hsproof.kernel.errors import require
from hsproof.kernel.evaluation import points_of, values_at
from hsproof.kernel.function import Function
from hsproof.kernel.integers import Array, Integers, afford, magnitude
from hsproof.kernel.learning.hypotheses import Terms
from hsproof.kernel.limits import MAX_VARIABLES, within
from hsproof.kernel.printing import named
from hsproof.kernel.steps import Claim, Obligation, Rule

MAX_MONOMIALS = 2**17
MAX_EXAMPLE_BITS = 2**27


class _AboutExamples(Claim, frozen=True, kw_only=True):
    """Points by index, each labelled +1 or -1, and by `function` if there is one."""

    n: int
    indices: Integers
    labels: Integers
    function: Function | None = None

    def columns(self) -> Array:
        """Check the examples. Row i - 1 says, for each of them, whether xi is false."""
        indices, labels = self.indices.tolist(), self.labels.array
        require(0 <= self.n <= MAX_VARIABLES, "n is out of range")
        within(self.n * len(indices), MAX_EXAMPLE_BITS, "bits in the examples")
        require(0 < len(indices) == len(labels), "there must be examples, each with one label")
        require(set(labels.tolist()) <= {-1, 1}, "a label is neither 1 nor -1")
        require(min(indices) >= 0 and not max(indices) >> self.n, "an index is out of range")
        points = points_of(indices, self.n)
        require(
            self.function is None
            or (self.function.n == self.n and (values_at(self.function, points) == labels).all()),
            "the labels are not the function's values",
        )
        return np.ascontiguousarray(~points.T)

    def subject(self) -> str:
        source = f"on {self.n} variables" if self.function is None else f"of {named(self.function)}"
        return f"the {len(self.indices)} stated examples {source}"


class Mistakes(_AboutExamples, frozen=True):
    kind: ClassVar[str] = "mistakes"
    polynomial: Terms
    mistakes: int

    def describe(self) -> str:
        return (
            f"the sign of the stated polynomial of degree {self.polynomial.degree} "
            f"is wrong on exactly {self.mistakes} of {self.subject()}"
        )


class NoFit(_AboutExamples, frozen=True):
    kind: ClassVar[str] = "no-fit"
    degree: int

    def describe(self) -> str:
        return f"no polynomial of degree at most {self.degree} has the signs of {self.subject()}"


def _times(monomial: Sequence[int], columns: Array, values: Array) -> Array:
    """At each example, the monomial times the value."""
    negative = np.logical_xor.reduce(columns[[variable - 1 for variable in monomial]])
    return np.where(negative, -values, values)


class Evaluation(Rule, frozen=True, tag="evaluation"):
    """Evaluate the polynomial at each example."""

    def reduce(self, goal: Mistakes) -> Iterable[Obligation]:
        columns, polynomial, count = goal.columns(), goal.polynomial, len(goal.labels)
        polynomial.validate(goal.n)
        passes = sum(len(monomial) + 2 for monomial in polynomial.monomials)
        totals = np.zeros(count, afford(count, polynomial.bound, passes, "a polynomial's values"))
        for place, monomial in enumerate(polynomial.monomials):
            coefficient = polynomial.coefficients.array[place : place + 1].astype(totals.dtype)
            totals += _times(monomial, columns, coefficient)
        mistakes = np.count_nonzero((totals >= 0) != (goal.labels.array > 0))
        require(mistakes == goal.mistakes, "the number of mistakes is not the one stated")
        return ()


class Farkas(Rule, frozen=True, tag="example-weights"):
    """Weights on the examples under which no monomial correlates with the labels."""

    weights: Integers

    def reduce(self, goal: NoFit) -> Iterable[Obligation]:
        columns, weights = goal.columns(), self.weights.array
        require(goal.degree >= 0, "the degree is negative")
        require(len(weights) == len(goal.labels), "each example needs one weight")
        require((weights >= 0).all() and weights.any(), "the weights are negative or all zero")
        degrees, count = range(min(goal.degree, goal.n) + 1), 0
        for degree in degrees:
            count += comb(goal.n, degree)
            within(count, MAX_MONOMIALS, "monomials")
        used = weights > 0
        bound = magnitude(weights) * len(weights)
        kind = afford(int(used.sum()), bound, count * (len(degrees) + 2), "a witness")
        columns, signed = columns[:, used], (weights * goal.labels.array)[used].astype(kind)
        for degree in degrees:
            for monomial in combinations(range(1, goal.n + 1), degree):
                require(_times(monomial, columns, signed).sum() == 0, "a monomial correlates")
        return ()
