"""A multilinear polynomial, for people to read and to compute with."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from math import prod
from typing import Any

import numpy as np

from hsproof.kernel.integers import Array
from hsproof.support.numbers import short_text

_SHOWN_TERMS = 12


@dataclass(frozen=True, repr=False, eq=False)
class Polynomial:
    """The sum of coefficient times monomial, over `denominator`.

    Bit j of a mask stands for the variable numbered `variables[j]`.
    """

    variables: Sequence[int]
    masks: Array
    coefficients: Array
    denominator: int = 1

    def __len__(self) -> int:
        return len(self.masks)

    @property
    def degree(self) -> int:
        return int(self._levels().max(initial=0))

    def terms(self) -> Iterator[tuple[tuple[int, ...], int]]:
        """Each monomial's variables with its coefficient in the numerator, lowest degree first."""
        for place in np.argsort(self._levels(), kind="stable"):
            mask = int(self.masks[place])
            numbers = tuple(v for bit, v in enumerate(self.variables) if mask >> bit & 1)
            yield numbers, int(self.coefficients[place])

    def __call__(self, point: Sequence[int]) -> Fraction:
        """The value at x1, x2, ..., each +1 or -1."""
        total = sum(c * prod(int(point[v - 1]) for v in numbers) for numbers, c in self.terms())
        return Fraction(total, self.denominator)

    def to_sympy(self) -> Any:
        """The polynomial in the symbols x1, x2, ..."""
        from sympy import Add, Mul, Rational, Symbol

        return Add(
            *(
                Mul(Rational(c, self.denominator), *(Symbol(f"x{v}") for v in numbers))
                for numbers, c in self.terms()
            )
        )

    def __repr__(self) -> str:
        text = self._numerator("x{}", "*", "...")
        text = text if self.denominator == 1 else f"({text}) / {short_text(self.denominator)}"
        return text if len(self) <= _SHOWN_TERMS else f"{text}  ({len(self):,} terms)"

    def latex(self) -> str:
        text = self._numerator("x_{{{}}}", " ", r"\cdots")
        return (
            text if self.denominator == 1 else rf"\frac{{{text}}}{{{short_text(self.denominator)}}}"
        )

    def _numerator(self, name: str, times: str, dots: str) -> str:
        words = []
        for numbers, coefficient in islice(self.terms(), _SHOWN_TERMS):
            size = [] if abs(coefficient) == 1 and numbers else [short_text(abs(coefficient), 20)]
            words += [
                "-" if coefficient < 0 else "+",
                times.join([*size, *map(name.format, numbers)]),
            ]
        if len(self) > _SHOWN_TERMS:
            words += ["+", dots]
        return ("-" if words[0] == "-" else "") + " ".join(words[1:]) if words else "0"

    def _levels(self) -> Array:
        return np.asarray(np.bitwise_count(self.masks), np.int64)
