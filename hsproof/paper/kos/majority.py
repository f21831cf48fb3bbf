"""Section 3.4: the Fourier spectrum of majority."""

from hsproof.paper.checks import Claim, Extreme
from hsproof.paper.entries import Constant, Entry, Fault, repair
from hsproof.paper.instances import majority

# Throughout, the level is d = 2j + 1 and the number of variables is n = 2m + 1.
_ARCSINE = "binomial(2*j, j)/(4^j*(2*j + 1))"
_LIMIT = f"2/pi*{_ARCSINE}"
_LARGE = majority("[[1001|4001]]")
_CONVERGES = Claim(f"abs(W(2*j + 1)/({_LIMIT}) - 1) <= (2*j + 1)/n", "j in 0..[[20|100]]", _LARGE)
_RATE = "n = [[1001|4001]] and odd d up to [[41|201]], within a factor 1 ± d/n of the limit"
_PAIRS = "m in 0..[[8|20]]; j in 0..m"
# By its definition: a of the d chosen variables are false, and b of the others.
_COEFFICIENT = (
    "sum(sum((-1)^a*binomial(2*j + 1, a)*binomial(2*m - 2*j, b)"
    "*(2*min(1, max(0, m + 1 - a - b)) - 1), b in 0..2*m - 2*j), a in 0..2*j + 1)/2^(2*m + 1)"
)
_BERNASCONI = f"{_COEFFICIENT} = (-1)^j*binomial(2*j, j)*binomial(2*m - 2*j, m - j)/(4^m*{{}})"
_LEVEL = (
    "W(2*j + 1) = 4/4^n*binomial(n, 2*j + 1)*binomial(2*j, j)^2"
    "*binomial(n - 2*j - 1, (n - 1)/2 - j)^2/{}"
)
_ODD_LEVELS = "j in 0..(n - 1)/2"

ENTRIES = [
    Entry(
        "kos-23",
        "For large odd n, majority has weight above eps on the levels above any "
        "a < 8/(pi^3 eps^2) - 2.",
        Claim("tail(floor(8*j^2/pi^3 - 2) + 1) > 1/j", "j in 3..[[10|14]]", _LARGE),
        scope="n = [[1001|4001]], eps = 1/3, 1/4, ..., 1/[[10|14]]",
    ),
    Entry(
        "kos-23/constant",
        "1/(4 eps^2) < 8/(pi^3 eps^2) - 2 for small eps; we find eps <= 0.063.",
        Claim("1/(4*eps^2) < 8/(pi^3*eps^2) - 2", "eps in (0, 0.063]"),
        constant=Constant(
            "8/pi^3",
            "a + 2 against 1/eps^2, from below",
            Extreme("8/pi^3"),
            Extreme(
                f"(2*m + 3)*(1 - sum({_LIMIT}, j in 0..m))^2", "m in 0..[[40|200]]", sense="least"
            ),
        ),
    ),
    Entry(
        "kos-23/stirling",
        "The limit of W(d) exceeds (2/(pi d))^(3/2) for odd d.",
        Claim(f"{_LIMIT} > (2/(pi*(2*j + 1)))^(3/2)", "j in 0..[[200|2000]]"),
        scope="odd d up to [[401|4001]]",
    ),
    Entry(
        "kos-23/integral",
        "Each term d^(-3/2) of the tail is at least half the integral of x^(-3/2) from d to d + 2.",
        Claim("1/(d*sqrt(d)) >= 1/sqrt(d) - 1/sqrt(d + 2)", "d in [1, inf)"),
    ),
    Entry(
        "kos-24",
        "For odd d, W(d) of majority tends to (2/(pi d)) C(d - 1, (d - 1)/2)/2^(d - 1).",
        _CONVERGES,
        scope=_RATE,
    ),
    Entry(
        "kos-24/bernasconi",
        "Bernasconi's formula for a coefficient of majority, with C(n - 1, (d - 1)/2) below the "
        "line.",
        Claim(_BERNASCONI.format("binomial(2*m, j)"), _PAIRS),
        fault=Fault.SLIP,
        note="Here n = 2m + 1 and d = 2j + 1. Display (12) has the right denominator.",
        repair=repair(
            "The denominator is C((n - 1)/2, (d - 1)/2).",
            Claim(_BERNASCONI.format("binomial(m, j)"), _PAIRS),
            scope="odd d <= n <= [[17|41]]",
        ),
    ),
    Entry(
        "kos-24/level-weight",
        "(10), the formula for W(d) of majority, with C(n - 1, (d - 1)/2) below the line.",
        Claim(_LEVEL.format("binomial(n - 1, j)"), _ODD_LEVELS, majority(3)),
        fault=Fault.SLIP,
        repair=repair(
            "The denominator is the square of C((n - 1)/2, (d - 1)/2).",
            *(
                Claim(_LEVEL.format("binomial((n - 1)/2, j)^2"), _ODD_LEVELS, majority(n))
                for n in (3, "[[101|1001]]")
            ),
            scope="every odd d, for n = 3 and n = [[101|1001]]",
        ),
    ),
    Entry(
        "kos-24/stirling",
        "(11): C(2m, m) is asymptotic to 4^m/sqrt(pi m).",
        Claim("1 - 1/(8*m) < binomial(2*m, m)*sqrt(pi*m)/4^m < 1", "m in 1..[[200|2000]]"),
        scope="m up to [[200|2000]], within a factor 1 - 1/(8m)",
    ),
    Entry(
        "kos-24/falling-factorial",
        "C(m, k) = (m^k/k!) (1 - 1/m) (1 - 2/m) ... (1 - (k + 1)/m).",
        Claim("binomial(m, 2) = m^2/2*(1 - 1/m)*(1 - 2/m)*(1 - 3/m)", "m in 2..10"),
        fault=Fault.SLIP,
        repair=repair(
            "The last factor is 1 - (k - 1)/m, as in (12).",
            Claim(
                "binomial(m, 2) = m^2/2*(1 - 1/m) & binomial(m, 3) = m^3/6*(1 - 1/m)*(1 - 2/m)"
                " & binomial(m, 4) = m^4/24*(1 - 1/m)*(1 - 2/m)*(1 - 3/m)",
                "m in 1..30",
            ),
            scope="k = 2, 3, 4 and m up to 30",
        ),
    ),
    Entry(
        "kos-24/ratio",
        "(12) and (13): C(n, d)/C((n - 1)/2, (d - 1)/2)^2 is asymptotic to "
        "n 2^(d - 1) ((d - 1)/2)!^2/d!.",
        Claim(
            f"abs(binomial(2*m + 1, 2*j + 1)/binomial(m, j)^2*(2*j + 1)^2*{_ARCSINE}"
            "/(2*m + 1) - 1) <= j/m",
            "j in 0..5; m in 20..[[50|500]]",
        ),
        scope="odd d up to 11 and n from 41 to [[101|1001]], within a factor 1 ± (d - 1)/(n - 1)",
    ),
    Entry(
        "kos-25",
        "For every d, W(d) of majority tends to the coefficient of x^d in (2/pi) arcsin(x).",
        _CONVERGES,
        Claim("W(2*j) = 0", "j in 0..[[20|100]]", _LARGE),
        Claim(
            f"abs(asin(1/2^i) - sum({_ARCSINE}/2^(i*(2*j + 1)), j in 0..m)) <= 1/2^(i*(2*m + 3))",
            "i in 1..3; m in 0..[[20|100]]",
        ),
        scope=f"{_RATE}; the even levels; and the same terms against arcsin at 1/2, 1/4 and 1/8",
        note="The proof of Theorem 23 cites this corollary as a proposition.",
    ),
]
