import random
from itertools import product

import brute
import numpy as np
import pytest
from flint import fmpz
from msgspec.structs import replace

import hsproof
from hsproof.kernel.checker import certify
from hsproof.kernel.errors import InputError, LimitError, Rejected
from hsproof.kernel.integers import Integers
from hsproof.kernel.weight import Branch, Combination, NotHalfspace, Representation, Weight
from hsproof.kernel.weight.extremes import lightest_point
from hsproof.readers import read_function
from hsproof.weight import search


def lightest_by_trial(n, largest):
    """Each halfspace's table and weight, from every small representation."""
    candidates = np.array(list(product(range(-largest, largest + 1), repeat=n + 1)))
    candidates = candidates[np.argsort(-abs(candidates).sum(axis=1))]
    tables = candidates[:, :n] @ np.array(brute.points(n)).T >= candidates[:, n:]
    return dict(zip(map(tuple, tables), abs(candidates).sum(axis=1), strict=True))


def test_every_function_of_three_variables():
    weights = lightest_by_trial(3, 6)
    assert len(weights) == 104
    for table in product([False, True], repeat=8):
        assert hsproof.minimal_weight(np.array(table)).weight == weights.get(table)


def test_halfspaces_of_four_variables():
    weights = lightest_by_trial(4, 5)
    assert len(weights) == 1882
    for table in random.Random(0).sample(sorted(weights), 150):
        assert hsproof.minimal_weight(np.array(table)).weight == weights[table]


# The linear relaxation of this one has halves among its weights, so its proof must branch.
FRACTIONAL = "sgn(29x1 + 25x2 + 19x3 + 15x4 + 12x5 + 8x6 + 8x7 + 3x8 + 3x9)"


@pytest.mark.parametrize(
    "text", [FRACTIONAL, *(brute.random_halfspace(random.Random(s), 7, 99)[0] for s in range(4))]
)
def test_against_an_integer_programming_solver(text):
    from scipy.optimize import LinearConstraint, milp

    result = hsproof.minimal_weight(text)
    rows = np.array([[*x, -1] for x in brute.points(result.n)])
    signs = np.array(brute.table(read_function(text)))
    constraint = LinearConstraint(signs[:, None] * np.hstack([rows, -rows]), lb=signs < 0)
    ones = np.ones(2 * result.n + 2)
    assert result.weight == round(milp(ones, constraints=constraint, integrality=ones).fun)
    assert (rows @ [*result.weights, result.threshold] >= 0).tolist() == list(signs > 0)
    assert isinstance(result.proof.lower, Branch) == (text == FRACTIONAL)


def test_the_knapsack_agrees_with_the_table():
    rng = random.Random(2)
    for _ in range(200):
        n, scale = rng.randint(1, 7), rng.choice([3, 2**14, 2**62])
        function = read_function(brute.random_halfspace(rng, n, scale)[0])
        costs = [rng.randint(-scale, scale) for _ in range(n)]
        totals = [sum(c for c, y in zip(costs, x, strict=True) if y > 0) for x in brute.points(n)]
        table = brute.table(function)
        for value in (1, -1):
            least = min((t for t, v in zip(totals, table, strict=True) if v == value), default=None)
            found = lightest_point(function, value, costs)
            assert found is None if least is None else found[0] == least == totals[found[1]]
            assert found is None or table[found[1]] == value


@pytest.mark.parametrize(
    ("text", "weight"),
    [
        ("true", 0),
        ("false", 1),
        ("or(x1, x2)", 2),
        ("and(x7, ~x900)", 3),
        ("2^200*(x1 + x2 + x3) + x4 >= 0", 3),
        ("maj(x1..x41)", 41),
    ],
)
def test_known_weights(cli, text, weight):
    assert cli("weight", text, "--json").json["weight"] == str(weight)


def test_a_search_cut_short_gives_bounds(monkeypatch):
    monkeypatch.setattr(search, "MAX_NODES", 0)
    result = hsproof.minimal_weight(FRACTIONAL)
    assert result.weight is None
    assert result.exit_status == 3
    assert 0 < result.lower < result.upper


def test_bad_input():
    with pytest.raises(InputError, match="partial"):
        hsproof.minimal_weight("table(01-1)")
    for text in ("maj(x1..x129)", "maj(x1..x27) & x28"):
        with pytest.raises(LimitError, match="variables"):
            hsproof.minimal_weight(text)


AND = read_function("and(x1, x2)")
LOWER = Combination(Integers([1, 2, 3]), Integers([3, 3, 4]))


def rows(indices, multipliers):
    return Combination(Integers(indices), Integers(multipliers))


def representation(*numbers, lower=LOWER):
    return Representation(tuple(map(fmpz, numbers[:-1])), fmpz(numbers[-1]), lower)


@pytest.mark.parametrize(
    ("weight", "proof", "reason"),
    [
        (2, representation(1, 1, 1), "another total"),
        (5, representation(1, 1, 3), "reject a true point"),
        (2, representation(1, 1, 0), "accept a false point"),
        (2, representation(1, 1), "one weight for each"),
        (3, representation(1, 1, 1, lower=None), "missing"),
        (4, representation(1, 1, 2), "does not rule out"),
        (3, representation(1, 1, 1, lower=rows([], [])), "does not rule out"),
        (3, representation(1, 1, 1, lower=rows([1], [1, 1])), "one multiplier"),
        (3, representation(1, 1, 1, lower=rows([1], [-1])), "negative"),
        (3, representation(1, 1, 1, lower=rows([4], [1])), "out of range"),
        (3, representation(1, 1, 1, lower=rows([-1], [1])), "out of range"),
        (3, representation(1, 1, 1, lower=Branch(3, fmpz(0), LOWER, LOWER)), "unknown is out"),
        (3, representation(1, 1, 1, lower=Branch(-1, fmpz(0), LOWER, LOWER)), "unknown is out"),
    ],
)
def test_guards(weight, proof, reason):
    certify(Weight(AND, fmpz(3)), representation(1, 1, 1))
    with pytest.raises(Rejected, match=reason):
        certify(Weight(AND, fmpz(weight)), proof)


def test_more_guards():
    with pytest.raises(Rejected, match="takes no proof"):
        certify(Weight(AND, fmpz(3), fmpz(0)), representation(1, 1, 1))
    with pytest.raises(Rejected, match="partial"):
        certify(Weight(read_function("table(0-01)"), fmpz(3)), representation(1, 1, 1))
    for proof in (rows([], []), rows([0], [1]), rows([0, 1, 2, 3], [1, 1, 1, 1])):
        with pytest.raises(Rejected, match="not a contradiction"):
            certify(NotHalfspace(AND), proof)


def test_no_branching_proof_shows_a_weight_above_the_true_one():
    for text in (FRACTIONAL, "vote(5; 3, 2, 2, 1)", "x1 - 2x2 + x3 > 1"):
        result = hsproof.minimal_weight(text)
        claim = result.certified().claim
        doubled = representation(*(2 * z for z in [*result.weights, result.threshold]))
        with pytest.raises(Rejected, match="does not rule out"):
            certify(
                Weight(claim.function, 2 * claim.weight, claim.weight + 1),
                replace(doubled, lower=result.proof.lower),
            )
