"""Classes of functions, listed completely."""

from hsproof.kernel.steps import Rulebook

RULES: Rulebook = {}
