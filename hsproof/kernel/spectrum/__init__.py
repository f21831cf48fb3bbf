"""Fourier weights and noise sensitivity."""

from hsproof.kernel.steps import Rulebook

RULES: Rulebook = {}
