"""Section 4: polynomial threshold functions.

A construction runs as printed through a claim about the values of the linear forms, and as
repaired through `ptf`.
"""

from hsproof.approximation.factored import brs_exponent
from hsproof.paper import curves
from hsproof.paper.checks import Approximant, Claim, Construction
from hsproof.paper.entries import Entry, Fault, Plot, repair
from hsproof.paper.instances import blocks


def _sign(x: str, t: int, ell: int) -> str:
    """Theorem 28's function at x, as Beigel, Reingold and Spielman build it."""
    plus, minus = (
        "*".join([f"({x} {sign} 1)", *(f"({x} {sign} {2**i})^2" for i in range(1, t + 1))])
        for sign in "+-"
    )
    plus, minus = (f"({each})^{brs_exponent(ell)}" for each in (plus, minus))
    return f"({plus} + {minus})/({plus} - {minus})"


def _chebyshev(d: str, x: str) -> str:
    return f"sum(binomial({d}, 2*j)*(({x})^2 - 1)^j*({x})^({d} - 2*j), j in 0..floor({d}/2))"


def _stretched(y: str, size: str, d: str) -> str:
    """The proofs' p(y), for the weight or the width `size`, whose root rounds up to d."""
    return _chebyshev(d, f"({y})*(1 + 1/{size})")


def _and_gate(false: str, exponent: int) -> str:
    """Theorem 34's stand-in for an AND of two literals, when this many are false."""
    value, unit = (_stretched(y, "2", "2") for y in (f"1 - {false}/2", "1"))
    return f"(2*({value}/{unit})^{exponent} - 1)"


def _extension(y: str, z: str) -> str:
    """Four times the multilinear form of the gate with the table a, b, c, d, at y and z."""
    corners = zip("abcd", "-+-+", "--++", strict=True)
    return " + ".join(f"(2*{bit} - 1)*(1 {s} {y})*(1 {t} {z})" for bit, s, t in corners)


_SLOPE = "d*sum(binomial(d, 2*j + 1)*(x^2 - 1)^j*x^(d - 1 - 2*j), j in 0..floor((d - 1)/2))"
_DEGREES = "d in 1..[[8|20]]"
_TWO = " & ".join(blocks("maj", 2, 1001))
_FIVE = " & ".join(f"(3*sum(x{i}..x{i + 599}) - 2*x{i + 600} >= 7)" for i in range(1, 1000, 200))
_TIED = "{} + {} - 2*{} >= 0".format(*blocks("maj", 3, 501))
_OF_ANDS = " + ".join(blocks("and", 6, 100)) + " >= 0"
_LONG_ANDS = " + ".join(f"and(x{i}..x{i + 39})" for i in (1, 21, 51, 86)) + " >= 0"
_BOUND_30 = "8*top*log2(2*top)*log2(2*w)"
_BOUND_34 = "2*sqrt(width)*log2(2*top)"
_THEOREM_30 = Construction(_TIED, "rational", "Theorem 30", _BOUND_30)
_THEOREM_34 = Construction(_OF_ANDS, "chebyshev", "Theorem 34", _BOUND_34)
_THEOREM_35 = Construction(_LONG_ANDS, "decision-list", "Theorem 35", "3*n^(1/3)*log2(2*top)")
_NAND = f"-{_sign('(2*x + 1)', 2, 4)} - {_sign('(2*y + 1)', 2, 4)}"
_OPPOSITE = "x in -1..1; y in -1..1"
_SUM_29 = f"{_sign('(2*u + 1)', 2, 4)} + {_sign('(2*v + 1)', 2, 4)} - 2"
_Q = _stretched("1 - (h + 1)/v", "w", "d")
_PARITY = " + ".join(f"{(-1) ** (j + 1)}*and(sum(b1..b6) >= {j})" for j in range(1, 7)) + " >= 1"

