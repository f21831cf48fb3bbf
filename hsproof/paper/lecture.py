"""Lecture 14 of Ronitt Rubinfeld's course, as scribed by Aaron Sidford."""

from hsproof.paper.checks import Claim, Learner
from hsproof.paper.entries import Entry, Fault, Paper, repair
from hsproof.paper.instances import ALL_HALFSPACES, HALFSPACES, LOPSIDED, majority
from hsproof.paper.kos.noise import SMALL_TAILS, THEOREM_20

_NOISE = "eps in (0, 1/2)"
_RUN = "a seeded run to error 1/10 on {}"
_FAN_INS = (1, 2, 3, "[[10|40]]")
_FAN_IN_SCOPE = "all eps, k = 1, 2, 3 and [[10|40]]"
_TREE = "{0}({0}({0}(x1, x2), {0}(x3, x4)), {0}({0}(x5, x6), {0}(x7, x8)))"
_MAJORITIES = [
    Claim("ns(eps) <= 3/4*sqrt(eps)", _NOISE, majority(n)) for n in (3, 11, "[[101|501]]")
]
_MAJORITY_SCOPE = "constant 3/4, all eps, n = 3, 11 and [[101|501]]"
_PERES = Claim("ns(eps) < 8.8*sqrt(eps)", _NOISE, over=HALFSPACES)
# Five variables, of which s flip, a of them from true: the sum moves by 2 |s - 2a|.
_FAR = (
    "sum(binomial(n, s)*eps^s*(1 - eps)^(n - s)*sum(binomial(s, a)"
    "*min(1, max(0, 4*(s - 2*a)^2 - n)), a in 0..s)/2^s, s in 0..n)"
)
_DISTANCE = "sum(binomial(n, t)*abs(n - 2*t), t in 0..n)/2^n"


def _concentrated(function: str, size: int, depth: int) -> Claim:
    """Theorem 10 with the exponent d, at eps = 2^-j."""
    return Claim(f"tail(floor((log2({size}) + j)^{depth}) + 1) <= 1/2^j", "j in 1..12", function)


