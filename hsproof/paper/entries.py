"""A statement of a paper, declared with the checks that decide it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from enum import StrEnum

from hsproof.paper.checks import Check, Extreme


class Fault(StrEnum):
    """What a refutation would mean for the paper. The checks alone decide whether there is one."""

    STATEMENT = "false as printed"
    STEP = "faulty step of a true statement"
    SLIP = "misprint, or a slip in our copy"


@dataclass(frozen=True)
class Statement:
    """Words, and the checks that stand for them. `scope` says what the checks fall short of."""

    text: str
    checks: tuple[Check, ...]
    scope: str | None = None

    @property
    def is_general(self) -> bool:
        return self.scope is None and all(check.is_general for check in self.checks)


@dataclass(frozen=True)
class Constant:
    """A printed constant, the value that its derivation gives, and the best that would do."""

    printed: str
    role: str
    derived: Extreme
    sharpest: Extreme | None = None


@dataclass(frozen=True)
class Plot:
    """Named curves of positive points, for logarithmic axes. A plot is no evidence."""

    title: str
    across: str
    curves: Callable[[], Mapping[str, Sequence[tuple[float, float]]]]


class Entry:
    """A statement in our own words, and its checks.

    With no checks it needs a `reason`. With a `scope`, the checks cover only that part, and the
    best verdict is `checked`. `vacuous` flags a bound that says nothing on some of that range.
    """

    def __init__(
        self,
        id: str,
        text: str,
        *checks: Check,
        scope: str | None = None,
        repair: Statement | None = None,
        fault: Fault = Fault.STATEMENT,
        reason: str | None = None,
        vacuous: str | None = None,
        note: str | None = None,
        constant: Constant | None = None,
        plot: Plot | None = None,
    ) -> None:
        if bool(checks) == bool(reason):
            raise ValueError(f"{id} needs checks or else a reason for having none")
        self.id, self.statement, self.repair = id, Statement(text, checks, scope), repair
        self.fault, self.reason, self.vacuous, self.note = fault, reason, vacuous, note
        self.constant, self.plot = constant, plot

    @property
    def checks(self) -> list[Check]:
        """Every job that the entry may need."""
        values = (self.constant.derived, self.constant.sharpest) if self.constant else ()
        repairs = self.repair.checks if self.repair else ()
        return [*self.statement.checks, *repairs, *filter(None, values)]


def repair(text: str, *checks: Check, scope: str | None = None) -> Statement:
    """What is true in place of a refuted statement."""
    if not checks:
        raise ValueError("a repair needs checks")
    return Statement(text, checks, scope)


@dataclass(frozen=True)
class Paper:
    """A text under audit. `key` starts the id of each entry."""

    key: str
    title: str
    _: KW_ONLY
    entries: Sequence[Entry]
