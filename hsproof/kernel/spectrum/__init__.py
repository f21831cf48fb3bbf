"""Fourier weights, influences and noise sensitivity."""

from hsproof.kernel.spectrum.analysis import Analysis
from hsproof.kernel.spectrum.claims import Recompute, SpectrumFacts
from hsproof.kernel.steps import Rulebook

__all__ = ["RULES", "Analysis"]

RULES: Rulebook = {SpectrumFacts: (Recompute,)}
