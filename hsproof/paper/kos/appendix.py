"""Appendix A: read-once majorities of halfspaces."""

from hsproof.paper.checks import Claim, Extreme
from hsproof.paper.entries import Constant, Entry, Fault, repair
from hsproof.paper.instances import DISJOINT, FEWER_HALFSPACES, NOISE, blocks

_MAJORITIES = {
    3: f"maj({DISJOINT})",
    7: f"maj({', '.join(blocks('maj', 7, 7))})",
    9: f"{' + '.join(blocks('and', 9, 2))} >= -4",
}
# n variables, each false with probability j/10. A window of width 2l holds l + 1 of the sums.
_COINS = "n in 1..[[10|30]]; j in 1..5; a in 0..n - 1"
_WINDOW = "sum(binomial(n, t)*(j/10)^t*(1 - j/10)^(n - t), t in a..min(n, a + {}))"
_SPREAD = "sqrt(n*j/10*(1 - j/10))"
_COIN_SCOPE = "up to [[10|30]] variables with a common bias of 1/10, ..., 5/10, and every theta"
_GIVEN_S = "1 - (1 - 2*q)^2/(1 - r)^2"
_BIASES = "q in [0, 1/2]; r in [0, q]"
# Two single variables and theta = 0: H is 0 or ±2, and each variable flips with probability eps.
_NEAR = "(1 - eps)^2/2 + (1 - (1 - eps)^2)"

