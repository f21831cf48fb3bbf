"""Whether two circuits are the same function."""

import numpy as np

from hsproof.kernel.evaluation import truth_table
from hsproof.kernel.function import Function
from hsproof.kernel.simplification import on_variables, same_normal_form, simplified

MAX_COMPARED_VARIABLES = 28


def same_function(first: Function, second: Function) -> bool | None:
    """True or False if the normal forms or the truth tables tell, and None if neither can."""
    if first.n != second.n:
        return False
    if same_normal_form(first, second):
        return True
    variables = sorted({*simplified(first).support, *simplified(second).support})
    if len(variables) > MAX_COMPARED_VARIABLES:
        return None
    tables = [truth_table(on_variables(each, variables)) for each in (first, second)]
    return np.array_equal(tables[0], tables[1])
