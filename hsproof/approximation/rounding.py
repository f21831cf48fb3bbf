"""Between mpmath's floats and short exact decimals."""

import math
from typing import Any, Literal

from flint import fmpq
from mpmath import mp

Real = Any  # an mpmath float


def to_real(value: fmpq) -> Real:
    return mp.mpf(int(value.p)) / int(value.q)


def from_real(value: Real) -> fmpq:
    sign, mantissa, exponent, _ = mp.mpf(value)._mpf_
    return fmpq((-1) ** sign * int(mantissa) * fmpq(2) ** int(exponent))


def log(value: fmpq) -> float:
    """The natural logarithm, accurate near 1 and at any magnitude."""
    if fmpq(1, 2) < value < 2:
        return math.log1p(float(value - 1))
    return math.log(int(value.p)) - math.log(int(value.q))


def rounded(value: fmpq | Real, digits: int, way: Literal["up", "down", "near"] = "near") -> fmpq:
    """The value to about this many significant digits."""
    exact = value if isinstance(value, fmpq) else from_real(value)
    if exact == 0:
        return exact
    unit = fmpq(10) ** (math.floor(log(abs(exact)) / math.log(10)) + 1 - digits)
    count = exact / unit + (fmpq(1, 2) if way == "near" else 0)
    return fmpq((count.ceil() if way == "up" else count.floor()) * unit)


def digits_for(log_accuracy: float) -> int:
    """The significant digits that give this relative accuracy."""
    return max(math.ceil(-log_accuracy / math.log(10)), 0) + 1