ENTRIES = [
    Entry(
        "kos-28",
        "Some rational function of degree O(t log l) lies in [1, 1 + 1/l] on [1, 2^t], and in "
        "[-1 - 1/l, -1] on [-2^t, -1].",
        *(
            Claim(f"1 <= {_sign('x', t, ell)} <= 1 + 1/{ell}", f"x in [1, {2**t}]")
            for t, ell in ((1, 1), (2, 4))
        ),
        *(Approximant(t, ell, "6*t*log2(2*l)") for t, ell in ((2, 4), (10, 100), (40, 10**6))),
        scope="all real x for an odd function: in that interval for (t, l) = (1, 1) and (2, 4), "
        "and within 1/l of 1, with degree at most 6 t log2(2l), up to t = 40 and l = 10^6",
    ),
    Entry(
        "kos-29",
        "An intersection of k halfspaces of weight w has threshold degree O(k log k log w).",
        *(
            Construction(each, "rational", "Theorem 29", "4*k*log2(2*k)*log2(2*w)")
            for each in (_TWO, _FIVE)
        ),
        scope="degree at most 4 k log2(2k) log2(2w), for k = 2 and 5 on over 1400 variables",
        plot=Plot(
            "Degree for an AND of two majorities", "variables in each", curves.construction_degrees
        ),
    ),
    Entry(
        "kos-29/construction",
        "As printed, with t = log w and l = 2k, I - k is at least 0 just on the intersection.",
        Claim(
            f"(min(u, v) >= 0 & {_SUM_29} >= 0) | (min(u, v) < 0 & {_SUM_29} < 0)",
            "u in -4..4; v in -4..4",
        ),
        scope="k = 2 and w = 4, at all values u and v of the two linear forms",
        note="This approximant stays close to 1 a little past 2^t, which Theorem 28 does not "
        "promise: see kos-29/range. I - k can be 0, so the proof relies on sgn(0) = +1.",
    ),
    Entry(
        "kos-29/range",
        "After doubling, each linear form stays within [-2^t, 2^t] for t = log w.",
        Claim("abs(2*h + 1) <= w", "w in 2..8; h in -w..w"),
        fault=Fault.STEP,
        note="It is harmless if w is read as the weight after doubling. Theorem 31 has it too.",
        repair=repair(
            "Take t = log w + 2.", Claim("abs(2*s*w + 1) <= 4*w", "w in [1, inf); s in [-1, 1]")
        ),
    ),
    Entry(
        "kos-29/logarithm-of-one",
        "Read to the letter, the bounds of section 4 are 0 where a logarithm's argument is 1.",
        Claim("threshold_degree <= 1000*k*log2(k)*log2(weight)", "k in 1..1", "x1"),
        fault=Fault.SLIP,
        note="This is the usual licence of O(.), and no fault in the asymptotic statements.",
        repair=repair(
            "Read log 2k, log 2w and log 2l, as our entries do.",
            Claim("threshold_degree <= k*log2(2*k)*log2(2*weight)", "k in 1..1", "x1"),
            scope="the same function",
        ),
    ),
    Entry(
        "kos-29/minsky-papert",
        "An AND of k ORs of fan-in k^2 needs threshold degree k.",
        Claim("threshold_degree >= 2", function="minsky_papert(2, 4)"),
        Claim("threshold_degree >= [[3|4]]", function="minsky_papert([[3|4]], [[9|16]])"),
        scope="k = 2 and k = [[3|4]]",
    ),
    Entry(
        "kos-29/regime",
        "That example shows Theorem 29 to be nearly optimal for k = w^2.",
        Claim("k = weight^2", "k in 3..3", "or(x1..x9)"),
        fault=Fault.SLIP,
        repair=repair(
            "Its ORs have weight w = 2 k^2 - 2, so the regime is w of order k^2.",
            Claim("weight = 2*k^2 - 2", "k in 3..3", "or(x1..x9)"),
            scope="k = 3",
        ),
    ),
    Entry(
        "kos-30",
        "A threshold of weight k over halfspaces of weight w has threshold degree "
        "O(k log k log w).",
        _THEOREM_30,
        scope="degree at most 8 k log2(2k) log2(2w), for a threshold with ties on 1503 variables",
    ),
    Entry(
        "kos-30/construction",
        "The proof of Theorem 29 carries over: put the approximants into the top gate's form.",
        Claim(f"{_NAND} >= 0", _OPPOSITE, where="x*y = -1"),
        fault=Fault.STEP,
        note="At a tie of the top gate the error decides the sign. Here f = sgn(-x - y) is true "
        "at x = -y. We take t = 2 and l = 4, so the range is not at fault.",
        repair=repair(
            "Add 1/2 to the top gate's form.",
            Claim(f"{_NAND} + 1/2 > 0", _OPPOSITE, where="x*y = -1"),
            _THEOREM_30,
            scope="the same points, and the instance of kos-30",
        ),
    ),
    Entry(
        "kos-30/parity",
        "Parity of k variables is a threshold of weight O(k) over halfspaces of weight O(k), and "
        "needs degree k.",
        Claim("prob = 0", function=f"xor(xor(x1..x6), {_PARITY})"),
        Claim("threshold_degree = n", function="xor(x1..x6)"),
        scope="k = 6, with weights at most 2k",
    ),
    Entry(
        "kos-31",
        "Any function of k halfspaces of weight w has threshold degree O(k^2 log w).",
        Construction(
            f"table(01101011; {', '.join(blocks('maj', 3, 501))})",
            "rational",
            "Theorem 31",
            "5*k^2*log2(2*w)",
        ),
        scope="degree at most 5 k^2 log2(2w), for k = 3 on 1503 variables",
    ),
    Entry(
        "kos-31/construction",
        "As printed, with t = log w and l = 2^(3k), the multilinear form of the top gate has the "
        "right sign at the approximants.",
        Claim(
            f"({_extension(*(_sign(f'(2*{x} + 1)', 1, 64) for x in 'uv'))})"
            f"*({_extension(*(f'(2*{x} + 1)/abs(2*{x} + 1)' for x in 'uv'))}) > 0",
            "u in -2..2; v in -2..2; a in 0..1; b in 0..1; c in 0..1; d in 0..1",
        ),
        scope="k = 2 and w = 2: all 16 top gates, at all values u and v of the two linear forms",
    ),
    Entry(
        "kos-31/error",
        "With l = 2^(3k), the 2^k terms err by O(k 2^-k) in all, which is below 2^k.",
        Claim("4^k*((1 + 1/8^k)^k - 1) <= 2*k/2^k < 2^k", "k in 1..[[30|200]]"),
        scope="constant 2, k up to [[30|200]]",
    ),
    Entry(
        "kos-31/fan-in",
        "A threshold of functions of d variables each has threshold degree at most d.",
        Claim(
            "threshold_degree <= 3",
            function="2*xor(x1..x3) + maj(x3..x5) - 3*and(x5..x7) + table(0x6b; x1, x7, x8) >= 1",
        ),
        scope="d = 3, one function on 8 variables",
    ),
    Entry(
        "kos-32",
        "An intersection of k halfspaces of weight w has threshold degree O(sqrt(w) log k).",
        *(
            Construction(each, "chebyshev", "Theorem 32", "2*sqrt(w)*log2(2*k)")
            for each in (_TWO, " & ".join(blocks("maj", 50, 9)))
        ),
        scope="degree at most 2 sqrt(w) log2(2k), for k = 2 and 50 on 2002 and 450 variables",
    ),
    Entry(
        "kos-32/construction",
        "As printed, |Q_i| <= 1 where halfspace i is true, and Q_i >= 2 where it is false.",
        Claim(
            f"(h >= 0 & abs({_Q}) <= 1) | (h < 0 & {_Q} >= 2)",
            "d in 2..[[4|6]]; w in (d - 1)^2 + 1..d^2; v in 2..w; h in -v..v",
        ),
        scope="weights 2 <= v <= w <= [[16|36]], at every value h of the linear form",
        note="The assumption that each weight is at least 2 is needed, and logarithms are to "
        "base 2. The proof's f(x) = 0 stands for -1.",
    ),
    Entry(
        "kos-33",
        "|T_d| <= 1 on [-1, 1], T_d(1) = 1, and the slope of T_d is d^2 at 1 and no less beyond.",
        Claim(f"-1 <= {_chebyshev('d', 'x')} <= 1", f"{_DEGREES}; x in [-1, 1]"),
        Claim(f"{_chebyshev('d', 'x')} = 1 & {_SLOPE} = d^2", f"{_DEGREES}; x in 1..1"),
        Claim(f"{_SLOPE} >= d^2", f"{_DEGREES}; x in [1, inf)"),
        scope="d up to [[8|20]], all real x, with the binomial forms of T_d and its slope",
    ),
    Entry(
        "kos-34",
        "A threshold of weight w over ANDs of k literals has threshold degree O(sqrt(k) log w).",
        _THEOREM_34,
        scope="degree at most 2 sqrt(k) log2(2w), for a threshold with ties on 600 variables",
    ),
    Entry(
        "kos-34/construction",
        "Putting the polynomials Q~_i into the top gate gives the right sign.",
        Claim(f"{_and_gate('0', 3)} + {_and_gate('u', 3)} >= 0", "u in 1..2"),
        fault=Fault.STEP,
        note="At a tie of the top gate the error decides the sign. Here f = sgn(C_1 + C_2) is "
        "true, as C_1 is true while u of the two literals of C_2 are false.",
        repair=repair(
            "Add 1/2 to the top gate's form, and round the exponent log 4w up.",
            Claim(f"{_and_gate('0', 3)} + {_and_gate('u', 3)} + 1/2 > 0", "u in 1..2"),
            _THEOREM_34,
            scope="the same points, and the instance of kos-34",
        ),
    ),
    Entry(
        "kos-35",
        "A threshold of weight w over ANDs has threshold degree O(n^(1/3) log w).",
        _THEOREM_35,
        scope="degree at most 3 n^(1/3) log2(2w), for four long ANDs on 125 variables",
        note="The paper refers to Klivans and Servedio for the proof; the decision list is our "
        "reconstruction. Its leaves must be nonzero, which needs the repair of Theorem 34.",
    ),
]
