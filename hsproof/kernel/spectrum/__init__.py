"""Fourier weights, influences and noise sensitivity."""

from hsproof.kernel.spectrum.analysis import (
    Analysis,
    influences,
    level_weights,
    noise_polynomial,
    probability,
    stability_polynomial,
)
from hsproof.kernel.spectrum.claims import Recompute, SpectrumFacts
from hsproof.kernel.steps import Rulebook

__all__ = [
    "RULES",
    "Analysis",
    "influences",
    "level_weights",
    "noise_polynomial",
    "probability",
    "stability_polynomial",
]

RULES: Rulebook = {SpectrumFacts: (Recompute,)}
