"""An interior-point method in floating point. It suggests, and never decides.

For a matrix A there are always s = A w >= 0 and y >= 0 with y A = 0 and s + y > 0 (Goldman and
Tucker). The path leads to such a pair: either s is positive, or y is a witness that none is.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from hsproof.degree.bounds import Deadline
from hsproof.degree.rows import Rows
from hsproof.kernel.integers import Array

_MAX_STEPS = 300
# Up to here numpy's factorisation is quick enough that importing scipy's would cost more.
_SMALL = 100


class Factor:
    """The Cholesky factor L of a Gram matrix, which it overwrites."""

    def __init__(self, gram: Array, ridge: float) -> None:
        gram.flat[:: len(gram) + 1] = gram.diagonal() * (1 + ridge) + 1e-100
        self.half_solve: Callable[[Array, bool], Array]
        if len(gram) <= _SMALL:
            inverse = np.linalg.inv(np.linalg.cholesky(gram))
            self.half_solve = lambda vector, back: (inverse.T if back else inverse) @ vector
        else:
            from scipy.linalg import blas, cho_factor

            lower, _ = cho_factor(gram.T, lower=True, overwrite_a=True, check_finite=False)
            self.half_solve = lambda vector, back: blas.dtrsv(lower, vector, lower=1, trans=back)

    def solve(self, vector: Array) -> Array:
        return self.half_solve(self.half_solve(vector, False), True)


@dataclass
class Iterate:
    """A point of the path, with the weights and multipliers that a full step would reach."""

    rows: Rows
    factor: Factor
    diagonal: Array
    weights: Array
    values: Array
    multipliers: Array
    # The rows whose multipliers are not on their way to zero.
    support: Array

    @property
    def doubt(self) -> float:
        """How far the multipliers are from nonnegative, as a share of their total."""
        total = float(self.multipliers[self.support].sum())
        return -float(np.minimum(self.multipliers, 0).sum()) / total if total > 0 else np.inf

    def leverage(self, generator: np.random.Generator) -> Array:
        """An estimate of how much each row matters here, from 0 to about 1."""
        probes = generator.standard_normal((8, self.rows.shape[1]))
        squares = sum(self.rows.times(self.factor.half_solve(p, True)) ** 2 for p in probes)
        return np.asarray(self.diagonal * squares / len(probes))


def central_path(rows: Rows, deadline: Deadline) -> Iterator[Iterate]:
    """Mehrotra's predictor and corrector, until floating point gives out."""
    count, width = rows.shape
    slack, dual, weights, values = np.ones(count), np.ones(count), np.zeros(width), np.zeros(count)
    ridge, slow = 1e-15 * width**0.5, 0
    # A further corrector costs a few products, which is little beside a large factorisation.
    correctors = 0 if width < 200 else 2 if width < 2000 else 5
    for step in range(_MAX_STEPS):
        deadline.check(f"interior point on {count:,} by {width:,}, step {step}")
        diagonal = dual / slack
        try:
            factor = Factor(rows.gram(diagonal), ridge)
        except np.linalg.LinAlgError:
            ridge *= 30
            if ridge > 1e-8:
                return
            continue
        excess, products = slack - values, slack * dual
        gap = products.mean()
        to_weights = factor.solve(rows.transposed_times(diagonal * excess))
        to_slack = rows.times(to_weights) - excess
        reached = -diagonal * to_slack
        support = reached > dual / 2
        yield Iterate(
            rows, factor, diagonal, weights + to_weights, slack + to_slack, reached, support
        )
        to_dual = reached - dual
        primal_step, dual_step = _reach(slack, to_slack), _reach(dual, to_dual)
        ahead = (slack + primal_step * to_slack) @ (dual + dual_step * to_dual) / count
        centring = min(max((ahead / gap) ** 2, 1e-3), 0.8)
        pull = (1 - centring) * (diagonal * excess + dual)

        def direction(target: Array) -> tuple[Array, Array, Array, float, float]:
            scaled = target / slack  # noqa: B023
            to_weights = factor.solve(rows.transposed_times(scaled + pull))  # noqa: B023
            to_slack = rows.times(to_weights) - (1 - centring) * excess  # noqa: B023
            to_dual = scaled - diagonal * to_slack  # noqa: B023
            return to_weights, to_slack, to_dual, _reach(slack, to_slack), _reach(dual, to_dual)

        target = centring * gap - products - primal_step * dual_step * to_slack * to_dual
        to_weights, to_slack, to_dual, primal_step, dual_step = direction(target)
        for _ in range(correctors):
            if min(primal_step, dual_step) > 0.9:
                break
            trial = slack + min(1.3 * primal_step + 0.2, 1) * to_slack
            trial *= dual + min(1.3 * dual_step + 0.2, 1) * to_dual
            aim = centring * gap
            target = target + np.maximum(np.clip(trial, aim / 10, aim * 10) - trial, -10 * aim)
            corrected = direction(target)
            if corrected[3] + corrected[4] < 1.01 * (primal_step + dual_step):
                break
            to_weights, to_slack, to_dual, primal_step, dual_step = corrected
        weights = weights + 0.95 * primal_step * to_weights
        slack = slack + 0.95 * primal_step * to_slack
        dual = dual + 0.95 * dual_step * to_dual
        values = rows.times(weights)
        if values.min() > 0:
            yield Iterate(rows, factor, diagonal, weights, values, reached, support)
        slow = slow + 1 if primal_step + dual_step < 0.02 else 0
        if slow > 5 or not gap > 1e-18:
            return


def _reach(point: Array, direction: Array) -> float:
    """The longest step, up to 1, that keeps a positive vector nonnegative."""
    return 1 / max(1.0, -float((direction / point).min()))
