"""Rules about degree that need no witness of their own."""

from collections.abc import Iterable

from hsproof.kernel.degree.goals import Degree, DegreeAtLeast, DegreeAtMost, DegreeBounds
from hsproof.kernel.errors import require
from hsproof.kernel.simplification import on_variables, restrict, simplified
from hsproof.kernel.steps import Obligation, Proof, Rule


class Bounds(Rule, frozen=True, tag="bounds"):
    """A claim about degree is its two bounds. A lower bound of 0 has no proof."""

    upper: Proof
    lower: Proof = None

    def reduce(self, goal: Degree | DegreeBounds) -> Iterable[Obligation]:
        require(goal.lower >= 0 and goal.upper >= 0, "a degree is negative")
        require(goal.error is None or goal.error >= 0, "the error is negative")
        require(goal.lower > 0 or self.lower is None, "a lower bound of 0 takes no proof")
        yield DegreeAtMost(goal.function, goal.upper, goal.error), self.upper
        if goal.lower > 0:
            yield DegreeAtLeast(goal.function, goal.lower, goal.error), self.lower


class Interpolation(Rule, frozen=True, tag="interpolation"):
    """A function of d variables is a polynomial of degree at most d."""

    def reduce(self, goal: DegreeAtMost) -> Iterable[Obligation]:
        variables = len(simplified(goal.function).support)
        require(variables <= goal.degree, f"the function reads {variables} variables")
        return ()


class Support(Rule, frozen=True, tag="support"):
    """Variables that the normal form does not read play no part. The others become x1, x2, ..."""

    proof: Proof

    def reduce(self, goal: DegreeAtMost) -> Iterable[Obligation]:
        function = simplified(goal.function)
        smaller = on_variables(function, function.support)
        yield DegreeAtMost(smaller, goal.degree, goal.error), self.proof


class Restriction(Rule, frozen=True, tag="restriction"):
    """Fixing variables never raises the degree.

    Those in `keep` become x1, x2, ...; those in `true` are held true, and all others false.
    """

    keep: tuple[int, ...]
    true: tuple[int, ...]
    proof: Proof

    def reduce(self, goal: DegreeAtLeast) -> Iterable[Obligation]:
        listed = self.keep + self.true
        require(all(1 <= v <= goal.function.n for v in listed), "a variable is out of range")
        require(len(set(listed)) == len(listed), "a variable is listed twice")
        smaller = on_variables(restrict(goal.function, dict.fromkeys(self.true, True)), self.keep)
        yield DegreeAtLeast(smaller, goal.degree, goal.error), self.proof
