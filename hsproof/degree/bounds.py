"""The clock of a search, and the best bounds that it has found so far."""

import math
import time
from collections.abc import Callable

from flint import fmpq

from hsproof.kernel.degree.reductions import Interpolation
from hsproof.kernel.errors import InputError
from hsproof.kernel.function import Function
from hsproof.kernel.simplification import simplified
from hsproof.kernel.steps import Proof
from hsproof.support.progress import Progress


class OutOfTime(Exception):
    """The deadline has passed."""


class Deadline:
    """A solver calls `check` between its steps. `stage` is what the progress reports say."""

    def __init__(self, seconds: float | None = None) -> None:
        self._end = math.inf if seconds is None else time.monotonic() + seconds
        self._progress = Progress("degree")
        self.stage = ""

    @classmethod
    def from_option(cls, seconds: float | None) -> "Deadline":
        if seconds is not None and not seconds > 0:
            raise InputError(f"the timeout must be a positive number of seconds, not {seconds}")
        return cls(seconds)

    @property
    def remaining(self) -> float:
        return max(self._end - time.monotonic(), 0.0)

    def check(self, detail: str = "") -> None:
        """Raise `OutOfTime` if the time is up, and otherwise report progress now and then."""
        if not self.remaining:
            raise OutOfTime
        if self.stage:
            self._progress.update(f"{self.stage}; {detail}" if detail else self.stage)


# Whether the bound is an upper one, its degree, and its proof.
Report = tuple[bool, int, Proof]


class RunningBounds:
    """Where solvers report each bound with its proof, so that an interrupted search keeps it.

    A proof is for `DegreeAtLeast` or `DegreeAtMost` of `function` and `error`. It is believed here,
    and checked by the kernel once the search is over.
    """

    def __init__(
        self, function: Function, error: fmpq | None = None, deadline: Deadline | None = None
    ) -> None:
        self.function, self.error = function, error
        self.deadline = deadline or Deadline()
        self.listener: Callable[[Report], object] = lambda report: None
        # A degree and its proof change in one assignment, so that Ctrl-C cannot part them.
        self.below: tuple[int, Proof] = (0, None)
        self.above: tuple[int, Proof] = (len(simplified(function).support), Interpolation())

    @property
    def lower(self) -> int:
        return self.below[0]

    @property
    def upper(self) -> int:
        return self.above[0]

    @property
    def settled(self) -> bool:
        return self.lower >= self.upper

    def at_least(self, degree: int, proof: Proof) -> None:
        """Record that no polynomial of degree below `degree` serves."""
        if degree > self.lower:
            self.below = degree, proof
            self.listener((False, degree, proof))

    def at_most(self, degree: int, proof: Proof) -> None:
        """Record that a polynomial of this degree serves. Of equal bounds, the later is kept."""
        if degree <= self.upper:
            self.above = degree, proof
            self.listener((True, degree, proof))

    def record(self, report: Report) -> None:
        is_upper, degree, proof = report
        (self.at_most if is_upper else self.at_least)(degree, proof)

    def trying(self, degree: int) -> None:
        """Name the degree under test in progress reports, and check the clock."""
        self.deadline.stage = f"between {self.lower} and {self.upper}, trying {degree}"
        self.deadline.check()
