from fractions import Fraction

import brute
import numpy as np
import pytest

import hsproof
from hsproof.kernel.errors import InputError, LimitError
from hsproof.readers import read_function, read_number


def bit(x):
    return (1 + x) // 2


@pytest.mark.parametrize(
    ("text", "n", "meaning"),
    [
        ("3*x1 + 2x2 - x3 >= 1", 3, lambda a, b, c: 3 * a + 2 * b - c >= 1),
        ("0.1*b1 + 0.7*b2 < 0.8", 2, lambda a, b: a < 0 or b < 0),
        ("x1 + 1 > 2 - x2 - x3", 3, lambda a, b, c: a + b + c > 1),
        ("x1 + 2x2 <= x3", 3, lambda a, b, c: a + 2 * b <= c),
        ("b1 + 2b2 = b3 + 1", 3, lambda a, b, c: bit(a) + 2 * bit(b) == bit(c) + 1),
        ("x1 + x2 != 0", 2, lambda a, b: a == b),
        ("x1 + x2 = 1/2", 2, lambda a, b: False),
        ("SGN(X1 + X2)", 2, lambda a, b: a + b >= 0),
        ("sum(b1..b3) >= 2", 3, lambda *x: sum(x) > 0),
        ("vote(3; 2, 1, 1)", 3, lambda a, b, c: a > 0 and b + c >= 0),
        ("vote(1; 1, 0, 0)", 3, lambda a, b, c: a > 0),
        ("x1 | x2 & ~x3", 3, lambda a, b, c: a > 0 or (b > 0 and c < 0)),
        ("x1 >= x2 & x2 >= x3", 3, lambda a, b, c: a >= b >= c),
        ("xor(x1..x3, true)", 3, lambda *x: x.count(1) % 2 == 0),
        ("maj(x1, x2)", 2, lambda a, b: a + b >= 0),
        ("and(-x1, b2, ~b3)", 3, lambda *x: x == (-1, 1, -1)),
        ("2*or(x1, x2) - x3 >= 2", 3, lambda a, b, c: max(a, b) > 0 and c < 0),
        ("1/3x1 + 1/3 >= 2/3", 1, lambda a: a > 0),
        ("~b1 + b2 >= 1/2", 2, lambda a, b: a < 0 or b > 0),
        ("2^3^2x1 >= 512", 1, lambda a: a > 0),
        ("-2^2 + 5b1 >= 2^-1", 1, lambda a: a > 0),
        ("1e-6x1 + 0x2 > 0", 2, lambda a, b: a > 0),
        ("2(x1 - x2)/4 ≥ 1 − 1", 2, lambda a, b: a >= b),
        ("2^62x1 + 2^62x2 + 2^62x3 >= 0", 3, lambda *x: sum(x) > 0),
        (f"1{'0' * 5000}*x1 + x2 > 1{'0' * 5000}", 2, lambda a, b: a + b == 2),
        ("table(0100)", 2, lambda a, b: a > b),
        ("table(0x02)", 3, lambda *x: x == (1, -1, -1)),
        ("table(0100; x3, x1 & x2)", 3, lambda a, b, c: c > 0 and a + b < 2),
        ("tribes(2, 3)", 6, lambda *x: any(x[i] + x[i + 1] == 2 for i in (0, 2, 4))),
        ("minsky_papert(2, 3)", 6, lambda *x: 1 in x[:3] and 1 in x[3:]),
        ("odd_max_bit(4)", 4, lambda a, b, c, d: d < 0 and (c > 0 or a > b)),
        ("true", 0, lambda: True),
        ("x2 # a comment (\n & not(false)", 2, lambda a, b: b > 0),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_meaning(text, n, meaning):
    function = read_function(text)
    assert function.n == n
    assert brute.table(function) == [1 if meaning(*x) else -1 for x in brute.points(n)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x1 &\n  (x2 | $)", "line 2, column 9: syntax error"),
        ("maj(x1, x2", "bracket is not closed"),
        ("x1 * x2 >= 0", "product"),
        ("x1 x2 >= 0", "product"),
        ("x1 ^ x2", "xor"),
        ("0 <= x1 + x2 <= 1", "chained"),
        ("1 000 x1 >= 0", "syntax error"),
        ("x1 + x2", "compare it"),
        ("x1 / 0 >= 1", "division by zero"),
        ("2^(1/2) x1 >= 0", "whole number"),
        ("mja(x1, x2)", "did you mean maj"),
        ("and(x0)", "numbered from 1"),
        ("and(x3..x1)", "upward"),
        ("and()", "wrong arguments"),
        ("vote(1, 2)", "wrong arguments"),
        ("vote(1; x1)", "a number is needed"),
        ("tribes(0, 2)", "whole numbers"),
        ("table(011)", "power of two"),
        ("table(0110; x1)", "takes 2 inputs"),
        ("table(0x-8)", "digits"),
        ("x1 & table(01-1)", "outermost"),
        ("missing.cnf", "missing.cnf: no such file"),
        ("my rule (2).txt", "no such file"),
        ("  ", "no expression"),
    ],
)
def test_bad_text_is_named(text, message):
    with pytest.raises(InputError, match=message):
        read_function(text)


@pytest.mark.parametrize(
    "text",
    [
        "2^(2^(2^99))*x1 >= 0",
        "1e999999999*x1 >= 0",
        "maj(x1..x999999999999)",
        "(" * 100_000 + "x1" + ")" * 100_000,
        "~" * 5000 + "x1",
        "tribes(10^6, 10^6)",
        "odd_max_bit(10^6)",
        "10^99999*sum(x1..x20000) >= 0",
    ],
    ids=lambda text: text[:30],
)
def test_text_past_a_limit_is_refused(text):
    with pytest.raises(LimitError):
        read_function(text)


def test_n_can_be_raised_and_not_lowered():
    assert brute.table(read_function("xor(~x1, x2)", 3)) == [1, -1, -1, 1] * 2
    with pytest.raises(InputError, match="only raises"):
        read_function("x3", 2)


@pytest.mark.parametrize(
    ("given", "value"),
    [(0.1, "1/10"), ("1e-30", f"1/{10**30}"), (Fraction(2, 3), "2/3"), (np.int64(2**62), 2**62)],
)
def test_numbers_are_exact(given, value):
    assert str(read_number(given, "it")) == str(value)


def test_arrays():
    for values in ([0, 1, 0, 0], [-1, 1, -1, -1], [False, True, False, False], [0.0, 1.0, 0, 0]):
        assert hsproof.function(np.array(values)).table == "0100"
    for values in ([0, 1, 1], [0, 1, -1, 1], [0, 2], [[0, 1], [1, 0]], [np.nan, 1], [], ["0", "1"]):
        with pytest.raises(InputError, match="truth table"):
            hsproof.function(np.array(values))


def test_a_leading_minus_is_not_an_option(cli):
    assert cli("show", "-or(x1, x2) + x3 > 0", "--json").json["table"] == "00001000"
    assert cli("show", "--json", "-x1").json["table"] == "10"
