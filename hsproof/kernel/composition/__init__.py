"""Degree bounds from sign approximants, which are checked without expanding them."""

from hsproof.kernel.steps import Rulebook

RULES: Rulebook = {}
