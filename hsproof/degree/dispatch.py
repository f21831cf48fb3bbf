"""Which solvers a function meets, and in what order."""

from flint import fmpz

from hsproof.degree.bounds import RunningBounds
from hsproof.degree.cube import MAX_CUBE_VARIABLES, solve_on_cube
from hsproof.degree.restrictions import raise_lower_bound
from hsproof.kernel.degree import Explicit
from hsproof.kernel.integers import Integers

# Up to here the cube is quick whatever the function, and its polynomial is the easiest to read.
_SMALL = 10
_SMALL_FOR_ERRORS = 4
_QUICK_CUBE = 22
_FEW_BLOCKS = 8


def narrow(bounds: RunningBounds) -> None:
    """Settle the degree, or bring the bounds as close as the limits allow."""
    variables = bounds.upper
    if bounds.error is not None and bounds.error >= 1:
        return bounds.at_most(0, Explicit(Integers([]), Integers([]), fmpz(1)))
    if variables > (_SMALL if bounds.error is None else _SMALL_FOR_ERRORS):
        _on_grid(bounds, variables)
    if variables <= MAX_CUBE_VARIABLES and not (bounds.settled and variables):
        solve_on_cube(bounds)
    elif not bounds.settled:
        raise_lower_bound(bounds)


def _on_grid(bounds: RunningBounds, variables: int) -> None:
    from hsproof.degree import grid

    symmetry = grid.grid_for(bounds.function, bounds.deadline)
    if symmetry is None:
        return
    if len(symmetry.blocks) > _FEW_BLOCKS and variables > _QUICK_CUBE:
        # A grid of many axes may take all the time, and small faces take next to none.
        raise_lower_bound(bounds, 12)
    if not bounds.settled:
        grid.solve(symmetry, bounds)