_ENTRIES = [
    Entry(
        "lec-2",
        "A class with Fourier concentration d is learnable under the uniform distribution from "
        "O((n^d/eps) log(n^d/eps)) examples.",
        Learner("maj(x1..x5) | and(x6..x8)", "low-degree"),
        scope=_RUN.format("8 variables, from at most 12 N/(eps - tail) examples for N monomials"),
    ),
    Entry(
        "lec-2/parseval",
        "The level weights of a Boolean function sum to 1, so what is not in the tail is below it.",
        Claim("sum(W(j), j in 0..d - 1) = 1 - tail(d)", "d in 1..n + 1", over="functions:3"),
        scope="every function on 3 variables",
    ),
    Entry(
        "lec-9",
        "NC_i is within AC_i, which is within NC_(i+1), as a wide gate is a shallow tree of narrow "
        "ones.",
        *(
            Claim("prob = 0", function=f"xor({gate}(x1..x8), {_TREE.format(gate)})")
            for gate in ("and", "or")
        ),
        scope="only the finite step: an AND or OR of fan-in 8 is a binary tree of depth 3",
    ),
    Entry(
        "lec-9/parity",
        "Parity is in NC_1: xor(a, b) = (a & ~b) | (~a & b), and a balanced tree of these does it.",
        Claim("prob = 0", function="xor(xor(x1, x2), (x1 & ~x2) | (~x1 & x2))"),
        Claim("prob = 0", function=f"xor(xor(x1..x8), {_TREE.format('xor')})"),
        scope="the identity, and a tree on 8 variables",
    ),
    Entry(
        "lec-10",
        "A circuit of size s and depth d has weight at most eps above level O(log(s/eps))^(d - 1).",
        *(
            Claim(f"tail({t}*log2((n + 1)/eps)^0 + 1) <= eps", _NOISE, f"and(x1..x{t + 1})")
            for t in (1, 10)
        ),
        note="At d = 1 the level is a constant t, but an AND of t + 1 variables has weight above "
        "it; t = 1 and t = 10 are certified. We count a path's length in edges. The use against "
        "parity survives the repair.",
        repair=repair(
            "Take the exponent d.",
            _concentrated("and(x1..x12)", 13, 1),
            _concentrated("tribes(5, 22)", 133, 2),
            scope="constant 1, eps = 1/2, ..., 2^-12, for and(x1..x12) and tribes(5, 22)",
        ),
    ),
    Entry(
        "lec-10/parity",
        "Parity has all of its weight on level n.",
        Claim("tail(n) = 1", function="xor(x1..x[[64|1000]])"),
        scope="n = [[64|1000]]",
    ),
    Entry(
        "lec-10/learning",
        "The low-degree algorithm learns circuits of constant depth under the uniform "
        "distribution.",
        Learner("(x1 & x2 | x3 & ~x4) & (x5 & x6 | x7 & x8 | ~x1 & x9)", "low-degree"),
        scope=_RUN.format("a circuit of three layers on 9 variables"),
    ),
    Entry(
        "lec-10/jackson",
        "Jackson's techniques improve the bound to something like n^O(log log n).",
        reason="It names no class, no kind of query and no algorithm, so there is no instance.",
    ),
    Entry(
        "lec-12",
        "A halfspace has Fourier concentration O(1/eps^2).",
        SMALL_TAILS,
        THEOREM_20,
        scope=f"constant 1 for {ALL_HALFSPACES}; constant 441 for the majority of 2501",
    ),
    Entry(
        "lec-12/display",
        "Its display: a halfspace has weight at most eps on the levels from n/eps^2 up.",
        Claim("n/eps^2 > n", "n in 1..inf; eps in (0, 1)"),
        vacuous="The sum is empty for every n. The n must be a slip for a constant, which lec-12 "
        "tests.",
    ),
    Entry(
        "lec-13",
        "The low-degree algorithm learns halfspaces under the uniform distribution from "
        "n^O(1/eps^2) examples.",
        Learner(LOPSIDED, "low-degree"),
        scope=_RUN.format("a halfspace on 10 variables"),
    ),
    Entry(
        "lec-13/remark",
        "Some algorithm learns halfspaces from O(n^(1/5)) examples.",
        reason="It gives no algorithm, error or constant, so no finite run bears on it.",
        note="It is probably a slip: a majority of n literals has n signs to learn, and each "
        "example gives one bit.",
    ),
    Entry(
        "lec-16",
        "Majority has ns(eps) = O(sqrt(eps)).",
        *_MAJORITIES,
        scope=_MAJORITY_SCOPE,
    ),
    Entry(
        "lec-16/distance",
        "A random walk of n steps ends at expected distance sqrt(n).",
        Claim(f"{_DISTANCE} = sqrt(n)", "n in 1..10"),
        fault=Fault.STEP,
        note="The lecture offers this only as intuition.",
        repair=repair(
            "The distance is from sqrt(n/2) to sqrt(n).",
            Claim(f"n/2 <= ({_DISTANCE})^2 <= n", "n in 1..[[40|200]]"),
            scope="n up to [[40|200]]",
        ),
    ),
    Entry(
        "lec-16/sketch",
        "ns(eps) is at most the chance that noise moves the sum by more than sqrt(n).",
        Claim(f"ns(eps) <= {_FAR}", _NOISE, majority(5)),
        fault=Fault.STEP,
        note="The lecture says itself that this argument cheats.",
        repair=repair("Bound ns(eps) directly.", *_MAJORITIES, scope=_MAJORITY_SCOPE),
    ),
    Entry(
        "lec-17",
        "Every halfspace has ns(eps) < 8.8 sqrt(eps).",
        _PERES,
        Claim("ns(eps) < 8.8*sqrt(eps)", _NOISE, majority(301)),
        scope=f"all eps, {ALL_HALFSPACES} and the majority of 301",
    ),
    Entry(
        "lec-17/tightness",
        "Some halfspaces have ns(eps) of order sqrt(eps).",
        Claim("ns(eps) >= sqrt(eps)/2", "eps in [1/n, 1/2)", majority("[[101|501]]")),
        scope="constant 1/2, the majority of n = [[101|501]], all eps from 1/n",
    ),
    Entry("lec-example-1", "x1 has ns(eps) = eps.", Claim("ns(eps) = eps", _NOISE, "x1")),
    Entry(
        "lec-example-2",
        "The AND of k variables has ns(eps) = (2/2^k) (1 - (1 - eps)^k).",
        *(Claim("ns(eps) = 2/2^n*(1 - (1 - eps)^n)", _NOISE, f"and(x1..x{k})") for k in _FAN_INS),
        scope=_FAN_IN_SCOPE,
    ),
    Entry(
        "lec-example-3",
        "Majority has ns(eps) = O(sqrt(eps)), which is Claim 16.",
        *_MAJORITIES,
        scope=_MAJORITY_SCOPE,
    ),
    Entry(
        "lec-example-4",
        "Any halfspace obeys Theorem 17, and examples 1 to 3 are halfspaces.",
        _PERES,
        Claim(
            "prob = 0",
            function="xor(x1, x1 >= 0) | xor(and(x1..x5), sum(x1..x5) >= 5)"
            " | xor(maj(x1..x7), sum(x1..x7) >= 0)",
        ),
        scope=f"all eps, {ALL_HALFSPACES}; the given weights for k = 5 and n = 7",
    ),
    Entry(
        "lec-example-5",
        "A parity of k variables has ns(eps) = (1 - (1 - 2 eps)^k)/2, the chance of an odd number "
        "of flips.",
        *(
            Claim(
                "ns(eps) = (1 - (1 - 2*eps)^n)/2 = sum(binomial(n, 2*j + 1)*eps^(2*j + 1)"
                "*(1 - eps)^(n - 2*j - 1), j in 0..floor((n - 1)/2))",
                _NOISE,
                f"xor(x1..x{k})",
            )
            for k in _FAN_INS
        ),
        scope=_FAN_IN_SCOPE,
    ),
]

LECTURE = Paper("lec", "Rubinfeld, Lecture 14 (scribe: Aaron Sidford)", entries=_ENTRIES)
