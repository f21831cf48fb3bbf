"""Exports, and Lean's check of one."""

import shutil

import numpy as np

import hsproof
from benchmarks.harness import Case, PeerMissing, Setting, run_process


def _certificate(setting: Setting, n: int) -> str:
    table = np.random.default_rng(setting.seed).random(2**n) < 0.5
    path = str(setting.scratch / f"export-{n}.json")
    hsproof.threshold_degree(table).save(path)
    return path


def _case(job: str, path: str, form: str) -> Case:
    return Case(job, lambda: hsproof.export(path, form), ["export", path, "--to", form])


def explicit_small(setting: Setting) -> Case:
    return _case("explicit form of a random function, n = 8", _certificate(setting, 8), "explicit")


def explicit_from_blocks(setting: Setting) -> Case:
    first = int(np.random.default_rng(setting.seed).integers(7, 11))
    path = str(setting.scratch / "export-blocks.json")
    hsproof.threshold_degree(f"maj(x1..x{first}) & maj(x{first + 1}..x20)").save(path)
    return _case("explicit form of two majorities, n = 20", path, "explicit")


def latex_large(setting: Setting) -> Case:
    return _case("LaTeX for a random function, n = 16", _certificate(setting, 16), "latex")


def lean_checks_twelve_variables(setting: Setting) -> Case:
    lean = shutil.which("lean")
    if lean is None:
        raise PeerMissing("lean")
    path, source = _certificate(setting, 12), setting.scratch / "Export.lean"

    def export_and_compile() -> None:
        hsproof.export(path, "lean", source)
        run_process([lean, "-DwarningAsError=true", str(source)])

    job = "Lean export of a random function, compiled, n = 12"
    return Case(job, export_and_compile, goal_seconds=120)


CASES = [explicit_small, explicit_from_blocks, latex_large, lean_checks_twelve_variables]
