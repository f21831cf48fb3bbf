"""What a search for the degree has proved."""

from fractions import Fraction
from functools import cached_property

from hsproof.degree.bounds import Deadline, RunningBounds
from hsproof.degree.cube import MAX_CUBE_VARIABLES, Cube, expansion
from hsproof.degree.methods import MAX_DESCENT_VARIABLES, decide
from hsproof.degree.polynomial import Polynomial
from hsproof.degree.question import Question
from hsproof.degree.reading import (
    listed_polynomial,
    lower_text,
    multilinear,
    through_sign_changes,
    upper_text,
)
from hsproof.kernel.checker import certify
from hsproof.kernel.degree.goals import Degree, DegreeBounds
from hsproof.kernel.degree.reductions import Bounds
from hsproof.kernel.degree.witnesses import Explicit
from hsproof.kernel.errors import LimitError
from hsproof.kernel.function import Threshold
from hsproof.kernel.integers import Integers
from hsproof.kernel.printing import named
from hsproof.kernel.simplification import simplified
from hsproof.kernel.symmetry.rules import SignChanges
from hsproof.support.numbers import short_text, to_fraction
from hsproof.support.results import Result

_MAX_LINEAR_TERMS = 20_000
_MAX_ROOTS = 2_000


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
        if isinstance(proof := self._bounds.above[1], SignChanges) and self.upper <= _MAX_ROOTS:
            return through_sign_changes(proof, function)
        if len(simplified(function).support) <= MAX_CUBE_VARIABLES:
            cube = Cube(function)
            if len(cube.variables) <= min(self.upper, MAX_DESCENT_VARIABLES):
                return multilinear(expansion(cube.table, error), cube.variables, self.upper)
            found = decide(Question(cube.table, self.upper, error), Deadline())
            if isinstance(found, Explicit):
                return multilinear(found, cube.variables, self.upper)
        raise LimitError("the polynomial has too many terms to list; the certificate describes it")

    def headline(self) -> str:
        name = "threshold degree" if self.error is None else "approximate degree"
        if self.degree is None:
            return f"undecided: the {name} is at least {self.lower} and at most {self.upper}"
        return f"proved: the {name} is exactly {self.degree}"

    def details(self) -> list[tuple[str, str]]:
        rows = [("function", named(self._bounds.function))]
        if self.error is not None:
            both = short_text(self.error), short_text(self.error / 2)
            rows.append(("error", "{} on +1/-1 values, which is {} on 0/1 values".format(*both)))
        rows.append(
            (f"at most {self.upper}", upper_text(self._bounds.above[1], self._listed, self.upper))
        )
        if self.lower > 0:
            rows.append(
                (f"at least {self.lower}", lower_text(self._bounds.below[1], self.n, self.lower))
            )
        return rows if self.reason is None else [*rows, ("stopped", self.reason)]

    def latex(self) -> str | None:
        return None if self._listed is None else f"p(x) = {self._listed.latex()}"

    @cached_property
    def _listed(self) -> Polynomial | None:
        """The polynomial, if it is there to be read."""
        function = self._bounds.function
        if (listed := listed_polynomial(self._bounds.above[1], function, self.upper)) is not None:
            return listed
        normal = simplified(function)
        gate = normal.output
        is_halfspace = len(normal.gates) == 1 and self.error is None and self.upper == 1
        if is_halfspace and isinstance(gate, Threshold) and len(gate.inputs) <= _MAX_LINEAR_TERMS:
            # A sum has the parity of its reach, so the shift puts 0 between two possible values.
            shift = int(1 - gate.threshold - (gate.threshold + gate.reach) % 2)
            masks = Integers([0, *(1 << bit for bit in range(len(gate.inputs)))])
            linear = Explicit(masks, Integers([shift, *gate.weights]))
            return multilinear(linear, gate.inputs, 1)
        return None
