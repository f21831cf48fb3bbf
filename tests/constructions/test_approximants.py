import random
from fractions import Fraction

import mpmath
import pytest
import sympy

from hsproof import InputError, LimitError, check, sign_approximant
from hsproof.approximation.evaluation import at_ratio, cleared_chebyshev
from hsproof.approximation.factored import brs

FAMILIES = ["zolotarev", "newman", "brs", "chebyshev"]


def horner(coefficients, x):
    return sum(c * x**i for i, c in enumerate(coefficients))


def least_error(reach, degree):
    """Zolotarev's error, from mpmath's own elliptic functions."""
    with mpmath.workdps(120):
        m = 1 / mpmath.mpf(reach) ** 2
        return mpmath.kfrom(
            q=mpmath.exp(-2 * mpmath.pi * degree * mpmath.ellipk(m) / mpmath.ellipk(1 - m))
        )


def test_published_values():
    best = sign_approximant(4, "1/9")
    assert (best.numerator, best.denominator, best.error) == ([0, 40], [36, 0, 9], Fraction(1, 9))
    assert sign_approximant(4, "0.1111111111111111").degree == 3
    assert sign_approximant(1024, "1/10").degree == 7
    assert sign_approximant(1, "1/2").error == 0


@pytest.mark.parametrize("family", FAMILIES)
def test_the_proved_error_holds_at_random_points(family):
    rng = random.Random(family)
    for _ in range(25):
        reach = Fraction(rng.randint(101, 900 if family == "chebyshev" else 10**6), 100)
        error = rng.choice([Fraction(rng.randint(1, 99), 100), Fraction(1, 10**4)])
        found = sign_approximant(reach, error, family)
        assert found.error <= error
        assert found.degree == max(len(found.numerator), len(found.denominator)) - 1
        for x in [Fraction(1), reach, *(1 + (reach - 1) / rng.randint(1, 999) for _ in range(3))]:
            value = horner(found.numerator, x) / horner(found.denominator, x)
            assert abs(value - 1) <= found.error
            assert found(x) == value == -found(-x)


def test_zolotarev_has_the_least_degree():
    rng = random.Random(3)
    for _ in range(40):
        reach, digits = rng.randint(2, 10 ** rng.randint(1, 12)), rng.randint(1, 8)
        degree = sign_approximant(reach, Fraction(1, 10**digits)).degree
        assert least_error(reach, degree) <= 10.0**-digits < least_error(reach, degree - 1)


@pytest.mark.parametrize(
    ("family", "degree"), [("zolotarev", 654), ("newman", 1261), ("brs", 6579)]
)
def test_the_widest_range_stays_factored(family, degree):
    found = sign_approximant("2^64", "1e-30", family)
    assert found.degree == degree and len(found.theorem.certificate) < 100_000
    assert all(abs(found(x) - 1) <= found.error <= Fraction(1, 10**30) for x in (1, 3, 2**64 - 1))


def test_theorem_28_errs_to_one_side():
    for t, ell in [(1, 4), (3, 2), (5, 32)]:
        values = [Fraction(*at_ratio(brs(t, ell).shape, x, 1)) for x in range(1, 2**t + 1)]
        assert all(1 <= value < 1 + Fraction(1, ell) for value in values)


def test_chebyshev_doubling_and_sympy():
    for degree in range(1, 20):
        assert (
            cleared_chebyshev(degree, 7, 5)
            == sympy.chebyshevt(degree, sympy.Rational(7, 5)) * 5**degree
        )
    for family in FAMILIES:
        found = sign_approximant(5, "1/100", family)
        assert found.to_sympy().subs("x", 3) == found(3)


@pytest.mark.parametrize(
    ("arguments", "kind", "reason"),
    [
        (("1/2", "1/2"), InputError, "at least 1"),
        ((4, 0), InputError, "strictly between"),
        ((4, 1), InputError, "strictly between"),
        ((4, "1/2", "pade"), InputError, "unknown family"),
        ((10**6, "1/10", "chebyshev"), LimitError, "limit of degree"),
        (("10^5000", "1/10"), LimitError, "past the limit"),
        (("10^5000", "1/10", "newman"), LimitError, "past the limit"),
        (("10^5000", "1/10", "brs"), LimitError, "past the limit"),
        ((4, "1e-5000"), LimitError, "past the limit"),
    ],
)
def test_bad_input(arguments, kind, reason):
    with pytest.raises(kind, match=reason):
        sign_approximant(*arguments)


def test_command(cli, tmp_path):
    path, plot = tmp_path / "s.json", tmp_path / "s.png"
    shown = cli("sign", "--range", 4, "--error", "1/9", "--json", "-o", path, "--plot", plot).json
    assert (shown["degree"], shown["error"], shown["numerator"]) == (2, "1/9", ["0", "40"])
    assert "every real x in [1, 4]" in check(path).results[0].statement
    assert plot.read_bytes().startswith(b"\x89PNG")
    assert (
        cli("sign", "--range", "2^64", "--error", "1e-30", "--family", "brs", "--json").json[
            "numerator"
        ]
        is None
    )
