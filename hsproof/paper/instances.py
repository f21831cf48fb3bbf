"""Functions and ranges that several entries share."""

HALFSPACES = "halfspaces:[[7|8]]"
FEWER_HALFSPACES = "halfspaces:[[5|7]]"
ALL_HALFSPACES = "every halfspace on [[7|8]] variables"
NOISE = "eps in [0, 1/2]"

LOPSIDED = "13*x1 - 9*x2 + 8*x3 + 7*x4 - 5*x5 + 4*x6 + 3*x7 + 2*x8 - 2*x9 + x10 >= 4"
# Three halfspaces on shared variables, and three on disjoint ones.
FIRST = "(3*x1 + 2*x2 - x3 + x4 + 2*x5 - 3*x6 + x7 + x8 >= -2)"
SECOND = "(x1 - 3*x2 + 2*x3 + 2*x4 + x6 + x7 - 2*x9 + 3*x10 >= -1)"
THIRD = "(2*x2 + x3 - 3*x4 + x5 + 2*x7 - x8 + x9 + x10 >= -3)"
DISJOINT = (
    "17*x1 - 11*x2 + 8*x3 + 5*x4 >= -9, 4*x5 + 19*x6 - 13*x7 + 9*x8 >= -12, "
    "7*x9 + 6*x10 + 15*x11 - 10*x12 >= -5"
)
ANY_GATE = f"table(01101011; {FIRST}, {SECOND}, {THIRD})"
INTERSECTION = f"{FIRST} & {SECOND}"


def majority(n: int | str) -> str:
    return f"maj(x1..x{n})"


def blocks(gate: str, count: int, size: int) -> list[str]:
    """The gate on each of some consecutive blocks of variables."""
    return [f"{gate}(x{i * size + 1}..x{(i + 1) * size})" for i in range(count)]
