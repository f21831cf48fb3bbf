"""Polynomials for people to read and to compute with."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import comb, factorial, prod
from typing import Any

import numpy as np

from hsproof.kernel.integers import Array
from hsproof.support.formulas import Formula, WrittenTerm, variable_factors

# The exponents or the variables of a term, and its coefficient in the numerator.
Term = tuple[tuple[int, ...], int]


class Polynomial(Formula):
    """A sum of terms with integer coefficients, over `denominator`.

    For a function that was solved by its symmetry, it is in the counts k1, k2, ... of true
    literals in its `blocks`, and a term is a product of binomials C(k, e).
    """

    coefficients: Array
    denominator: int

    @property
    def degree(self) -> int:
        """The greatest degree of a term."""
        raise NotImplementedError

    def terms(self) -> Iterator[Term]:
        """Pairs of variables (or exponents of the counts) and coefficient, lowest degree first."""
        raise NotImplementedError

    def __call__(self, point: Sequence[int]) -> Fraction:
        """The value at x1, x2, ..., each +1 or -1."""
        raise NotImplementedError

    def to_sympy(self) -> Any:
        """The polynomial in the symbols x1, x2, ..."""
        raise NotImplementedError

    def _factors(self, term: tuple[int, ...]) -> list[tuple[str, str]]:
        raise NotImplementedError

    def __len__(self) -> int:
        return len(self.coefficients)

    def _term_count(self) -> int:
        return int(np.count_nonzero(self.coefficients))

    def _written_terms(self) -> Iterator[WrittenTerm]:
        return ((self._factors(term), c) for term, c in self.terms() if c)


@dataclass(repr=False, eq=False)
class Multilinear(Polynomial):
    """A term is a product of variables. Bit j of a mask stands for variable `variables[j]`."""

    variables: Sequence[int]
    masks: Array
    coefficients: Array
    denominator: int = 1

    @property
    def degree(self) -> int:
        return int(np.bitwise_count(self.masks).max(initial=0))

    def terms(self) -> Iterator[Term]:
        for place in np.argsort(np.bitwise_count(self.masks), kind="stable"):
            mask, numbers = int(self.masks[place]), []
            while mask:
                numbers.append(self.variables[(mask & -mask).bit_length() - 1])
                mask &= mask - 1
            yield tuple(numbers), int(self.coefficients[place])

    def __call__(self, point: Sequence[int]) -> Fraction:
        total = sum(c * prod(int(point[v - 1]) for v in numbers) for numbers, c in self.terms())
        return Fraction(total, self.denominator)

    def to_sympy(self) -> Any:
        from sympy import Add, Mul, Rational, Symbol

        symbols = {variable: Symbol(f"x{variable}") for variable in self.variables}
        scaled = ((Rational(c, self.denominator), numbers) for numbers, c in self.terms())
        return Add(*(Mul(c, *map(symbols.get, numbers)) for c, numbers in scaled))

    def _factors(self, term: tuple[int, ...]) -> list[tuple[str, str]]:
        return variable_factors(term)


@dataclass(repr=False, eq=False)
class OfCounts(Polynomial):
    """A term is C(k1, e1) C(k2, e2) ..., where kj counts the true literals of block j."""

    blocks: Sequence[Sequence[int]]
    exponents: Sequence[tuple[int, ...]]
    coefficients: Array
    denominator: int = 1

    @property
    def degree(self) -> int:
        return max(map(sum, self.exponents))

    def terms(self) -> Iterator[Term]:
        terms = zip(self.exponents, self.coefficients.tolist(), strict=True)
        return iter(sorted(terms, key=lambda term: (sum(term[0]), term[0][::-1])))

    def __call__(self, point: Sequence[int]) -> Fraction:
        counts = [sum(int(point[abs(v) - 1]) * v > 0 for v in block) for block in self.blocks]
        total = sum(c * prod(map(comb, counts, exponents)) for exponents, c in self.terms())
        return Fraction(total, self.denominator)

    def to_sympy(self) -> Any:
        from sympy import Add, Mul, Rational, Symbol

        counts = [
            Add(len(block), *(Symbol(f"x{abs(v)}") * (1 if v > 0 else -1) for v in block)) / 2
            for block in self.blocks
        ]

        def product(exponents: tuple[int, ...], coefficient: int) -> Any:
            scale = Rational(coefficient, self.denominator * prod(map(factorial, exponents)))
            pairs = zip(counts, exponents, strict=True)
            return Mul(scale, *(count - i for count, e in pairs for i in range(e)))

        return Add(*(product(*term) for term in self.terms()))

    def _factors(self, term: tuple[int, ...]) -> list[tuple[str, str]]:
        forms = [("C(k{},{})", r"\binom{{k_{{{}}}}}{{{}}}"), ("k{}", "k_{{{}}}")]
        used = [(forms[e == 1], j, e) for j, e in enumerate(term, 1) if e]
        return [(text.format(j, e), latex.format(j, e)) for (text, latex), j, e in used]
