"""Automata that compute a function."""

from hsproof.kernel.steps import Rulebook

RULES: Rulebook = {}