ENTRIES = [
    Entry(
        "kos-27",
        "A read-once threshold of k halfspaces with unit weights has "
        "ns(eps) = O~((eps log(k/eps))^(1/4)).",
        *(
            Claim(f"ns(1/2^j)^4 <= log({k}*2^j)/2^j", "j in 1..20", function)
            for k, function in _MAJORITIES.items()
        ),
        scope="constant 1 and no further logarithm, eps = 1/2, 1/4, ..., 2^-20, k = 3, 7 and 9",
    ),
    Entry(
        "kos-27/easy-check",
        "alpha/k >= exp(-1/(c^2 eps)) whenever 2 <= k <= exp(1/(c^2 eps)).",
        Claim("s >= log(1 + s/l)/4", "l in [0.69, inf); s in [0, inf)"),
        Claim("log(2) >= 0.69"),
        note="Take logarithms, with l = ln k and 1/(c^2 eps) = l + s, so that "
        "alpha^4 = l/(l + s). Our copy prints the fourth root of ln k as ln(1/4) k.",
    ),
    Entry(
        "kos-27/variance-ratio",
        "(16), term by term: Var F_i/Var h_i = O(sqrt(eps ln(1/q_i))).",
        Claim(
            "4*ns(eps) <= 41*4*p*(1 - p)*sqrt(eps*log(1/p))",
            NOISE,
            over=FEWER_HALFSPACES,
            where="p > 0",
        ),
        scope="constant 41, all eps up to 1/2, every nonconstant halfspace on [[5|7]] variables",
    ),
    Entry(
        "kos-27/variance",
        "The variance of H is the sum of 4 p_i (1 - p_i), which is 4 times the sum of "
        "4 q_i (1 - q_i).",
        Claim("4*q*(1 - q) = 4*4*q*(1 - q)", "q in [0, 1/2]"),
        fault=Fault.SLIP,
        repair=repair(
            "Drop one 4. Each term is still at least 2 q_i.",
            Claim("1 - (1 - 2*q)^2 = 4*q*(1 - q) >= 2*q", "q in [0, 1/2]"),
        ),
    ),
    Entry(
        "kos-27/bernstein",
        "Bernstein's inequality: Pr[|F| >= h] <= 2 exp(-h^2/(2 (Var F + M h))).",
        Claim(
            "2*sum(binomial(n, t), t in 0..floor((n - h)/2))/2^n <= 2*exp(-h^2/(2*(n + h)))",
            "n in 1..[[20|80]]; h in 1..n",
        ),
        scope="sums of up to [[20|80]] fair signs",
    ),
    Entry(
        "kos-27/case-1",
        "(tau s)^2/(2 (s^2 + 2 tau s)) >= tau^2/(2 + 4 tau) when s = sigma_F >= 1.",
        Claim(
            "(tau*s)^2/(2*(s^2 + 2*tau*s)) >= tau^2/(2 + 4*tau)", "s in [1, inf); tau in (0, inf)"
        ),
    ),
    Entry(
        "kos-27/conditional-variance",
        "Var[h_i | S] >= (1 - 2q)^2/(1 - q)^2 >= 2q (1 - q), when r = ns(h_i) <= q <= 1/2.",
        Claim(f"{_GIVEN_S} >= (1 - 2*q)^2/(1 - q)^2 >= 2*q*(1 - q)", _BIASES),
        fault=Fault.SLIP,
        repair=repair(
            "The middle term is 1 - (1 - 2q)^2/(1 - q)^2.",
            Claim(f"{_GIVEN_S} >= 1 - (1 - 2*q)^2/(1 - q)^2 >= 2*q*(1 - q)", _BIASES),
        ),
    ),
    Entry(
        "kos-27/case-2",
        "Case 2: Pr[|H - theta| <= 2|S|] = O(E|S|/sigma_H), by Lemma 39.",
        Claim(f"{_NEAR} <= 1000*2*eps/sqrt(2)", "eps in (0, 1/8)"),
        fault=Fault.STEP,
        note="The lemma needs lambda >= 1, and an empty flip set S has lambda = 0. For two single "
        "variables and theta = 0 the left side stays above 1/2 as eps falls, which defeats the "
        "constant 1000 used here, and any other.",
        repair=repair(
            "Count only nonempty flip sets, since no other can change f.",
            Claim(
                "sum(binomial(k, s)*(1/2^j)^s*(1 - 1/2^j)^(k - s)"
                "*sum(binomial(k, t), t in max(0, ceil(k/2 - s))..min(k, floor(k/2 + s)))/2^k,"
                " s in 1..k) <= 3*(k/2^j)/sqrt(k)",
                "k in 1..[[8|24]]; j in 1..10",
            ),
            scope="constant 3, up to [[8|24]] single variables, theta = 0, eps = 1/2, ..., 2^-10",
        ),
    ),
    Entry(
        "kos-39",
        "A sum H of independent signs has Pr[|H - theta| <= lambda] = O(lambda/sigma_H), for "
        "lambda >= 1.",
        Claim(f"{_WINDOW.format('l')} <= 2*l/(2*{_SPREAD})", f"{_COINS}; l in 1..[[2|4]]"),
        scope=f"constant 2, lambda below [[3|5]], {_COIN_SCOPE}",
    ),
    Entry(
        "kos-40",
        "A sum x of independent signs has Pr[|x - theta| <= 1] = O(1/sqrt(sum p_k (1 - p_k))).",
        Claim(f"{_WINDOW.format(1)} <= 2.86/{_SPREAD}", _COINS),
        Claim(f"{_WINDOW.format(1)} <= 2.86/{_SPREAD}", "n in 200..200; j in 1..5; a in 0..n - 1"),
        scope=f"the proof's constant, 2.86, for 200 or {_COIN_SCOPE}",
        vacuous="With 2.86 the bound exceeds 1 on up to 32 variables, so it is tested on 200 too.",
        constant=Constant(
            "sqrt(2 pi) (12/11)^(3/2)",
            "Pr[|x - theta| <= 1] against 1/sqrt(sum p(1 - p))",
            Extreme("sqrt(2*pi)*(12/11)^(3/2)"),
            Extreme(f"{_WINDOW.format(1)}*{_SPREAD}", _COINS),
        ),
    ),
    Entry(
        "kos-40/transform",
        "2 (1 - cos x)/x^2 is the Fourier transform of the triangle 1 - |t|.",
        Claim(
            "abs((1 + 2*sum((1 - j/50)*cos(j*x/50), j in 1..49))/50 - 2*(1 - cos(x))/x^2)"
            " <= 1/7000",
            "x in 1..[[10|20]]",
        ),
        scope="x = 1, ..., [[10|20]], by the trapezoid rule with 100 steps, to within 1/7000",
    ),
    Entry(
        "kos-40/eleven-twelfths",
        "2 (1 - cos x)/x^2 >= 11/12 on [-1, 1].",
        Claim("2*(1 - cos(x)) >= 11/12*x^2", "x in [-1, 1]"),
        constant=Constant(
            "11/12",
            "2 (1 - cos x) against x^2, from below",
            Extreme("1 - 1/12"),
            Extreme("2*(1 - cos(j/20))/(j/20)^2", "j in 1..20", sense="least"),
        ),
    ),
    Entry(
        "kos-40/eleven-24ths",
        "|cos t + i (2p - 1) sin t| <= exp(-(11/24) p (1 - p) t^2) for p in [0, 1] and |t| <= 1.",
        Claim("1 - s + (2*p - 1)^2*s = 1 - 4*p*(1 - p)*s", "p in [0, 1]; s in [0, 1]"),
        Claim("1 - y <= exp(-y)", "y in [0, 1]"),
        Claim("4*sin(t)^2 >= 2*11/24*t^2", "t in [-1, 1]"),
        note="With s = sin(t)^2, the squared modulus is 1 - y for y = 4 p (1 - p) s.",
        constant=Constant(
            "11/24",
            "-ln of the modulus against p (1 - p) t^2, from below",
            Extreme("(1 - 1/12)/2"),
            Extreme("2*sin(j/20)^2/(j/20)^2", "j in 1..20", sense="least"),
        ),
    ),
    Entry(
        "kos-40/gaussian",
        "The last integrand is a Gaussian of variance (12/11)/v, for v = sum p (1 - p), and the "
        "constant that results is below 2.86.",
        Claim("11/24*v*t^2 = t^2/(2*(12/11)/v)", "v in (0, inf); t in [-1, 1]"),
        Claim("12/11*sqrt(2*pi*12/11) < 2.86"),
    ),
]
