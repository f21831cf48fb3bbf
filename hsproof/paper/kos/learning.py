"""The learning theorems, and section 5 on automata."""

from hsproof.paper.checks import Claim, Learner, ProductAutomaton, QueryLearner
from hsproof.paper.entries import Entry, Fault, repair
from hsproof.paper.instances import (
    ANY_GATE,
    DISJOINT,
    FIRST,
    INTERSECTION,
    LOPSIDED,
    SECOND,
    THIRD,
)

_RUN = "a seeded run to error 1/10 on {}; the running time is not tested"
_BIASED = _RUN.format("{}, with each input true with probability 2/3")
_EXPONENT = "The exponent exceeds n on any instance small enough to run; {} tests what it rests on."
_INSIDE = "Our copy has 1/eps inside the exponent, which is weaker than what Fact 13 gives."
_SMALL_WEIGHTS = " & ".join(f"(x{i} - x{i + 1} + x{i + 3} + x{i + 5} >= -2)" for i in range(1, 6))
_WEIGHTED = f"2*and{FIRST} + and{SECOND} - and{THIRD} + maj(x1..x5) >= 0"
_OF_ANDS = "3*and(x1, x2, x3) + 2*and(x3, ~x4, x5) + 2*and(x6..x8) - and(x1, x9, x10) >= -3"
_STATES = "(n + 1)*(w + 1)^k + 1"
_QUERIES = "n*((n + 1)*(w + 1)^k + 1)"

