"""Section 3.3: the proof of Theorem 18, and Lemma 22."""

from hsproof.paper.checks import Claim, Extreme
from hsproof.paper.entries import Constant, Entry, Fault, repair


def _true(form: str) -> str:
    """1 where an integer form is at least 0, and otherwise 0."""
    return f"min(1, max(0, {form} + 1))"


def _mean(term: str, bits: str) -> str:
    for bit in bits:
        term = f"sum({term}, {bit} in 0..1)"
    return f"{term}/{2 ** len(bits)}"


# The halfspace sgn(X + Y - t), whose blocks X and Y have the weights u, v and w, z.
_X, _Y = "(u*(2*a - 1) + v*(2*b - 1))", "(w*(2*c - 1) + z*(2*d - 1))"
_VALUE, _PLUSES = _true(f"{_X} + {_Y} - t"), f"({_true(_X)} + {_true(_Y)})"
_FLOP_X = f"abs({_VALUE} - {_true(f'{_Y} - {_X} - t')})"
_FLOP_Y = f"abs({_VALUE} - {_true(f'{_X} - {_Y} - t')})"
_IDENTITY = f"{_mean(f'1 - {_FLOP_X}', 'abcd')}/2 = {_mean(f'abs({_VALUE} - {_true(_X)})', 'abcd')}"
_WEIGHTS = "u in 1..[[2|3]]; v in 1..[[2|3]]; w in 1..1; z in 2..[[3|5]]; t in -[[3|7]]..[[3|7]]"
_NO_TIES = "u + v + w + z + t != 2*floor((u + v + w + z + t)/2)"
_GENERIC = f"{_NO_TIES} & u != v"
_SMALL = "two blocks of two variables, with weights up to [[3|5]]"


def _rejected_at(count: int) -> str:
    """p_t times the chance that t blocks are positive."""
    return _mean(f"(1 - {_VALUE})*max(0, 1 - abs({_PLUSES} - {count}))", "abcd")


# X is binomial(n, 1/2), and p the chance that X <= b.
_BINOMIALS = "n in 1..[[30|120]]; b in 0..floor(n/2)"
_SIZES = "n up to [[30|120]], every b"
_COUNT = "sum(binomial(n, t), t in 0..b)"
_P = f"({_COUNT}/2^n)"
_SHORTFALL = f"sum(binomial(n, t)*(n/2 - t), t in 0..b)/{_COUNT}"
_SCALE = f"sqrt(n*log(1/{_P}))"
_BELOW_B = f"sum(binomial(n, t)*(b - t), t in 0..b)/{_COUNT}"
_FEW_BINOMIALS = "n in 1..[[20|60]]; b in 0..floor(n/2)"
_OBJECTIVE = f"2*({_P} - 2/n*sum(binomial(n, t)*t, t in 0..b)/2^n)"
_CONCAVE = "{0}/100*sqrt(log(100/{0}))"

