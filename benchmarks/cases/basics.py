"""Start-up, reading, checking and least weights."""

import random
import sys

import numpy as np

import hsproof
from benchmarks.harness import EXAMPLES, ROOT, Case, Peer, Setting, run_process, seconds

_IMPORT_SYMPY = Peer(
    '`python -c "import sympy"`',
    lambda: seconds(lambda: run_process([sys.executable, "-c", "import sympy"])),
    goal=1 / 1.5,
)


def help_text(_: Setting) -> Case:
    return Case("`--help`", command=["--help"], peers=[_IMPORT_SYMPY])


def small_check(setting: Setting) -> Case:
    path = setting.scratch / "c.json"
    hsproof.ptf("maj(x1..x1001) & maj(x1002..x2002)").save(path)
    return Case("`check`, a small file", command=["check", str(path)], peers=[_IMPORT_SYMPY])


def all_certificates(_: Setting) -> Case:
    folder = ROOT / "certificates"
    return Case("`check certificates`", lambda: hsproof.check(folder), ["check", str(folder)])


def _show(job: str, path: object) -> Case:
    return Case(f"`show`, {job}", lambda: hsproof.function(path).to_json(), ["show", str(path)])


def show_small(_: Setting) -> Case:
    return _show("Canada's rule", EXAMPLES / "canada.txt")


def _weight_by_milp(function: str) -> float:
    """HiGHS on the least true and greatest false points of a monotone function: no proof."""
    from scipy.optimize import LinearConstraint, milp

    from hsproof.kernel.evaluation import points_of, truth_table

    circuit = hsproof.function(function).circuit
    n, table = circuit.n, truth_table(circuit)
    bits = points_of(range(1 << n), n)
    across = table[np.arange(1 << n)[:, None] ^ 1 << np.arange(n)]
    extreme = ((across != table[:, None]) | (bits != (table > 0)[:, None])).all(axis=1)
    signs, column = table[extreme, None].astype(int), np.ones((extreme.sum(), 1))
    rows = signs * np.hstack([2 * bits[extreme] - 1, -column, column])
    constraint = LinearConstraint(rows, lb=(signs < 0).ravel())
    ones = np.ones(n + 2)
    return seconds(
        lambda: milp(ones, constraints=constraint, integrality=ones, options={"mip_rel_gap": 0})
    )


def weight(setting: Setting, n: int) -> Case:
    rng = random.Random(setting.seed)
    weights = [rng.randint(1, 10**6) for _ in range(n)]
    function = f"vote({sum(weights) * 3 // 5}; {', '.join(map(str, weights))})"
    return Case(
        f"`weight`, n = {n}, weights to 10^6",
        lambda: hsproof.minimal_weight(function),
        ["weight", function],
        [Peer("HiGHS (floats)", lambda: _weight_by_milp(function))],
        seeds=5,
    )


def weight_electoral_college(_: Setting) -> Case:
    path = EXAMPLES / "us-electoral-college.txt"
    job = "`weight`, the Electoral College (n = 51)"
    return Case(job, lambda: hsproof.minimal_weight(path), ["weight", str(path)])


CASES = [
    help_text,
    small_check,
    all_certificates,
    show_small,
    lambda setting: weight(setting, 12),
    lambda setting: weight(setting, 16),
    weight_electoral_college,
]
