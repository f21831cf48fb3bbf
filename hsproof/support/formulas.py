"""Polynomials as text and as LaTeX, cut to what a reader can take in."""

from collections.abc import Iterable, Iterator, Sequence

from hsproof.support.numbers import Exact, short_latex, short_text

_MOST_TERMS, _MOST_FACTORS = 16, 12
# Measured on the plain text. A typeset formula does not wrap, so it gets less.
_TEXT_WIDTH, _TYPESET_WIDTH = 200, 100

# Each factor as text and as LaTeX, and the nonzero coefficient.
WrittenTerm = tuple[Sequence[tuple[str, str]], Exact]


class Formula:
    """A sum of terms over `denominator`, which prints abridged and is typeset in a notebook."""

    denominator: int = 1

    def _written_terms(self) -> Iterable[WrittenTerm]:
        raise NotImplementedError

    def _term_count(self) -> int:
        raise NotImplementedError

    def __repr__(self) -> str:
        text = written_sum(self._written_terms(), latex=False)
        count = f"  ({self._term_count():,} terms)" if text.endswith("+ ...") else ""
        over = short_text(self.denominator)
        return (text if self.denominator == 1 else f"({text}) / {over}") + count

    def latex(self) -> str:
        """The first terms in LaTeX, with long numbers rounded."""
        top, bottom = written_sum(self._written_terms()), short_latex(self.denominator)
        return top if self.denominator == 1 else rf"\frac{{{top}}}{{{bottom}}}"

    def _repr_latex_(self) -> str:
        text = self.latex()
        count = rf"\quad \text{{({self._term_count():,} terms)}}" if r"+ \cdots" in text else ""
        return rf"$\displaystyle {text}{count}$"


def written_sum(terms: Iterable[WrittenTerm], latex: bool = True) -> str:
    """As many terms as fit a line. The rest are never asked for."""
    words: list[str] = []
    room = _TYPESET_WIDTH if latex else _TEXT_WIDTH
    for count, term in enumerate(terms):
        room -= len(_product(term, latex=False)) + 3
        if count == _MOST_TERMS or (count and room < 0):
            words += ["+", r"\cdots" if latex else "..."]
            break
        words += ["-" if term[1] < 0 else "+", _product(term, latex)]
    return ("-" if words[0] == "-" else "") + " ".join(words[1:]) if words else "0"


def variable_factors(numbers: Iterable[int]) -> list[tuple[str, str]]:
    return [(f"x{number}", f"x_{{{number}}}") for number in numbers]


def power_terms(coefficients: Iterable[Exact], name: str, symbol: str) -> Iterator[WrittenTerm]:
    """The terms of a polynomial in one variable, whose constant is first."""
    for e, coefficient in enumerate(coefficients):
        if coefficient:
            power = (name, symbol) if e == 1 else (f"{name}^{e}", f"{symbol}^{{{e}}}")
            yield [power] if e else [], coefficient


def _product(term: WrittenTerm, latex: bool) -> str:
    factors = [factor[latex] for factor in term[0]]
    size = -term[1] if term[1] < 0 else term[1]
    if len(factors) > _MOST_FACTORS:
        factors[_MOST_FACTORS // 2 : -1] = [r"\cdots" if latex else "..."]
    if size != 1 or not factors:
        factors.insert(0, (short_latex if latex else short_text)(size, 20))
    return (" " if latex else "*").join(factors)
