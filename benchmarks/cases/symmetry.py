"""Degrees on the grid of block counts."""

import random
from collections.abc import Callable
from functools import cache

import hsproof
from benchmarks.harness import EXAMPLES, Case, Peer, Setting, seconds

# About what QSopt_ex takes on a random table of 11 variables.
BUDGET = 30.0


def majorities(m: int) -> str:
    return f"maj(x1..x{m}) & maj(x{m + 1}..x{2 * m})"


def _degree(job: str, source: str, goal: float | None = None, error: str | None = None) -> Case:
    if error is None:
        return Case(job, lambda: hsproof.threshold_degree(source), ["degree", source], [], goal)
    command = ["degree", source, "--approx", error]
    return Case(job, lambda: hsproof.approximate_degree(source, error), command, [], goal)


def _found_and_checked(name: str, source: str, goal: float) -> list[Callable[[Setting], Case]]:
    def finding(setting: Setting) -> Case:
        return _degree(f"degree of {name}", source, goal)

    def checking(setting: Setting) -> Case:
        path = setting.scratch / "grid-certificate.json"
        hsproof.threshold_degree(source).save(path)
        peer = Peer(
            "finding it", cache(lambda: seconds(lambda: hsproof.threshold_degree(source))), 1
        )
        return Case(f"check of {name}", lambda: hsproof.check(path), ["check", str(path)], [peer])

    return [finding, checking]


def hundreds_of_millions(setting: Setting) -> Case:
    return _degree("degree of two majorities of 17405 (303 million points)", majorities(17405))


def parity(setting: Setting) -> Case:
    return _degree("degree of parity of 5000", "xor(x1..x5000)")


def approximate_or(setting: Setting) -> Case:
    return _degree("approximate degree of OR of 101", "or(x1..x101)", error="2/3")


def approximate_threshold(setting: Setting) -> Case:
    source = f"sum(b1..b1000) >= {random.Random(setting.seed).randint(10, 100)}"
    return _degree("approximate degree of a random quota among 1000", source, error="2/3")


def _two_quotas(rng: random.Random, size: int) -> str:
    """The AND of two halfspaces that weigh three shuffled blocks differently."""
    variables = rng.sample(range(1, 3 * size + 1), 3 * size)
    forms = []
    for _ in range(2):
        weights = rng.sample(range(-5, 6), 3)
        terms = (f"{weights[place // size]}*x{v}" for place, v in enumerate(variables))
        forms.append(f"({' + '.join(terms)} >= {rng.randint(-3, 3)})")
    return " & ".join(forms)


def small_blocks(setting: Setting) -> Case:
    source = _two_quotas(random.Random(setting.seed), 8)
    return _degree("degree of two random quotas on three blocks of 8", source)


def large_blocks(setting: Setting) -> Case:
    source = _two_quotas(random.Random(setting.seed), 100)
    return _degree("degree of two random quotas on three blocks of 100", source)


def little_symmetry(setting: Setting) -> Case:
    rng = random.Random(setting.seed)
    forms = [" + ".join(f"{rng.randint(1, 100)}*x{i}" for i in range(1, 27)) for _ in range(2)]
    source = f"xor({forms[0]} >= 0, {forms[1]} >= 0)"
    return _degree("degree of the XOR of two random halfspaces, n = 26", source)


CASES = [
    *_found_and_checked("two majorities of 2001", majorities(2001), BUDGET),
    *_found_and_checked("minsky_papert(5, 25)", "minsky_papert(5, 25)", BUDGET),
    *_found_and_checked("the Nice rule", str(EXAMPLES / "eu-nice.txt"), 2 * BUDGET),
    hundreds_of_millions,
    parity,
    approximate_or,
    approximate_threshold,
    small_blocks,
    large_blocks,
    little_symmetry,
]
