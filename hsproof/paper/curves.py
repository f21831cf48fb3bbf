"""The data of the page's plots."""

from fractions import Fraction
from math import pi, sqrt

from hsproof.paper.instances import majority

Curves = dict[str, list[tuple[float, float]]]


def noise_sensitivities() -> Curves:
    from hsproof.fourier import spectrum

    rates = [2 ** (-j / 2) for j in range(2, 20)]
    curves = {"8.8 √ε": [(eps, 8.8 * sqrt(eps)) for eps in rates]}
    for n in (1001, 11, 1):
        levels = list(enumerate(map(float, spectrum(majority(n)).levels)))
        curves[f"majority of {n}"] = [
            (eps, sum(weight * (1 - (1 - 2 * eps) ** d) for d, weight in levels) / 2)
            for eps in rates
        ]
    return curves


def majority_tails() -> Curves:
    from hsproof.fourier import spectrum

    levels = spectrum(majority(2501)).levels
    degrees = sorted({round(2 ** (j / 2)) | 1 for j in range(23)})
    return {
        "Theorem 20: 21/√d": [(d, 21 / sqrt(d)) for d in degrees],
        "majority of 2501": [(d, float(sum(levels[d + 1 :], Fraction()))) for d in degrees],
        "Theorem 23, for large n": [(d, (2 / pi) ** 1.5 / sqrt(d + 2)) for d in degrees],
    }


def construction_degrees() -> Curves:
    from hsproof.constructions import ptf

    pairs = {n: f"maj(x1..x{n}) & maj(x{n + 1}..x{2 * n})" for n in (3, 11, 31, 101, 301, 1001)}
    results = {n: ptf(pair, expand=False) for n, pair in pairs.items()}
    curves: Curves = {"n": [(n, 2 * n) for n in pairs]}
    for name in ("Theorem 29", "Theorem 32"):
        curves[name] = [(n, each.paper_degrees[name]) for n, each in results.items()]
    return curves | {"best construction": [(n, each.degree) for n, each in results.items()]}
