"""`sign` and `ptf`."""

import math
import random
import shutil
import subprocess
import time
from functools import partial

import hsproof
from benchmarks.harness import EXAMPLES, Case, Peer, PeerMissing, Setting, seconds
from hsproof.approximation.zolotarev import of_degree
from hsproof.constructions import amplifiers, best, paper
from hsproof.kernel.checker import verify


def _forget() -> None:
    for cached in (of_degree, amplifiers.transfers_for, best._chain, paper._and_transfers):
        cached.cache_clear()


def _forms(setting: Setting, count: int, n: int, weight: int) -> list[list[int]]:
    rng = random.Random(setting.seed)
    return [[rng.choice([-1, 1]) * rng.randint(1, weight) for _ in range(n)] for _ in range(count)]


def _intersection(forms: list[list[int]]) -> str:
    sums = (" + ".join(f"{w}*x{i}" for i, w in enumerate(form, 1)) for form in forms)
    return " & ".join(f"({each} >= 0)" for each in sums)


def _ptf(setting: Setting, job: str, text: str, method: str = "best", peers=()) -> Case:
    path = setting.scratch / "function.txt"
    path.write_text(text)
    command = ["ptf", str(path), "--method", method]
    return Case(job, partial(hsproof.ptf, text, method), command, list(peers), reset=_forget)


def _sign(job: str, reach: object, error: object, family: str = "zolotarev", peers=()) -> Case:
    command = ["sign", "--range", str(reach), "--error", str(error), "--family", family]
    api = partial(hsproof.sign_approximant, reach, error, family)
    return Case(job, api, command, list(peers), reset=_forget)


def _theorem_29_in_sympy(forms: list[list[int]]) -> float:
    """In sympy's sparse polynomial ring, with x^2 = 1 after each product. It only expands."""
    from sympy import ZZ, ring

    polynomials, *variables = ring([f"x{i}" for i in range(len(forms[0]))], ZZ)
    t = paper.range_bits(max(sum(map(abs, form)) for form in forms))

    def times(first, second):
        reduced = {}
        for powers, coefficient in (first * second).items():
            key = tuple(power & 1 for power in powers)
            reduced[key] = reduced.get(key, 0) + coefficient
        return polynomials.from_dict(reduced)

    start, pairs = time.perf_counter(), []
    for form in forms:
        doubled = 2 * sum(w * x for w, x in zip(form, variables, strict=True)) + 1
        plus = minus = polynomials.one
        # Linear factors one at a time are far cheaper than products of dense polynomials.
        for node in [1, *(2 ** (i // 2) for i in range(2, 2 * t + 2))] * 3:
            plus, minus = times(plus, node + doubled), times(minus, node - doubled)
        pairs.append((plus - minus, plus + minus))
    (first, below), (second, under) = pairs
    times(2 * first - 3 * below, under) + times(2 * second, below)
    return time.perf_counter() - start


def _supnorm(problem: str) -> float:
    """The same bound, less the time that Sollya takes to start."""
    if not shutil.which("sollya"):
        raise PeerMissing("sollya")
    found = hsproof.sign_approximant(1024, "1/40")
    top, bottom = (
        " + ".join(f"{c}*x^{i}" for i, c in enumerate(side) if c)
        for side in (found.numerator, found.denominator)
    )

    def run(script: str) -> str:
        done = subprocess.run(["sollya"], input=script, text=True, capture_output=True, check=True)
        return done.stdout

    script = f"print(sup(supnorm({problem.format(N=top, M=bottom)}, 2^(-10)))); quit;"
    if not math.isclose(float(run(script).split()[-1]), found.error, rel_tol=0.01):
        raise RuntimeError("Sollya found another bound")
    return seconds(partial(run, script)) - seconds(partial(run, "quit;"))


def theorem_29_expanded(setting: Setting) -> Case:
    forms = _forms(setting, 2, 10, 10)
    peer = Peer("sympy's polynomial ring", partial(_theorem_29_in_sympy, forms), goal=100)
    job = "Theorem 29 at n = 10, expanded and checked"
    return _ptf(setting, job, _intersection(forms), "rational", [peer])


def _sollya() -> list[Peer]:
    return [
        Peer(
            "Sollya supnorm, 1 against N/M",
            partial(_supnorm, "1, ({N})/({M}), [1;1024], absolute"),
            goal=50,
        ),
        # With polynomials on both sides Sollya needs no Taylor models, and does far less work.
        Peer(
            "Sollya supnorm, N relative to M",
            partial(_supnorm, "{N}, {M}, [1;1024], relative"),
            goal=50,
        ),
    ]


def degree_9_approximant(setting: Setting) -> Case:
    return _sign("sign: degree 9 on [1, 1024]", 1024, "1/40", peers=_sollya())


def degree_9_checked(setting: Setting) -> Case:
    certificate = hsproof.sign_approximant(1024, "1/40").certified().certificate
    return Case(
        "the same, only the proof of its error", partial(verify, certificate), None, _sollya()
    )


def small_approximant(setting: Setting) -> Case:
    return _sign("sign: a range near 100", random.Random(setting.seed).randint(50, 200), "1/100")


def widest_zolotarev(setting: Setting) -> Case:
    return _sign("sign: Zolotarev, range 2^64, error 1e-30", "2^64", "1e-30")


def widest_newman(setting: Setting) -> Case:
    return _sign("sign: Newman, range 2^64, error 1e-30", "2^64", "1e-30", "newman")


def two_majorities(setting: Setting) -> Case:
    return _ptf(setting, "ptf: two majorities of 1001", "maj(x1..x1001) & maj(x1002..x2002)")


def nice_treaty(setting: Setting) -> Case:
    return _ptf(setting, "ptf: the Treaty of Nice", (EXAMPLES / "eu-nice.txt").read_text())


def eight_halfspaces(setting: Setting) -> Case:
    text = _intersection(_forms(setting, 8, 2000, 1000))
    return _ptf(setting, "ptf: 8 random halfspaces, n = 2000", text)


def decision_list(setting: Setting) -> Case:
    order = random.Random(setting.seed).sample(range(1, 126), 125)
    terms = [order[start : start + 31] for start in range(0, 124, 31)] + [order[::20], order[1::20]]
    text = " + ".join(f"and({', '.join(f'x{i}' for i in term)})" for term in terms) + " >= -3"
    return _ptf(setting, "ptf: Theorem 35, four long terms, n = 125", text, "decision-list")


CASES = [
    theorem_29_expanded,
    degree_9_approximant,
    degree_9_checked,
    small_approximant,
    widest_zolotarev,
    widest_newman,
    two_majorities,
    nice_treaty,
    eight_halfspaces,
    decision_list,
]
