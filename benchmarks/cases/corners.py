"""Where little tuning has been done: cold caches, long files, long numbers, sparse tables."""

import os
import random
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import hsproof
from benchmarks.harness import Case, Setting

_JOBS: dict[str, Callable[[Path], object]] = {
    "show": hsproof.function,
    "ptf": hsproof.ptf,
    "degree": hsproof.threshold_degree,
    "spectrum": hsproof.spectrum,
    "weight": hsproof.minimal_weight,
}


def _case(command: str, what: str, path: Path) -> Case:
    return Case(
        f"`{command}`, {what}", lambda: _JOBS[command](path).to_json(), [command, str(path)]
    )


def long_cnf(command: str, n: int, width: int, setting: Setting) -> Case:
    rng, path = random.Random(setting.seed), setting.scratch / "f.cnf"
    clauses = (rng.sample(range(1, n + 1), width) for _ in range(10_000))
    rows = (" ".join(str(v * rng.choice((-1, 1))) for v in clause) + " 0" for clause in clauses)
    path.write_text(f"p cnf {n} 10000\n" + "\n".join(rows))
    return _case(command, f"10,000 clauses of width {width}, n = {n}", path)


def long_weights(command: str, n: int, count: int, setting: Setting) -> Case:
    rng, path = random.Random(setting.seed), setting.scratch / "f.txt"

    def halfspace() -> str:
        digits = ("".join(rng.choices("123456789", k=5000)) for _ in range(n))
        return " + ".join(f"{rng.choice('+-')}{w}*x{i}" for i, w in enumerate(digits, 1)) + " >= 0"

    path.write_text(" & ".join(halfspace() for _ in range(count)))
    what = "a halfspace" if count == 1 else f"an AND of {count} halfspaces"
    return _case(command, f"{what} with 5,000-digit weights, n = {n}", path)


def _table(setting: Setting, n: int, share: float) -> Path:
    path = setting.scratch / "table.npy"
    np.save(path, np.random.default_rng(setting.seed).random(1 << n) < share)
    return path


def biased_table(command: str, n: int, share: float, setting: Setting) -> Case:
    return _case(command, f"a table with {share:.2%} true, n = {n}", _table(setting, n, share))


def cold_jit(n: int, setting: Setting) -> Case:
    def forget() -> None:
        os.environ["NUMBA_CACHE_DIR"] = tempfile.mkdtemp(dir=setting.scratch)

    command = ["spectrum", str(_table(setting, n, 0.5))]
    return Case(f"`spectrum`, random table, n = {n}, cold JIT cache", command=command, reset=forget)


def saving(name: str, setting: Setting) -> Case:
    result = hsproof.threshold_degree(_table(setting, 20, 0.5))
    size = len(result.certified().certificate) // 2**20
    job = f"saving a certificate of {size} MB as `{name}`"
    return Case(job, lambda: result.save(setting.scratch / name))


CASES = [
    *(partial(long_cnf, command, 2000, 3) for command in ("show", "ptf")),
    *(partial(long_cnf, command, 16, 13) for command in ("degree", "spectrum")),
    *(partial(long_weights, command, 20, 1) for command in ("show", "spectrum")),
    partial(long_weights, "weight", 14, 1),
    partial(long_weights, "degree", 12, 2),
    partial(long_weights, "ptf", 100, 2),
    *(partial(biased_table, "degree", 16, share) for share in (0.001, 0.1)),
    partial(biased_table, "spectrum", 26, 0.0001),
    *(partial(cold_jit, n) for n in (18, 26)),
    *(partial(saving, name) for name in ("c.json", "c.json.gz")),
]
