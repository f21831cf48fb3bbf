"""Degree bounds on the grid of block sums."""

from hsproof.kernel.steps import Rulebook

RULES: Rulebook = {}
