"""Inequalities and identities over the reals."""

from hsproof.kernel.steps import Rulebook

RULES: Rulebook = {}
