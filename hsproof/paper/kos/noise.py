"""Sections 3.1 and 3.2: noise sensitivity and Fourier concentration."""

from hsproof.paper import curves
from hsproof.paper.checks import Claim, Extreme
from hsproof.paper.entries import Constant, Entry, Plot, repair
from hsproof.paper.instances import (
    ALL_HALFSPACES,
    ANY_GATE,
    FEWER_HALFSPACES,
    HALFSPACES,
    NOISE,
    majority,
)

_FUNCTIONS = "functions:[[3|4]]"
_ALL_FUNCTIONS = "every function on [[3|4]] variables"
_RATES = "j in 1..10"
# ns by its definition, for any function of two variables with the values a, b, c, d in {0, 1}.
_FLIPS = (
    "eps*(1 - eps)*(abs(a - b) + abs(c - d) + abs(a - c) + abs(b - d))/2"
    " + eps^2*(abs(a - d) + abs(b - c))/2"
)
_LEVELS = (
    "((a + b + c + d)/2 - 1)^2 + (1 - 2*eps)*((a - b + c - d)^2 + (a + b - c - d)^2)/4"
    " + (1 - 2*eps)^2*(a - b - c + d)^2/4"
)

_THEOREM_18 = "ns(eps) <= min(2*p, 20.5*p*sqrt(eps*log(1/p)))"
# Of the eps whose sum starts at level d, the least is 21/sqrt(d).
THEOREM_20 = Claim("tail(d) <= 21/sqrt(d)", "d in 1765..n", majority(2501))
SMALL_TAILS = Claim("tail(d) <= 1/sqrt(d)", "d in 1..n", over=HALFSPACES)

