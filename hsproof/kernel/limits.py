"""Limits on size and work that hold for every input. A rule's own limits stand beside the rule."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from hsproof.kernel.errors import LimitError

MAX_FILE_BYTES = 2**28
MAX_DIGITS = 1_000_000
MAX_VARIABLES = 1_000_000
MAX_WIRES = 10_000_000
MAX_DEPTH = 1_000
MAX_TABLE_VARIABLES = 32
MAX_ARRAY_BYTES = 2**32
# In operations on one machine word inside numpy or FLINT; one in Python counts as INTERPRETED.
MAX_WORK = 10**13
INTERPRETED = 100

_spent: ContextVar[int | None] = ContextVar("spent", default=None)


def within(amount: int, limit: int, what: str) -> None:
    """Refuse an amount that is past its limit."""
    if amount > limit:
        shown = f"{amount:,}" if amount < 10**20 else "more than 10^20"
        raise LimitError(f"{what}: {shown} is past the limit of {limit:,}")


def spend(work: int, what: str) -> None:
    """Charge for work before it starts. The charges add up over one `metered` block."""
    spent = _spent.get()
    within(work + (spent or 0), MAX_WORK, f"operations for {what}")
    if spent is not None:
        _spent.set(spent + work)


@contextmanager
def metered() -> Iterator[None]:
    """Give the block one budget of work, so that many small steps cannot pass the limit."""
    token = _spent.set(0)
    try:
        yield
    finally:
        _spent.reset(token)
