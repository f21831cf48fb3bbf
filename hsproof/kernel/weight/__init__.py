"""The least weight of a halfspace."""

from hsproof.kernel.steps import Rulebook
from hsproof.kernel.weight.rules import (
    Branch,
    Combination,
    NotHalfspace,
    Representation,
    Weight,
    WeightAtLeast,
)

RULES: Rulebook = {
    Weight: (Representation,),
    WeightAtLeast: (Branch, Combination),
    NotHalfspace: (Combination,),
}
