"""A proof about degree, in whatever form, as a polynomial and a dual witness on the cube."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import gcd
from typing import Any

import numpy as np
from flint import fmpz

from hsproof.kernel.checker import Theorem, parse_step
from hsproof.kernel.degree.goals import Degree, DegreeAtLeast, DegreeAtMost, DegreeBounds
from hsproof.kernel.degree.reductions import Interpolation, Restriction
from hsproof.kernel.degree.witnesses import Dual, Explicit
from hsproof.kernel.errors import InputError
from hsproof.kernel.evaluation import truth_table
from hsproof.kernel.integers import Array, correlations
from hsproof.kernel.limits import within
from hsproof.kernel.simplification import on_variables, simplified
from hsproof.kernel.steps import Proof, Rule

MAX_EXPANDED_VARIABLES = 24

# The nonzero entries, by mask or by index.
Vector = dict[int, int]


@dataclass
class Expansion:
    """The polynomial is `polynomial` over `denominator`. A lower bound of 0 has no dual."""

    polynomial: Vector
    denominator: int
    dual: Vector | None


def degree_claim(theorem: Theorem, form: str) -> Degree | DegreeBounds:
    """The claim, if it is of a kind that the form can hold."""
    claim = theorem.claim
    if not isinstance(claim, Degree | DegreeBounds):
        raise InputError(
            f"the {form} form is for certificates about degree, and this one is of kind "
            f"{claim.kind!r}; the latex form takes every kind"
        )
    return claim


def explicit_json(theorem: Theorem) -> str:
    """The object with the keys n, polynomial, denominator and dual."""
    claim = degree_claim(theorem, "explicit")
    expansion = expand(theorem)
    members = {"n": str(claim.function.n), "polynomial": _pairs(expansion.polynomial)}
    if claim.error is not None:
        members["denominator"] = f'"{fmpz(expansion.denominator)}"'
    if expansion.dual is not None:
        members["dual"] = _pairs(expansion.dual)
    return "{" + ", ".join(f'"{key}": {text}' for key, text in members.items()) + "}\n"


def _pairs(vector: Vector) -> str:
    # FLINT prints integers of any length, which `json` does not.
    return "[" + ", ".join(f'[{fmpz(k)}, "{fmpz(vector[k])}"]' for k in sorted(vector)) + "]"


def expand(theorem: Theorem) -> Expansion:
    upper, *lower = parse_step(theorem.claim, theorem.proof).reduce(theorem.claim)
    return Expansion(*polynomial(*upper), dual(*lower[0]) if lower else None)


def polynomial(goal: Any, proof: Proof) -> tuple[Vector, int]:
    """The coefficients and the denominator that a checked proof of an upper bound stands for."""
    step = parse_step(goal, proof)
    coefficients, denominator = POLYNOMIALS[type(step)](goal, step)
    return coefficients, 1 if goal.error is None else denominator


def dual(goal: Any, proof: Proof) -> Vector:
    """The witness that a checked proof of a lower bound stands for."""
    step = parse_step(goal, proof)
    return DUALS[type(step)](goal, step)


def _nonzero(positions: Sequence[int], values: Sequence[int]) -> Vector:
    return {k: value for k, value in zip(positions, values, strict=True) if value}


def _sparse(dense: Array) -> Vector:
    positions = np.flatnonzero(dense)
    return _nonzero(positions.tolist(), dense[positions].tolist())


def _renamed(vector: Vector, variables: Sequence[int], origin: int = 0) -> Vector:
    """Move bit j of each position to the bit of the variable at place j, and add `origin`."""
    old = np.array(list(vector), np.int64 if len(variables) < 63 else object)
    new = np.zeros(len(old), np.int64 if max(variables, default=0) < 63 else object)
    for place, variable in enumerate(variables):
        new |= (old >> place & 1).astype(new.dtype) << variable - 1
    return dict(zip((origin + k for k in new.tolist()), vector.values(), strict=True))


def _listed_polynomial(goal: DegreeAtMost, step: Explicit) -> tuple[Vector, int]:
    return _nonzero(step.masks.tolist(), step.coefficients.tolist()), 1


def _interpolated(goal: DegreeAtMost, step: Rule) -> tuple[Vector, int]:
    support = simplified(goal.function).support
    within(len(support), MAX_EXPANDED_VARIABLES, "variables in an expanded polynomial")
    coefficients = correlations(truth_table(on_variables(goal.function, support)))
    divisor = gcd(int(np.gcd.reduce(coefficients)), len(coefficients))
    return _renamed(_sparse(coefficients // divisor), support), len(coefficients) // divisor


def _listed_dual(goal: DegreeAtLeast, step: Dual) -> Vector:
    return _nonzero(step.indices.tolist(), step.values.tolist())


def _restricted_dual(goal: DegreeAtLeast, step: Restriction) -> Vector:
    [obligation] = step.reduce(goal)
    return _renamed(dual(*obligation), step.keep, sum(1 << variable - 1 for variable in step.true))


POLYNOMIALS: dict[type[Rule], Callable[[DegreeAtMost, Any], tuple[Vector, int]]] = {
    Explicit: _listed_polynomial,
    Interpolation: _interpolated,
}
DUALS: dict[type[Rule], Callable[[DegreeAtLeast, Any], Vector]] = {
    Dual: _listed_dual,
    Restriction: _restricted_dual,
}
