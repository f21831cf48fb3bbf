"""The points at which given weights come closest to misrepresenting a function."""

import numpy as np

from hsproof.kernel.evaluation import by_variable, truth_table
from hsproof.kernel.function import Function, Threshold
from hsproof.kernel.integers import Array, afford, subset_sums
from hsproof.kernel.limits import within

MAX_LISTED_VARIABLES = 26


def lightest_point(function: Function, value: int, costs: list[int]) -> tuple[int, int] | None:
    """The least sum of the true variables' costs where f has this value, and an index with it."""
    gate = function.output
    if len(function.gates) == 1 and isinstance(gate, Threshold):
        return _knapsack(*by_variable(gate if value > 0 else gate.negated(), function.n), costs)
    within(function.n, MAX_LISTED_VARIABLES, "variables, unless the function is one comparison")
    indices = np.flatnonzero(truth_table(function) == value)
    if not len(indices):
        return None
    sums = subset_sums(costs)[indices]
    return int(sums.min()), int(indices[sums.argmin()])


def _knapsack(gains: list[int], quota: int, costs: list[int]) -> tuple[int, int] | None:
    """Pair each choice in one half of the variables with the cheapest that completes the quota."""
    if quota > sum(gain for gain in gains if gain > 0):
        return None
    bound = abs(quota) + sum(map(abs, gains + costs))
    half = len(gains) // 2
    gain, cost, index = _undominated(gains[:half], costs[:half], bound)
    other_gain, other_cost, other_index = _undominated(gains[half:], costs[half:], bound)
    partners = np.searchsorted(other_gain, quota - gain)
    paired = np.flatnonzero(partners < len(other_gain))
    totals = cost[paired] + other_cost[partners[paired]]
    best = paired[totals.argmin()]
    return int(totals.min()), int(index[best]) + (int(other_index[partners[best]]) << half)


def _undominated(gains: list[int], costs: list[int], bound: int) -> tuple[Array, Array, Array]:
    """The subsets that no other matches in gain at less cost, by increasing gain and cost."""
    gain = cost = np.zeros(1, afford(1, bound, 1, "a knapsack"))
    index = np.zeros(1, afford(1, 1 << len(gains), 1, "a knapsack"))
    for bit, (more_gain, more_cost) in enumerate(zip(gains, costs, strict=True)):
        afford(64 * len(gain), max(bound, 1 << len(gains)), 10, "a knapsack")
        gain = np.concatenate([gain, gain + more_gain])
        cost = np.concatenate([cost, cost + more_cost])
        index = np.concatenate([index, index + (1 << bit)])
        order = np.argsort(gain, kind="stable")
        cheapest_later = np.minimum.accumulate(cost[order][::-1])[::-1]
        kept = order[np.append(cost[order][:-1] < cheapest_later[1:], True)]
        gain, cost, index = gain[kept], cost[kept], index[kept]
    return gain, cost, index
