"""Which solvers a function meets, and in what order: whatever is quick comes first."""

from contextlib import suppress

from flint import fmpz

from hsproof.degree.bounds import RunningBounds
from hsproof.degree.cube import MAX_CUBE_VARIABLES, solve_on_cube
from hsproof.degree.restrictions import raise_lower_bound
from hsproof.kernel.degree import Explicit
from hsproof.kernel.errors import LimitError
from hsproof.kernel.integers import Integers

# Up to here the cube is quick whatever the function, and its polynomial is the easiest to read.
_SMALL = 10
_SMALL_FOR_ERRORS = 4
# Up to here, constructions and faces rarely tell anything that the table does not tell as soon.
_QUICK_CUBE = 20
_QUICK_GRID = 50_000
_FEW_BLOCKS = 8
_SMALL_FACE = 12


def narrow(bounds: RunningBounds) -> None:
    """Settle the degree, or bring the bounds as close as the limits allow."""
    variables = bounds.upper
    if bounds.error is not None and bounds.error >= 1:
        return bounds.at_most(0, Explicit(Integers([]), Integers([]), fmpz(1)))
    if variables <= (_SMALL if bounds.error is None else _SMALL_FOR_ERRORS):
        return solve_on_cube(bounds)

    from hsproof.degree import grid

    symmetry = grid.grid_for(bounds.function, bounds.deadline)
    blocks = len(symmetry.blocks) if symmetry else variables
    has_quick_grid = symmetry is not None and (blocks == 1 or symmetry.points <= _QUICK_GRID)
    is_large = variables > _QUICK_CUBE and not has_quick_grid
    if is_large:
        _construct(bounds)
    if is_large and blocks > _FEW_BLOCKS and (symmetry or variables <= MAX_CUBE_VARIABLES):
        raise_lower_bound(bounds, _SMALL_FACE)
    if symmetry is not None and not bounds.settled:
        with suppress(LimitError):
            grid.solve(symmetry, bounds)
    if variables <= MAX_CUBE_VARIABLES and not bounds.settled:
        solve_on_cube(bounds)
    elif not bounds.settled:
        raise_lower_bound(bounds)
    if not is_large and not bounds.settled:
        _construct(bounds)


def _construct(bounds: RunningBounds) -> None:
    """Take the upper bound that `ptf` gives."""
    if bounds.error is None and not bounds.function.is_partial:
        from hsproof.constructions import best_upper_bound

        with suppress(LimitError):
            degree, proof = best_upper_bound(bounds.function)
            if degree < bounds.upper:
                bounds.at_most(degree, proof)
