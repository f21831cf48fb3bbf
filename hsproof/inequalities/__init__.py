"""Proofs, counterexamples and sharp constants for claims over numbers and Boolean functions."""

from hsproof.inequalities.extremes import maximize, minimize
from hsproof.inequalities.problem import UndefinedError
from hsproof.inequalities.proving import prove
from hsproof.inequalities.results import Counterexample, Extreme, Verdict

__all__ = [
    "Counterexample",
    "Extreme",
    "UndefinedError",
    "Verdict",
    "maximize",
    "minimize",
    "prove",
]
