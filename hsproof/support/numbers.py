"""Exact numbers between FLINT, Python and text. (`str` refuses integers past 4,300 digits.)"""

from fractions import Fraction

from flint import arb, fmpq, fmpz

Exact = int | Fraction | fmpz | fmpq


def to_fmpq(value: Exact) -> fmpq:
    return fmpq(int(value.numerator), int(value.denominator))


def to_fraction(value: Exact) -> Fraction:
    return Fraction(int(value.numerator), int(value.denominator))


def exact_text(value: Exact) -> str:
    """Every digit, as "-12" or "11/16"."""
    top, bottom = fmpz(value.numerator), fmpz(value.denominator)
    return str(top) if bottom == 1 else f"{top}/{bottom}"


def short_text(value: Exact, width: int = 40) -> str:
    """The exact value if it fits the width, and otherwise its leading digits, marked as such."""
    text = exact_text(value)
    return text if len(text) <= width else f"≈ {decimal_text(value)}"


def decimal_text(value: Exact, digits: int = 10) -> str:
    """The value rounded for reading, at any magnitude."""
    return arb(to_fmpq(value)).str(digits, radius=False)


def abridged(text: str, width: int = 300) -> str:
    """Long text with its middle left out."""
    if len(text) <= width:
        return text
    return f"{text[: width * 2 // 3]} … ({len(text):,} characters in all) … {text[-width // 3 :]}"