ENTRIES = [
    Entry(
        "kos-15",
        "ns(eps) = 1/2 - (1/2) sum over d of (1 - 2 eps)^d W(d).",
        Claim(
            f"{_FLIPS} = 1/2 - ({_LEVELS})/2",
            "a in 0..1; b in 0..1; c in 0..1; d in 0..1; eps in [0, 1]",
        ),
        Claim("ns(eps) = 1/2 - sum((1 - 2*eps)^d*W(d), d in 0..n)/2", NOISE, over=_FUNCTIONS),
        scope=f"all eps; from the definition on 2 variables, and for {_ALL_FUNCTIONS}",
        note="The kernel takes this identity as the meaning of ns, so only the first check, which "
        "counts the flips, is independent of it.",
    ),
    Entry(
        "kos-16",
        "For every f and 0 < g < 1/2, the weight on levels from 1/g up is below 2.32 ns(g).",
        Claim("tail(1/g) < 2.32*ns(g)", "g in (0, 1/2)", over="functions:2"),
        note="Both sides are 0 for a constant function. No later result needs the strictness.",
        repair=repair(
            "It holds with <= in place of <.",
            Claim("tail(1/g) <= 2.32*ns(g)", "g in (0, 1/2)", over=_FUNCTIONS),
            scope=f"all g, {_ALL_FUNCTIONS}",
        ),
    ),
    Entry(
        "kos-16/constant",
        "2/(1 - e^-2) < 2.32.",
        Claim("2/(1 - exp(-2)) < 2.32"),
        constant=Constant(
            "2.32",
            "tail(1/g) against ns(g)",
            Extreme("2/(1 - exp(-2))"),
            Extreme("tail(n)/ns(1/n)", function="xor(x1..x1000)"),
        ),
        note="Parities come as close to the derived value as one likes.",
    ),
    Entry(
        "kos-16/decay",
        "(1 - 2g)^(1/g) < e^-2 for 0 < g < 1/2.",
        Claim("log(1 - 2*g)/g < -2", "g in (0, 1/2)"),
    ),
    Entry(
        "kos-17",
        "If ns(g) <= a(g) for an increasing a, the weight from level 1/a^-1(eps/2.32) up is at "
        "most eps.",
        Claim(
            "tail(1/g) <= eps",
            "j in 2..10; g in [1/j, 1/j]; eps in [0, 2]",
            over=_FUNCTIONS,
            where="ns(g) <= eps/2.32",
        ),
        scope=f"{_ALL_FUNCTIONS}, and every a with g = a^-1(eps/2.32) among 1/2, 1/3, ..., 1/10",
    ),
    Entry(
        "kos-18",
        "A halfspace whose rarer value has probability p has "
        "ns(eps) <= min(2p, 20.5 p sqrt(eps ln(1/p))).",
        Claim(_THEOREM_18, NOISE, over=HALFSPACES, where="p > 0"),
        Claim(_THEOREM_18, NOISE, "sum(x1..x301) >= 30"),
        scope=f"all eps up to 1/2, {ALL_HALFSPACES} that is not constant, and one on 301",
        note="At p = 0 the bound is to be read as its limit, 0.",
    ),
    Entry(
        "kos-18/constant",
        "14.48 sqrt(2) < 20.5.",
        Claim("14.48*sqrt(2) < 20.5"),
        constant=Constant(
            "20.5",
            "ns(eps) against p sqrt(eps ln(1/p))",
            Extreme("14.48*sqrt(2)"),
            Extreme(
                "ns(j/20)/(p*sqrt(j/20*log(1/p)))", _RATES, over=FEWER_HALFSPACES, where="p > 0"
            ),
        ),
    ),
    Entry(
        "kos-19",
        "Every halfspace has ns(eps) <= 8.8 sqrt(eps).",
        Claim("ns(eps) <= 8.8*sqrt(eps)", NOISE, over=HALFSPACES),
        Claim("ns(eps) <= 8.8*sqrt(eps)", NOISE, majority(301)),
        scope=f"all eps up to 1/2, {ALL_HALFSPACES} and the majority of 301",
        vacuous="Below n = 155 it follows from ns <= min(1/2, n eps), so it is tested at n = 301.",
        plot=Plot("Noise sensitivity against Corollary 19", "ε", curves.noise_sensitivities),
    ),
    Entry(
        "kos-19/constant",
        "20.5 p sqrt(ln(1/p)) < 8.8, even at its peak p = e^(-1/2).",
        Claim("20.5*exp(-1/2)*sqrt(log(exp(1/2))) < 8.8"),
        Claim("20.5*p*sqrt(log(1/p)) < 8.8", "p in (0, 1]"),
        constant=Constant(
            "8.8",
            "ns(eps) against sqrt(eps)",
            Extreme("20.5*exp(-1/2)*sqrt(1/2)"),
            Extreme("ns(j/20)/sqrt(j/20)", _RATES, over=FEWER_HALFSPACES),
        ),
        note="The peak lies beyond p <= 1/2, so the same proof gives 8.54: see kos-26/constant.",
    ),
    Entry(
        "kos-20",
        "A halfspace has weight at most eps on the levels from (21/eps)^2 up, for 0 < eps < 1/2.",
        THEOREM_20,
        SMALL_TAILS,
        scope="the majority of 2501 variables, for levels 1765 to 2501; and, with 1 in "
        f"place of 21, {ALL_HALFSPACES}",
        vacuous="The sum is empty below n = 1765, so it is tested at n = 2501.",
        plot=Plot("Fourier weight above level d", "d", curves.majority_tails),
    ),
    Entry(
        "kos-20/constant",
        "(8.8 * 2.32)^2 < 441.",
        Claim("(8.8*2.32)^2 < 441"),
        constant=Constant(
            "441",
            "d against 1/tail(d)^2",
            Extreme("(8.8*2.32)^2"),
            Extreme("d*tail(d)^2", "d in 1..n", over=FEWER_HALFSPACES),
        ),
    ),
    Entry(
        "kos-21",
        "Any function of k halfspaces has ns(eps) = O(k sqrt(eps)).",
        Claim("ns(eps) <= 2*sqrt(eps)", NOISE, over="intersections:[[4|5]]"),
        Claim("ns(eps) <= 3*sqrt(eps)", NOISE, ANY_GATE),
        Claim("ns(eps) <= 2*sqrt(eps)", NOISE, "xor(maj(x1..x25), maj(x26..x50))"),
        scope="constant 1 (the proof gives 8.8), all eps up to 1/2: every intersection of two on "
        "[[4|5]] variables, a function of three on 10, and a parity of two majorities on 50",
    ),
]
