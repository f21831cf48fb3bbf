"""The least weight of a halfspace, by branch and bound in exact arithmetic."""

from hsproof.weight.result import MinimalWeight, minimal_weight

__all__ = ["MinimalWeight", "minimal_weight"]
