"""Threshold degree and approximate degree, from witnesses on the cube."""

from hsproof.kernel.degree.goals import Degree, DegreeAtLeast, DegreeAtMost, DegreeBounds
from hsproof.kernel.degree.reductions import Bounds, Interpolation, Restriction, Support
from hsproof.kernel.degree.witnesses import Dual, Explicit
from hsproof.kernel.steps import Rulebook

__all__ = [
    "RULES",
    "Bounds",
    "Degree",
    "DegreeAtLeast",
    "DegreeAtMost",
    "DegreeBounds",
    "Dual",
    "Explicit",
    "Interpolation",
    "Restriction",
    "Support",
]

RULES: Rulebook = {
    Degree: (Bounds,),
    DegreeBounds: (Bounds,),
    DegreeAtMost: (Explicit, Interpolation, Support),
    DegreeAtLeast: (Dual, Restriction),
}
