import random
from itertools import product

import brute
import pytest

import hsproof
from hsproof.learning import product_automaton


def residual_count(test, n):
    """The size of the smallest automaton, by Myhill and Nerode."""
    residuals = {frozenset()}
    for length in range(n + 1):
        for head in product((-1, 1), repeat=length):
            tails = product((-1, 1), repeat=n - length)
            residuals.add(frozenset(tail for tail in tails if test(head + tail)))
    return len(residuals)


@pytest.mark.parametrize("seed", range(60))
def test_random_functions_against_brute_force(seed):
    rng = random.Random(seed)
    n = rng.randint(1, 6)
    text, test = brute.random_expression(rng, n)
    plain, least = (product_automaton(text, n=n, minimal=flag) for flag in (False, True))
    assert least.states == residual_count(test, n) <= plain.states
    for length in range(n + 2):
        for word in product((-1, 1), repeat=length):
            assert plain.accepts(word) == least.accepts(word) == (length == n and test(word))


def test_the_state_count_of_lemma_36_far_beyond_truth_tables(tmp_path):
    text = "maj(x1..x120) & sum(x1..x60) - sum(x61..x120) >= 3"
    automaton = product_automaton(text)
    assert automaton.states <= 121 * 121**2 + 1
    automaton.save(tmp_path / "a.json")
    (checked,) = hsproof.check(tmp_path / "a.json", function=text).results
    assert checked.valid and f"{automaton.states} states" in checked.statement


def test_finished_gates_are_forgotten():
    assert product_automaton("tribes(4, 100)").states < 4 * 401


@pytest.mark.parametrize("big", [2**13, 2**29, 2**61, 2**62, 2**200])
def test_long_weights(big):
    automaton = product_automaton(f"{big}*x1 - {big + 1}*x2 + x3 >= 1")
    for x in brute.points(3):
        assert automaton.accepts(x) == (big * x[0] - (big + 1) * x[1] + x[2] >= 1)


@pytest.mark.parametrize("text, states", [("true", 2), ("false", 1), ("x1 & ~x1", 1)])
def test_constants(text, states):
    assert product_automaton(text, minimal=True).states == states


def test_too_many_sums_are_refused():
    rng = random.Random(0)
    text = " + ".join(f"{rng.getrandbits(100)}*x{i}" for i in range(1, 81)) + " >= 0"
    with pytest.raises(hsproof.LimitError, match="product automaton"):
        product_automaton(text)
