"""Truth tables from numpy arrays and .npy files."""

from pathlib import Path
from tokenize import TokenError

import numpy as np

from hsproof.kernel.errors import InputError
from hsproof.kernel.function import Function, Table


def read_array(source: object) -> Function:
    """A table of 2^n Booleans, 0/1 values or +1/-1 values, by index."""
    values = np.asarray(source)
    if values.dtype.kind not in "biuf":
        raise InputError("a function is an expression, a path, or a truth table of numbers")
    if values.ndim != 1 or values.size.bit_count() != 1:
        raise InputError(f"a truth table is one row of 2^n entries, not of shape {values.shape}")
    if values.dtype != bool:
        false = -1 if values.min() < 0 else 0
        wrong = (values != 1) & (values != false)
        if wrong.any():
            place = wrong.argmax()
            raise InputError(
                f"entry {place} is {values[place]}; a truth table holds only 0 and 1, "
                "or only -1 and 1"
            )
        values = values == 1
    n = values.size.bit_length() - 1
    return Function(n, (Table.of(range(1, n + 1), values),))


def read_npy(path: Path) -> Function:
    try:
        # Mapped, so that a header which claims a huge array allocates nothing.
        values = np.lib.format.open_memmap(path, mode="r")
    except FileNotFoundError:
        raise InputError("no such file") from None
    except (OSError, ValueError, OverflowError, SyntaxError, TypeError, TokenError) as error:
        raise InputError(f"not a readable .npy file: {error}") from None
    return read_array(values)
