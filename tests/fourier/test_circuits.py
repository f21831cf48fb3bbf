"""`show`, evaluation, and circuits of fan-in 2."""

import math
import random

import brute
import numpy as np
import pytest

import hsproof
from hsproof.reports.description import parity_tree


def is_and_or_not(function):
    return all(
        len(g.inputs) <= 2 and (g.is_and or g.is_or or not g.inputs) for g in function.circuit.gates
    )


@pytest.mark.parametrize("seed", range(60))
def test_rebuilding_keeps_the_function(seed):
    rng = random.Random(seed)
    wide = brute.random_halfspace(rng, 6, 10 ** (seed % 25))
    text, test = brute.random_expression(rng, 6) if seed % 2 else wide
    rebuilt = hsproof.function(text, n=6).with_fan_in_two()
    expected = [1 if test(x) else -1 for x in brute.points(6)]
    assert is_and_or_not(rebuilt)
    assert rebuilt.to_numpy().tolist() == expected
    assert rebuilt(brute.points(6)).tolist() == expected
    assert rebuilt.models == expected.count(1)


def test_rebuilt_majority_is_shallow():
    majority = hsproof.function("maj(x1..x301)")
    rebuilt, points = majority.with_fan_in_two(), np.random.default_rng(0).random((500, 301)) < 0.5
    assert rebuilt.depth <= 12 * math.log2(301)
    assert np.array_equal(rebuilt(points), majority(points))


@pytest.mark.parametrize("n", [0, 1, 2, 3, 8, 9])
def test_parity_tree(n):
    tree = parity_tree(n)
    assert is_and_or_not(tree)
    assert tree.to_numpy().tolist() == [2 * (i.bit_count() % 2) - 1 for i in range(1 << n)]
    assert n == 0 or (tree.size, tree.depth) == (5 * (n - 1), 3 * math.ceil(math.log2(n)))


def test_show_measures_the_circuit(cli):
    shown = cli("show", "tribes(3, 4)", "--json").json
    assert (shown["size"], shown["depth"], shown["fan_in"]) == (5, 2, 4)
    assert shown["models"] == str(8**4 - 7**4)


def test_show_counts_free_points(cli):
    shown = cli("show", "table(01-1--00)", "--n", 4, "--json").json
    assert (shown["models"], shown["free"]) == ("4", "6")
    assert hsproof.function("table(01-1)")([0, 1]) == 0
    with pytest.raises(hsproof.InputError, match="partial"):
        hsproof.function("table(01-1)").with_fan_in_two()


def test_show_counts_through_structure():
    assert hsproof.function("maj(x1..x1001)").models == 2**1000
    # A 269 to 269 tie, which 16,976,480,564,070 coalitions reach, is a loss.
    college = hsproof.function("examples/us-electoral-college.txt")
    assert college.models == (2**51 - 16_976_480_564_070) // 2


def test_show_gives_up_on_a_hard_file(cli, inputs):
    assert cli("show", inputs / "mod008.opb", "--json").json["models"] is None
    assert hsproof.function("maj(x1..x100001)").models is None


@pytest.mark.parametrize("point", [[1], [1, 2], [0, -1], ["a", "b"], [[[1, 1]]]])
def test_a_bad_point_is_refused(point):
    with pytest.raises(hsproof.InputError, match="a point"):
        hsproof.function("x1 & x2")(point)
