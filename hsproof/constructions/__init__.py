"""Sign-representing polynomials, built from a function's structure."""

from hsproof.constructions.methods import best_upper_bound
from hsproof.constructions.representation import Representation, ptf

__all__ = ["Representation", "best_upper_bound", "ptf"]
