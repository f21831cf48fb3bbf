"""Degree bounds on the grid of block sums."""

from hsproof.kernel.degree.goals import DegreeAtLeast, DegreeAtMost
from hsproof.kernel.steps import Rulebook
from hsproof.kernel.symmetry.rules import GridDual, GridPolynomial, SignChanges

RULES: Rulebook = {
    DegreeAtMost: (GridPolynomial, SignChanges),
    DegreeAtLeast: (GridDual, SignChanges),
}
