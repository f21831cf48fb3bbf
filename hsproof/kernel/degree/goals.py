"""Statements about degree.

With no `error`, the degree is the threshold degree: the least degree of a p with p(x) f(x) > 0
wherever f is defined. With one, it is the approximate degree: |p(x) - f(x)| <= error where f is
defined, and |p(x)| <= 1 + error where it is free.
"""

from typing import ClassVar, Literal

from flint import fmpq

from hsproof.kernel.errors import require
from hsproof.kernel.function import Function
from hsproof.kernel.printing import named
from hsproof.kernel.steps import Claim, Goal


class DegreeAtMost(Goal, frozen=True):
    function: Function
    degree: int
    error: fmpq | None = None


class DegreeAtLeast(Goal, frozen=True):
    function: Function
    degree: int
    error: fmpq | None = None


class Degree(Claim, frozen=True):
    """The degree is at most, or exactly, `degree`."""

    kind: ClassVar[str] = "degree"
    function: Function
    relation: Literal["<=", "="]
    degree: int
    error: fmpq | None = None

    @property
    def lower(self) -> int:
        return self.degree if self.relation == "=" else 0

    @property
    def upper(self) -> int:
        return self.degree

    def describe(self) -> str:
        return (
            f"{_subject(self)} is {'exactly' if self.relation == '=' else 'at most'} {self.degree}"
        )


class DegreeBounds(Claim, frozen=True):
    """What an unfinished search has shown."""

    kind: ClassVar[str] = "degree-bounds"
    function: Function
    lower: int
    upper: int
    error: fmpq | None = None

    def __post_init__(self) -> None:
        require(self.lower <= self.upper, "the lower bound is above the upper bound")

    def describe(self) -> str:
        return f"{_subject(self)} is at least {self.lower} and at most {self.upper}"


def _subject(claim: Degree | DegreeBounds) -> str:
    if claim.error is None:
        return f"the threshold degree of {named(claim.function)}"
    return (
        f"with error {claim.error} on +1/-1 values ({claim.error / 2} on 0/1 values), "
        f"the approximate degree of {named(claim.function)}"
    )