ENTRIES = [
    Entry(
        "kos-18/peres-identity",
        "Peres's identity (1): once the halfspace has no ties, half the chance of no flop is the "
        "chance that its value differs from the sign of a block.",
        Claim(_IDENTITY, _WEIGHTS, where=_NO_TIES),
        fault=Fault.STEP,
        note="A block's sum can still be 0, and then its sign is not uniform, which (3) needs too. "
        "A generic perturbation, which may well be what is meant, avoids this.",
        repair=repair(
            "Perturb the weights until no block can sum to 0 either.",
            Claim(_IDENTITY, _WEIGHTS, where=_GENERIC),
            scope=_SMALL,
        ),
    ),
    Entry(
        "kos-18/monotone",
        "(2): the chance p_t of rejection falls as the number t of positive blocks grows.",
        Claim(
            f"2*{_rejected_at(0)} >= {_rejected_at(1)} >= 2*{_rejected_at(2)}",
            _WEIGHTS,
            where=_GENERIC,
        ),
        scope=f"{_SMALL}, where no block sums to 0",
    ),
    Entry(
        "kos-18/objective",
        "(3) and (4): the chance of a flop is 2 (p - (2/m) E[T p_T]).",
        Claim(
            f"{_mean(f'{_FLOP_X} + {_FLOP_Y}', 'abcd')}/2 = "
            f"2*{_mean(f'(1 - {_VALUE})*(1 - {_PLUSES})', 'abcd')}",
            _WEIGHTS,
            where=_GENERIC,
        ),
        scope=f"{_SMALL}, where no block sums to 0",
    ),
    Entry(
        "kos-18/linear-program",
        "For a given p, (4) is largest when p_t is 1 below some b and 0 above it.",
        Claim(
            "(m - 2*(b - s))*q <= (m - 2*b)*q + 2*max(s, 0)",
            "m in [1, inf); b in [0, inf); s in (-inf, inf); q in [0, 1]",
        ),
        note="Put q = p_t and s = b - t, and average over t: the left is m/2 times (4), and the "
        "right depends only on p and b. That vertex gives equality. The text has 1 <= b, but "
        "goes on to treat b = 0.",
    ),
    Entry(
        "kos-18/vertices",
        "(5): at each vertex, (4) is at most 14.48 p sqrt(ln(1/p)/m).",
        Claim(f"{_OBJECTIVE} <= 14.48*{_P}*sqrt(log(1/{_P})/n)", _BINOMIALS),
        scope="m up to [[30|120]], every b",
        note="Where our copy repeats (5), it multiplies by sqrt(m). That is true but too weak; the "
        "next display divides, as it should.",
        constant=Constant(
            "14.48",
            "(4) against p sqrt(ln(1/p)/m)",
            Extreme("4*(1 + 2/(7/8)^2)"),
            Extreme(f"4*{_SHORTFALL}/{_SCALE}", _FEW_BINOMIALS),
        ),
    ),
    Entry(
        "kos-18/easy-case",
        "If p <= 2^-m, then 14.48 p sqrt(ln(1/p)/m) <= 14.48 p, and so (5) holds.",
        Claim("sqrt(log(1/p)/m) <= 1", "m in 1..4; p in (0, 2^-m]"),
        fault=Fault.STEP,
        note="The step needs a lower bound on the right side of (5), since (4) is 2p here.",
        repair=repair(
            "With ln(1/p) = s m and s >= ln 2, the right side of (5) is at least 2p.",
            Claim("14.48*sqrt(s) >= 2", "s in [log(2), inf)"),
        ),
    ),
    Entry(
        "kos-18/concavity",
        "p sqrt(ln(1/p)) is concave.",
        Claim(
            f"{_CONCAVE.format('(j - 1)')} + {_CONCAVE.format('(j + 1)')} "
            f"<= 2*{_CONCAVE.format('j')}",
            "j in 2..99",
        ),
        scope="second differences at the multiples of 1/100",
    ),
    Entry(
        "kos-18/blocks",
        "1/floor(n/k) <= 2k/n for 1 <= k <= n.",
        Claim("1/m <= 2/(m + r)", "m in [1, inf); r in [0, 1)"),
        note="m is the whole part of n/k, and r the rest.",
    ),
    Entry(
        "kos-22",
        "For X binomial(n, 1/2), b <= n/2 and p = Pr[X <= b], the mean of n/2 - X given X <= b "
        "is below 3.62 sqrt(n ln(1/p)).",
        Claim(f"{_SHORTFALL} < 3.62*{_SCALE}", _BINOMIALS),
        scope=_SIZES,
        constant=Constant(
            "3.62",
            "E[n/2 - X | X <= b] against sqrt(n ln(1/p))",
            Extreme("1 + 2/(7/8)^2"),
            Extreme(f"{_SHORTFALL}/{_SCALE}", _FEW_BINOMIALS),
        ),
    ),
    Entry(
        "kos-22/chernoff",
        "Chernoff's bound, and so (7): b >= n/2 - sqrt(n ln(1/p)).",
        Claim(f"{_P} < exp(-(n/2 - b)^2/n)", _BINOMIALS),
        scope=_SIZES,
    ),
    Entry(
        "kos-22/log-concavity",
        "With d = 2 sqrt(n ln(1/p)), Pr[X < u - d | X <= u] < 2 p^4 for every u <= n/2.",
        Claim(
            "sum(binomial(n, t), t in 0..u - d) < 2*exp(-d^2/n)*sum(binomial(n, t), t in 0..u)",
            "n in 1..[[24|60]]; u in 0..floor(n/2); d in 0..u",
        ),
        scope="n up to [[24|60]] and whole u and d, so that p^4 = exp(-d^2/n)",
    ),
    Entry(
        "kos-22/series",
        "d + 2 a d + 3 a^2 d + ... is at most d/(1 - a)^2.",
        Claim("sum((j + 1)*a^j, j in 0..m) <= 1/(1 - a)^2", "m in 0..[[10|40]]; a in [0, 1)"),
        scope="all a, the partial sums up to the power [[10|40]]",
        note="The text has <, but the whole series equals the bound. Nothing depends on it.",
    ),
    Entry(
        "kos-22/half",
        "(8) takes p = Pr[X <= b] to be at most 1/2 whenever b <= n/2.",
        Claim(f"{_P} <= 1/2", _BINOMIALS),
        fault=Fault.STEP,
        note="It fails just when n is even and b = n/2, a case that (5) needs.",
        repair=repair(
            "There p <= 3/4, and the conclusion (9) holds all the same.",
            Claim(f"{_P} <= 3/4 & {_BELOW_B} < 2.62*{_SCALE}", _BINOMIALS),
            scope=_SIZES,
        ),
    ),
    Entry(
        "kos-22/constant",
        "2/(1 - 2 p^4)^2 < 2.62 for p <= 1/2; and 1 + 2.62 = 3.62, and 4 * 3.62 = 14.48.",
        Claim("2/(1 - 2*p^4)^2 < 2.62", "p in [0, 1/2]"),
        Claim("1 + 2.62 = 3.62 & 4*3.62 = 14.48"),
        constant=Constant(
            "2.62",
            "E[b - X | X <= b] against sqrt(n ln(1/p))",
            Extreme("2/(7/8)^2"),
            Extreme(f"{_BELOW_B}/{_SCALE}", _FEW_BINOMIALS),
        ),
    ),
]
