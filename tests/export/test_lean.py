"""Lean compiles what is true, and only that."""

import os
import random
import re
import resource
import subprocess

import brute
import numpy as np
import pytest

import hsproof

STANDARD_AXIOMS = {"propext", "Classical.choice", "Quot.sound"}
LOPSIDED = "(3*x1 + 2*x2 - x3 + x4 >= 1) & (x2 - 2*x4 + 4*x5 > 0 | xor(x1, x5))"

pytestmark = pytest.mark.lean


@pytest.fixture
def lean(tmp_path):
    def run(text):
        path = tmp_path / "Export.lean"
        path.write_text(text, "utf-8")
        command = [os.environ.get("LEAN") or "lean", "-DwarningAsError=true", path]
        return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600)

    return run


def assert_proves(lean, text, statement, commands=""):
    assert re.findall(r"^theorem (\w+) : (.*) :=$", text, re.M)[-1] == ("main", statement)
    assert not re.search(r"sorry|native|^import|^axiom|unsafe|implemented_by", text, re.M)
    outcome = lean(text + commands)
    assert outcome.returncode == 0, outcome.stdout[:3000]
    axioms = outcome.stdout.strip()
    assert set(re.fullmatch(r"'main' .*: \[(.*)\]", axioms)[1].split(", ")) <= STANDARD_AXIOMS


def assert_exports(lean, result, statement):
    """The theorem holds, and Lean's f is the function at every point."""
    function = result.certified().claim.function
    point = f"(List.range {function.n}).map k.testBit"
    value = f"fun k => ((f ({point})).map sign).getD 0"
    table = f"(List.range {2**function.n}).map ({value}) = {brute.table(function)}"
    text = hsproof.export(result, to="lean")
    assert_proves(lean, text, statement, f"example : {table} := by decide +kernel\n")


@pytest.mark.parametrize(
    ("function", "n", "degree"),
    [
        ("true", 0, 0),
        ("false", 2, 0),
        ("~x2", 3, 1),
        ("table(-)", 0, 0),
        ("table(----)", 2, 0),
        ("table(011-0--1)", 3, 1),
        ("table(0110; maj(x1..x3), ~x4)", 4, 2),
        ("xor(x1..x5)", 5, 5),
        ("-x1 + 0*x2 >= 5 | and(x3) | not(not(true & x2))", 3, 1),
        ("(10^5000*x1 - (10^5000 + 1)*x2 + x3 > 0) & (2^64*x2 + x3 != 2^64 - 1)", 3, 1),
        ("minsky_papert(2, 4)", 8, 2),
    ],
)
def test_every_gate(lean, function, n, degree):
    result = hsproof.threshold_degree(function, n=n)
    assert_exports(lean, result, f"ThresholdDegreeIs {n} f {degree}")


@pytest.mark.parametrize("seed", range(6))
def test_random_circuits(lean, seed):
    text, _ = brute.random_expression(random.Random(seed), 5, depth=3)
    result = hsproof.threshold_degree(text, n=5)
    assert_exports(lean, result, f"ThresholdDegreeIs 5 f {result.degree}")


def test_wide_and_deep_circuits(lean):
    rng = random.Random(0)
    wide = " & ".join(f"({rng.randint(1, 999)}*x1 + {k}*x2 - 300*x3 > -900)" for k in range(300))
    deep = "x1"
    for level in range(60):
        deep = f"{rng.choice(['maj', 'xor'])}({deep}, x{level % 3 + 2}, ~x{(level + 1) % 4 + 1})"
    for text in (wide, deep):
        result = hsproof.threshold_degree(text)
        assert_exports(lean, result, f"ThresholdDegreeIs {result.n} f {result.degree}")


def test_upper_bound_from_a_construction(lean):
    result = hsproof.ptf("(3*x1 + 2*x2 - x3 >= 1) & (x2 - 2*x4 + 4*x5 > 0)", method="rational")
    assert_exports(lean, result, f"ThresholdDegreeAtMost 5 f {result.degree}")


@pytest.mark.parametrize("lower", [0, 1])
def test_unfinished_bounds_with_huge_numbers(lean, unfinished, lower):
    statement = f"ThresholdDegreeAtLeast 2 f {lower} ∧ ThresholdDegreeAtMost 2 f 2"
    assert_exports(lean, unfinished(lower), statement)


@pytest.mark.parametrize(
    ("function", "error"),
    [(LOPSIDED, "2/3"), ("table(011-0--1)", "1/10"), ("or(x1..x6)", "0"), ("true", "9/10")],
)
def test_approximate_degree(lean, function, error):
    result = hsproof.approximate_degree(function, error)
    statement = f"ApproximateDegreeIs ({error}) {result.n} f {result.degree}"
    assert_exports(lean, result, statement)


def test_twelve_variables(lean):
    result = hsproof.threshold_degree(np.random.default_rng(0).random(2**12) < 0.5)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert_proves(lean, hsproof.export(result, "lean"), f"ThresholdDegreeIs 12 f {result.degree}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert after.ru_utime - before.ru_utime < 120
    assert after.ru_maxrss < 4 * 2**20


@pytest.mark.parametrize("error", [None, "2/3"])
@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        (r"3 \* sign x1", "-3 * sign x1"),
        (r"(?<=Degree)(\w+ (?:\(2/3\) )?5 f) (\d)", lambda m: f"{m[1]} {int(m[2]) - 1}"),
        (r"(?<=Degree)(\w+ (?:\(2/3\) )?5 f) (\d)", lambda m: f"{m[1]} {int(m[2]) + 1}"),
        (r"(?s)(def coefficients .*?\([PM])\s+\d+", r"\1 " + "9" * 60),
        (r"(?s)(def witness .*?\([PM])\s+(\d+)", r"\1 1\2"),
        (r"(?s)(def witness : Tree :=).*?\n\n", r"\1 O\n\n"),
    ],
    ids=["function", "lower degree", "higher degree", "polynomial", "witness", "zero witness"],
)
def test_corrupted_exports_fail(lean, error, pattern, replacement):
    result = (
        hsproof.approximate_degree(LOPSIDED, error) if error else hsproof.threshold_degree(LOPSIDED)
    )
    corrupted, count = re.subn(pattern, replacement, hsproof.export(result, to="lean"))
    outcome = lean(corrupted)
    assert count > 0
    assert outcome.returncode == 1
    assert "`decide`" in outcome.stdout
