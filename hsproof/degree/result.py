"""What a search for the degree has proved."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from hsproof.degree.bounds import Deadline, RunningBounds
from hsproof.degree.cube import MAX_CUBE_VARIABLES, Cube
from hsproof.degree.methods import decide
from hsproof.degree.polynomial import Polynomial
from hsproof.degree.question import Question
from hsproof.kernel.checker import certify
from hsproof.kernel.degree.goals import Degree, DegreeBounds
from hsproof.kernel.degree.reductions import Bounds, Interpolation, Restriction, Support
from hsproof.kernel.degree.witnesses import Dual, Explicit
from hsproof.kernel.errors import LimitError
from hsproof.kernel.printing import named
from hsproof.kernel.simplification import simplified
from hsproof.kernel.steps import Rule
from hsproof.support.numbers import short_text, to_fraction
from hsproof.support.results import Result

_SHOWN_POINTS = 8


class DegreeResult(Result):
    """Certified `lower` and `upper` bounds. `degree` is their common value, or None if they differ.

    `reason` says why an undecided search stopped, and `error` is None for threshold degree.
    """

    keys = ("n", "degree", "lower", "upper", "error", "reason")

    def __init__(self, bounds: RunningBounds, reason: str) -> None:
        function, error = bounds.function, bounds.error
        self._bounds = bounds
        self.n, self.lower, self.upper = function.n, bounds.lower, bounds.upper
        self.degree = self.upper if self.lower == self.upper else None
        self.error: Fraction | None = None if error is None else to_fraction(error)
        self.reason = reason if self.degree is None else None
        claim = (
            DegreeBounds(function, self.lower, self.upper, error)
            if self.degree is None
            else Degree(function, "=", self.degree, error)
        )
        self.theorem = certify(claim, Bounds(bounds.above[1], bounds.below[1]))

    @property
    def exit_status(self) -> int:
        return 3 if self.degree is None else 0

    @cached_property
    def polynomial(self) -> Polynomial:
        """A polynomial of degree at most `upper` that represents, or approximates, the function."""
        if self._listed is not None:
            return self._listed
        function, error = self._bounds.function, self._bounds.error
        if len(simplified(function).support) <= MAX_CUBE_VARIABLES:
            cube = Cube(function)
            found = decide(Question(cube.table, self.upper, error), Deadline())
            if isinstance(found, Explicit):
                return _polynomial(found, cube.variables, self.upper)
        raise LimitError("the polynomial has too many terms to list; the certificate describes it")

    def headline(self) -> str:
        name = "threshold degree" if self.error is None else "approximate degree"
        if self.degree is None:
            return f"Undecided: the {name} is at least {self.lower} and at most {self.upper}"
        return f"Proved: the {name} is exactly {self.degree}"

    def details(self) -> list[tuple[str, str]]:
        rows = [("function", named(self._bounds.function))]
        if self.error is not None:
            both = short_text(self.error), short_text(self.error / 2)
            rows.append(("error", "{} on +1/-1 values, which is {} on 0/1 values".format(*both)))
        rows.append((f"at most {self.upper}", self._upper_text()))
        if self.lower > 0:
            rows.append((f"at least {self.lower}", self._lower_text()))
        return rows if self.reason is None else [*rows, ("stopped", self.reason)]

    def latex(self) -> str | None:
        return None if self._listed is None else f"p(x) = {self._listed.latex()}"

    @cached_property
    def _listed(self) -> Polynomial | None:
        """The polynomial, if the proof lists it."""
        proof, function = self._bounds.above[1], self._bounds.function
        if isinstance(proof, Support) and isinstance(proof.proof, Explicit):
            return _polynomial(proof.proof, simplified(function).support, self.upper)
        if isinstance(proof, Explicit):
            return _polynomial(proof, range(1, self.n + 1), self.upper)
        return None

    def _upper_text(self) -> str:
        if self._listed is not None:
            return f"p = {self._listed}"
        if isinstance(self._bounds.above[1], Interpolation):
            return f"the function reads only {self.upper:,} variables"
        return _by_rule(self._bounds.above[1])

    def _lower_text(self) -> str:
        proof, variables, true = self._bounds.below[1], range(1, self.n + 1), ()
        if isinstance(proof, Restriction):
            proof, variables, true = proof.proof, proof.keep, proof.true
        if not isinstance(proof, Dual):
            return _by_rule(proof)
        count = int(np.count_nonzero(proof.values.array))
        lines = [f"weights on {count:,} points cancel every monomial of degree below {self.lower}"]
        indices = proof.listed(len(variables))
        shown = np.flatnonzero(proof.values.array)[:_SHOWN_POINTS]
        weights = [short_text(int(proof.values.array[place]), 16) for place in shown]
        for place, weight in zip(shown, weights, strict=True):
            digits = ["0"] * self.n
            chosen = (v for bit, v in enumerate(variables) if int(indices[place]) >> bit & 1)
            for variable in (*true, *chosen):
                digits[variable - 1] = "1"
            lines.append(f"{weight:>{max(map(len, weights))}} at b1..b{self.n} = {''.join(digits)}")
        return "\n".join(lines if count <= _SHOWN_POINTS else [*lines, "..."])


def _polynomial(proof: Explicit, variables: Sequence[int], degree: int) -> Polynomial:
    masks, coefficients = proof.listed(len(variables), degree), proof.coefficients.array
    used = coefficients != 0
    return Polynomial(variables, masks[used], coefficients[used], int(proof.denominator or 1))


def _by_rule(proof: Rule) -> str:
    return f"by the rule '{proof.__struct_config__.tag}'; the certificate has the details"
