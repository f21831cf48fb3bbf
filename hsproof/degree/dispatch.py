"""Which solvers a function meets, and in what order."""

from hsproof.degree.bounds import RunningBounds
from hsproof.degree.cube import MAX_CUBE_VARIABLES, solve_on_cube
from hsproof.degree.restrictions import raise_lower_bound
from hsproof.kernel.simplification import simplified


def narrow(bounds: RunningBounds) -> None:
    """Settle the degree, or bring the bounds as close as the limits allow."""
    variables = len(simplified(bounds.function).support)
    if variables <= MAX_CUBE_VARIABLES:
        solve_on_cube(bounds)
    else:
        raise_lower_bound(bounds)