ENTRIES = [
    Entry(
        "kos-1",
        "Any function of k halfspaces is learnable under the uniform distribution in time "
        "n^O(k^2/eps^2), for eps < 1/k^2.",
        Learner(ANY_GATE, "low-degree"),
        scope=_RUN.format("a function of 3 halfspaces on 10 variables"),
        note=_EXPONENT.format("kos-21"),
    ),
    Entry(
        "kos-1/concentration",
        "Section 1.4.1: functions of k halfspaces are concentrated below degree O(k sqrt(eps)).",
        Claim("tail(8.8*sqrt(eps)) <= eps", "eps in (0, 1/2)", "x1"),
        fault=Fault.SLIP,
        note="A single variable defeats any constant as eps falls. The formula is the bound on "
        "noise sensitivity; section 3.2.2 has the right degree.",
        repair=repair(
            "The degree is O(k^2/eps^2), so the weight from level d up is O(k/sqrt(d)).",
            Claim("tail(d) <= 2/sqrt(d)", "d in 1..n", over="intersections:[[4|5]]"),
            scope="constant 1, every intersection of two halfspaces on [[4|5]] variables",
        ),
    ),
    Entry(
        "kos-2",
        "A read-once intersection of k halfspaces is learnable under the uniform distribution in "
        "time n^O(log(k)/eps^2), for eps < 1/log k.",
        Learner(f"and({DISJOINT})", "low-degree"),
        scope=_RUN.format("3 halfspaces on 12 variables"),
        note="It needs Theorem 26 as that is proved, with log k under the root. "
        + _EXPONENT.format("kos-26"),
    ),
    Entry(
        "kos-3",
        "A read-once majority of k halfspaces is learnable under the uniform distribution in time "
        "n^O~(log(k/eps)/eps^4), for eps < 1/log k.",
        Learner(f"maj({DISJOINT})", "low-degree"),
        scope=_RUN.format("3 halfspaces on 12 variables"),
        note="Its derivation cites Corollary 19 for Corollary 17. " + _EXPONENT.format("kos-27"),
    ),
    Entry(
        "kos-4",
        "Any function of k halfspaces of weight w is learnable under any distribution in time "
        "n^O(k^2 log w)/eps.",
        Learner(ANY_GATE, "ptf", bias="2/3"),
        scope=_BIASED.format("3 halfspaces on 10 variables"),
        note=f"{_INSIDE} {_EXPONENT.format('kos-31')}",
    ),
    Entry(
        "kos-5",
        "An intersection of k halfspaces of weight w is learnable under any distribution in time "
        "n^O(k log k log w)/eps.",
        Learner(INTERSECTION, "ptf", bias="2/3"),
        scope=_BIASED.format("2 halfspaces on 10 variables"),
        note=f"{_INSIDE} {_EXPONENT.format('kos-29')}",
    ),
    Entry(
        "kos-6",
        "An intersection of k halfspaces of weight w is learnable under any distribution in time "
        "n^O(sqrt(w) log k)/eps.",
        Learner(_SMALL_WEIGHTS, "ptf", bias="2/3"),
        scope=_BIASED.format("5 halfspaces with unit coefficients on 10 variables"),
        note=_EXPONENT.format("kos-32"),
    ),
    Entry(
        "kos-7",
        "A threshold of weight k over halfspaces of weight w is learnable under any distribution "
        "in time n^O(k log k log w)/eps.",
        Learner(_WEIGHTED, "ptf", bias="2/3"),
        scope=_BIASED.format("4 halfspaces on 10 variables"),
        note=_EXPONENT.format("kos-30"),
    ),
    Entry(
        "kos-8",
        "A threshold of weight w over ANDs is learnable under any distribution in time "
        "n^O(n^(1/3) log w)/eps.",
        Learner(_OF_ANDS, "ptf", bias="2/3"),
        scope=_BIASED.format("4 ANDs on 10 variables"),
        note=_EXPONENT.format("kos-35"),
    ),
    Entry(
        "kos-9",
        "An intersection of k halfspaces of weight w is exactly learnable from membership and "
        "equivalence queries in time poly(n, w^k).",
        QueryLearner(INTERSECTION, _QUERIES),
        scope=f"2 halfspaces on 10 variables, with at most {_QUERIES} queries",
    ),
    Entry(
        "kos-10",
        "Any function of k halfspaces of weight w is exactly learnable from membership and "
        "equivalence queries in time poly(n^(2^k), w^(k 2^k)).",
        QueryLearner(ANY_GATE, _QUERIES),
        scope=f"3 halfspaces on 10 variables, with at most {_QUERIES} queries",
        note="The bound of Theorem 9 holds here too: see kos-37.",
    ),
    Entry(
        "kos-11",
        "A class whose Fourier weight is concentrated below degree a is learnable under the "
        "uniform distribution in time n^O(a).",
        Learner("tribes(3, 4)", "low-degree"),
        scope=_RUN.format("tribes(3, 4), at the degree that its exact tail calls for"),
    ),
    Entry(
        "kos-12",
        "Halfspaces are learnable under any distribution in time poly(n)/eps.",
        Learner(LOPSIDED, "ptf", bias="2/3"),
        scope=_BIASED.format("a halfspace on 10 variables"),
    ),
    Entry(
        "kos-13",
        "Polynomial threshold functions of degree d are learnable under any distribution in time "
        "n^O(d)/eps.",
        Learner("tribes(3, 4)", "ptf", bias="2/3"),
        scope=_BIASED.format("tribes(3, 4)"),
    ),
    Entry(
        "kos-14",
        "Halfspaces and polynomial threshold functions are also exactly learnable from equivalence "
        "queries alone.",
        Learner(LOPSIDED, "ptf", eps="0"),
        Learner("maj(x1..x5) & maj(x6..x10)", "ptf", eps="0"),
        scope="a halfspace and an intersection of two, on 10 variables, each learned with error 0",
        note="Our learner is not Maass and Turán's, so their bound on queries is not tested.",
    ),
    Entry(
        "kos-36",
        "An intersection of k halfspaces of weight w has an automaton of size poly(n, w^k).",
        ProductAutomaton(f"{INTERSECTION} & {THIRD}", _STATES),
        ProductAutomaton("maj(x1..x[[31|101]]) & (sum(x11..x[[40|120]]) >= 3)", _STATES),
        scope=f"two intersections, on 10 and [[40|120]] variables, with at most {_STATES} states",
        note="The proof's {-w, w} stands for the whole range of sums. We keep the sums that are "
        "reached, and add a state for strings that are too long.",
    ),
    Entry(
        "kos-37",
        "Any function of k halfspaces of weight w has an automaton of size "
        "poly(n^(2^k), w^(k 2^k)).",
        ProductAutomaton(ANY_GATE, _STATES),
        ProductAutomaton("xor(maj(x1..x21), maj(x11..x31), sum(x1..x31) >= 5)", _STATES),
        scope=f"two functions of 3 halfspaces, on 10 and 31 variables, at most {_STATES} states",
        note="This is far below the printed bound: the automaton of Lemma 36 already knows every "
        "halfspace's value, and only its accepting states need change.",
    ),
    Entry(
        "kos-38",
        "An automaton of t states is exactly learnable from membership and equivalence queries, in "
        "time polynomial in t and the longest counterexample.",
        QueryLearner("maj(x1..x5) & maj(x6..x10)", "t^2 + n*t"),
        QueryLearner("xor(x1..x12)", "t^2 + n*t"),
        scope="two automata for strings of one length n, with at most t^2 + n t queries",
    ),
]
