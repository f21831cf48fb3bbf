"""Degree on the grid of block counts.

    if (symmetry := grid_for(function, bounds.deadline)) is not None:
        solve(symmetry, bounds)

`solve` may return with the bounds still apart, and raises `OutOfTime` at the deadline.
"""

from hsproof.degree.grid.discovery import Symmetry, find_symmetry
from hsproof.degree.grid.search import grid_for, solve

__all__ = ["Symmetry", "find_symmetry", "grid_for", "solve"]
