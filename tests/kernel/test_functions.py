import random

import brute
import numpy as np
import pytest

from hsproof.kernel import evaluation
from hsproof.kernel.comparison import same_function
from hsproof.kernel.evaluation import points_of, truth_table, values_at
from hsproof.kernel.function import Threshold
from hsproof.kernel.printing import expression
from hsproof.kernel.simplification import on_variables, restrict, simplified
from hsproof.readers import read_function


def cases(count):
    for seed in range(count):
        rng = random.Random(seed)
        n = rng.randint(1, 6)
        text, test = brute.random_expression(rng, n, rng.randint(0, 3))
        yield rng, read_function(text, n), [1 if test(x) else -1 for x in brute.points(n)]


def test_every_way_of_evaluating_agrees_with_the_definition(monkeypatch):
    for _, function, expected in cases(300):
        assert brute.table(function) == expected
        assert values_at(function, points_of(range(len(expected)), function.n)).tolist() == expected
        for width in (3, 20):
            monkeypatch.setattr(evaluation, "SLICE_VARIABLES", width)
            assert truth_table(function).tolist() == expected


def test_the_normal_form_and_the_printed_text_are_the_same_function():
    for _, function, expected in cases(600):
        normal = simplified(function)
        assert brute.table(normal) == expected
        assert brute.table(read_function(expression(function), function.n)) == expected
        assert brute.table(read_function(expression(normal), function.n)) == expected
        for gate in normal.gates[:-1]:
            assert len(set(gate.inputs)) == len(gate.inputs) > 0
            assert not isinstance(gate, Threshold) or (all(gate.weights) and not gate.is_or)


def test_restriction_fixes_variables_and_renumbers_the_rest():
    for rng, function, expected in cases(300):
        keep = rng.sample(range(1, function.n + 1), rng.randint(0, function.n))
        true = [v for v in range(1, function.n + 1) if v not in keep and rng.random() < 0.5]
        smaller = on_variables(restrict(function, dict.fromkeys(true, True)), keep)
        ones = ([v for v, x in zip(keep, y, strict=True) if x > 0] for y in brute.points(len(keep)))
        assert brute.table(smaller) == [expected[sum(1 << v - 1 for v in o + true)] for o in ones]


def test_free_points_survive_slicing_and_restriction(monkeypatch):
    monkeypatch.setattr(evaluation, "SLICE_VARIABLES", 3)
    function = read_function("table(01-1 0--0 1100 -001)")
    assert truth_table(function).tolist() == brute.table(function)
    assert truth_table(on_variables(function, [2, 1])).tolist() == [-1, 0, 1, 1]


@pytest.mark.parametrize("bits", [13, 14, 15, 30, 31, 62, 63, 200])
def test_weights_at_the_edge_of_a_machine_word_do_not_wrap(bits):
    for inputs in ("x1 + x2 + x3", "and(x1) + x2 + x3"):
        function = read_function(f"2^{bits}*({inputs}) + x4 >= 0")
        assert truth_table(function).tolist() == brute.table(function)


def test_a_circuit_whose_text_would_double_at_each_gate_prints_short():
    from hsproof.kernel.function import Function, Parity

    gates = [Parity((1, 1)), *(Parity((wire, wire)) for wire in range(2, 200))]
    assert len(expression(Function(1, tuple(gates)))) < 10**6


def test_comparison_tells_only_what_it_knows():
    def compare(first, second):
        return same_function(read_function(first), read_function(second))

    assert compare("maj(x1..x3)", "table(0xe8)") is True
    assert compare("maj(x1..x3)", "table(0xe9)") is False
    assert compare("x1", "x1 & (x2 | ~x2)") is False
    assert compare("maj(x1..x99)", "sum(b1..b99) > 49") is True
    assert compare("maj(x1..x99)", "sum(b1..b99) > 50") is None
    assert np.array_equal(truth_table(read_function("true")), [1])
