"""Majority's Fourier coefficients in closed form, and their limit."""

from fractions import Fraction
from typing import Any

from flint import fmpq, fmpz

from hsproof.kernel.errors import InputError
from hsproof.kernel.limits import MAX_VARIABLES, within
from hsproof.support.numbers import to_fraction


def majority_coefficient(n: int, d: int) -> Fraction:
    """The coefficient of any d variables in majority on n variables, for odd n.

    This is Bernasconi's formula, with binomial((n-1)/2, (d-1)/2) as its denominator. The paper
    misprints that as binomial(n-1, (d-1)/2).

    >>> majority_coefficient(3, 3)
    Fraction(-1, 2)
    """
    _check_level(d)
    if n < 1 or n % 2 == 0:
        raise InputError(f"the closed form is for majority on an odd number of variables, not {n}")
    within(n, MAX_VARIABLES, "variables")
    if d % 2 == 0 or d > n:
        return Fraction(0)
    top = (-1) ** (d // 2) * _central(d - 1) * _central(n - d)
    return to_fraction(fmpq(top, fmpz.bin_uiui(n // 2, d // 2) << n - 1))


def majority_level(n: int, d: int) -> Fraction:
    """The weight of level d in majority on n variables, for odd n.

    >>> majority_level(5, 1)
    Fraction(45, 64)
    """
    return majority_coefficient(n, d) ** 2 * int(fmpz.bin_uiui(n, d))


def majority_limit(d: int) -> Any:
    """The limit of `majority_level(n, d)` in n, as a sympy number (Proposition 24).

    It is the coefficient of x^d in (2/pi) arcsin(x) (Corollary 25).

    >>> majority_limit(3)
    1/(3*pi)
    """
    import sympy

    _check_level(d)
    return sympy.Rational(2 * int(_central(d - 1)), d << d - 1) / sympy.pi if d % 2 else sympy.S(0)


def _central(m: int) -> fmpz:
    return fmpz.bin_uiui(m, m // 2)


def _check_level(d: int) -> None:
    if d < 0:
        raise InputError(f"a level is at least 0, not {d}")
    within(d, MAX_VARIABLES, "the level")
