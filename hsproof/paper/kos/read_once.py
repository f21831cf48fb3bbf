"""Section 3.5: read-once intersections of halfspaces."""

from hsproof.paper.checks import Claim, Extreme
from hsproof.paper.entries import Constant, Entry, Fault, repair
from hsproof.paper.instances import DISJOINT, FEWER_HALFSPACES, NOISE, blocks

_INTERSECTIONS = {
    2: "maj(x1..x15) & maj(x16..x30)",
    3: f"and({DISJOINT})",
    11: "minsky_papert(11, 4)",
}
_SCOPE = "all eps up to 1/2, on intersections of 2, 3 and 11 halfspaces"
_G, _H = "2*x1 + x2 + x3 - x4 >= 0", "or(x1..x3)"
_PAIR = f"({_G}) & or(x5..x7)"
_SHARES = [f"ns(eps, {each})/(2*prob({each}))" for each in (_G, _H)]
_BOTH = f"prob({_G})*prob({_H})"
_SUM = "(3/(2*e) + 1/(10 - 1/7))"

ENTRIES = [
    Entry(
        "kos-26",
        "A read-once intersection of k halfspaces has ns(eps) <= 41 sqrt(eps) log k.",
        Claim("ns(eps) <= 2*20.5*sqrt(eps)*log(k)", f"k in 1..1; {NOISE}", "x1"),
        note="At k = 1 the bound is 0. For k >= 2 the proof gives the stronger form of the repair, "
        "which is the one that Theorem 2 needs.",
        repair=repair(
            "For k >= 2, ns(eps) <= 41 sqrt(eps ln k).",
            *(
                Claim(f"ns(eps) <= 2*20.5*sqrt(eps*log({k}))", NOISE, function)
                for k, function in _INTERSECTIONS.items()
            ),
            scope=_SCOPE,
        ),
    ),
    Entry(
        "kos-26/citation",
        "Corollary 19 gives ns(eps) <= 8.54 k sqrt(eps).",
        Claim("8.8*k*sqrt(eps) <= 8.54*k*sqrt(eps)", f"k in 1..6; {NOISE}"),
        fault=Fault.STEP,
        note="The bound is true, but the corollary has 8.8. That would serve here as well.",
        repair=repair(
            "Theorem 18 gives it, because p <= 1/2.",
            Claim("20.5*p*sqrt(log(1/p)) < 8.54", "p in (0, 1/2]"),
        ),
    ),
    Entry(
        "kos-26/constant",
        "20.5 p sqrt(ln(1/p)) < 8.54 for p <= 1/2.",
        Claim("20.5*p*sqrt(log(1/p)) < 8.54", "p in (0, 1/2]"),
        constant=Constant(
            "8.54",
            "ns(eps) against sqrt(eps)",
            Extreme("20.5/2*sqrt(log(2))"),
            Extreme("ns(j/20)/sqrt(j/20)", "j in 1..10", over=FEWER_HALFSPACES),
        ),
    ),
    Entry(
        "kos-26/small-k",
        "8.54 k < 41 sqrt(ln k) for k <= 6.",
        Claim("8.54*k < 2*20.5*sqrt(log(k))", "k in 1..6"),
        fault=Fault.STEP,
        note="This is where the case k = 1 slips through.",
        repair=repair(
            "It holds for 2 <= k <= 6, even with 8.8.",
            Claim("8.8*k < 2*20.5*sqrt(log(k))", "k in 2..6"),
        ),
    ),
    Entry(
        "kos-26/product-formula",
        "(14): ns/2 = (prod p_i)(1 - prod(1 - ns_i/(2 p_i))) <= (prod p_i) sum ns_i/(2 p_i).",
        Claim(f"ns(eps)/2 = {_BOTH}*(1 - (1 - {_SHARES[0]})*(1 - {_SHARES[1]}))", NOISE, _PAIR),
        Claim(f"ns(eps)/2 <= {_BOTH}*({' + '.join(_SHARES)})", NOISE, _PAIR),
        Claim(
            "ns(eps)/2 = (1/2)^4*(1 - (1 - ns(eps, maj(x1..x5)))^4)",
            NOISE,
            " & ".join(blocks("maj", 4, 5)),
        ),
        scope="all eps up to 1/2, for two unlike halfspaces and for four majorities",
    ),
    Entry(
        "kos-26/nine-halves",
        "8.8/2 <= 9/2 <= (20.5/3) sqrt(ln k) for k >= 7.",
        Claim("8.8/2 <= 9/2 <= 20.5/3*sqrt(log(k))", "k in 7..inf"),
        constant=Constant(
            "9/2",
            "ns(eps)/2 against sqrt(eps)",
            Extreme("8.8/2"),
            Extreme("ns(j/20)/(2*sqrt(j/20))", "j in 1..10", over=FEWER_HALFSPACES),
        ),
    ),
    Entry(
        "kos-26/split",
        "U over all k halfspaces is at most the sum of U over the two groups.",
        Claim("a*b*(s + t) <= a*s + b*t", "a in [0, 1]; b in [0, 1]; s in [0, inf); t in [0, inf)"),
        note="a and b are the groups' products, and s and t their sums. Our copy has the first "
        "group alone on the left, which is true but not what is used.",
    ),
    Entry(
        "kos-26/calculus",
        "l mu^l (1 - mu) <= 1/e for mu in [0, 1].",
        Claim("1 - mu <= -log(mu)", "mu in (0, 1]"),
        Claim("y*exp(-y) <= 1/e", "y in [0, inf)"),
        note="Put y = -l ln(mu), so that mu^l = exp(-y).",
    ),
    Entry(
        "kos-26/decreasing",
        "((1 - p)/p) sqrt(ln(1/(1 - p))) is decreasing on [1 - 1/(10k), 1], for k >= 7.",
        Claim("2*log(1/q) - (1 - q) > 0", "q in (0, 1/70]"),
        note="With q = 1 - p, the slope of its logarithm in q is this over 2 q (1 - q) ln(1/q).",
    ),
    Entry(
        "kos-26/second-sum",
        "(k - l)/(1 - 1/(10k)) <= 1/(10 - 1/7) for l <= k and k >= 7.",
        Claim("(k - l)/(1 - 1/(10*k)) <= 1/(10 - 1/7)", "k in 7..20; l in 0..k"),
        fault=Fault.SLIP,
        repair=repair(
            "Restore the factor 1 - p_i <= 1/(10k).",
            Claim("k*(1/(10*k))/(1 - 1/(10*k)) <= 1/(10 - 1/7)", "k in 7..inf"),
        ),
    ),
    Entry(
        "kos-26/large-k",
        "(3/(2e) + 1/(10 - 1/7)) sqrt(ln(10k)) < sqrt(ln k) for k >= 7.",
        Claim(f"{_SUM}*sqrt(log(10) + log(k)) < sqrt(log(k))", "k in 7..inf"),
    ),
]
