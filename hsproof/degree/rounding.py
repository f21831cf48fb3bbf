"""Answers with room to spare, made exact by rounding their Fourier coefficients."""

from collections.abc import Iterator

import numpy as np

from hsproof.degree.question import Question
from hsproof.degree.transforms import correlations_of, exact_values
from hsproof.kernel.degree.witnesses import Dual, Explicit, agrees
from hsproof.kernel.integers import Array, Integers, exact_type, magnitude

# Up to here a transform is so cheap that many roundings are tried, for short numbers.
_PATIENT_VARIABLES = 14


def rounded_polynomial(question: Question, coefficients: Array, room: float) -> Explicit | None:
    """An exact polynomial near one whose values could each move by `room`."""
    for scale in _scales(question.n, len(coefficients), room):
        integers = np.rint(coefficients * scale).astype(np.int64)
        polynomial = question.polynomial(integers, None if question.error is None else scale)
        if question.is_met_by(polynomial):
            return polynomial
    return None


def rounded_witness(question: Question, values: Array, room: float) -> Dual | None:
    """An exact witness near a weighting of the points whose values could each move by `room`."""
    coefficients = correlations_of(values.astype(float)) / len(values)
    coefficients[question.masks] = 0
    for scale in _scales(question.n, len(values) - question.width, room):
        exact = exact_values(np.rint(coefficients * scale).astype(np.int64))
        exact = exact.astype(exact_type(magnitude(exact) * len(exact)), copy=False)
        if exact.any() and agrees(exact, question.table, question.error):
            points = np.flatnonzero(exact)
            return Dual(Integers(points), Integers(exact[points]))
    return None


def _scales(n: int, terms: int, room: float) -> Iterator[int]:
    # Rounding errors add up like a random walk, whose largest value over the cube is about this.
    likely = (terms * (n + 1) / 8) ** 0.5 / room
    scale, growth = (likely / 16, 1.4) if n <= _PATIENT_VARIABLES else (likely, 2)
    while scale < min(16 * likely, 2**45):
        yield int(scale) + 1
        scale *= growth
