"""Threshold degree and approximate degree, proved from both sides."""

from typing import TYPE_CHECKING

from hsproof.kernel.errors import InputError
from hsproof.readers import FunctionLike, NumberLike, read_function, read_number

if TYPE_CHECKING:
    from hsproof.degree.result import DegreeResult

__all__ = ["approximate_degree", "threshold_degree"]


def threshold_degree(
    function: FunctionLike,
    timeout: float | None = None,
    *,
    n: int | None = None,
    column: int | None = None,
) -> "DegreeResult":
    """The least degree of a polynomial p with p(x) f(x) > 0 wherever f is defined.

    The certificate holds such a polynomial, and a witness that none of lower degree exists. After
    `timeout` seconds, on Ctrl-C, or past the limits on size, `degree` is None, and the certificate
    proves `lower` and `upper`.

    >>> result = threshold_degree("x1 & x2 | x3 & x4")
    >>> result.degree, result.polynomial.degree
    (2, 2)
    """
    return _degree(function, None, timeout, n, column)


def approximate_degree(
    function: FunctionLike,
    error: NumberLike | None = None,
    timeout: float | None = None,
    *,
    approx: NumberLike | None = None,
    n: int | None = None,
    column: int | None = None,
) -> "DegreeResult":
    """The least degree of a polynomial within `error` of f's values, which are +1 and -1.

    At free points it must stay within 1 + error of 0. `approx` is another name for `error`. The
    default, 2/3, is the textbook's 1/3 on 0/1 values. The rest is as for `threshold_degree`.

    >>> approximate_degree("or(x1..x9)", "2/3").degree
    2
    """
    if error is not None and approx is not None:
        raise InputError("give the error once: `approx` is another name for `error`")
    given = next((each for each in (error, approx) if each is not None), "2/3")
    return _degree(function, given, timeout, n, column)


def _degree(
    source: FunctionLike,
    error: NumberLike | None,
    timeout: float | None,
    n: int | None,
    column: int | None,
) -> "DegreeResult":
    from hsproof.degree.bounds import Deadline, RunningBounds
    from hsproof.degree.dispatch import narrow
    from hsproof.degree.result import DegreeResult
    from hsproof.degree.supervision import run_apart, run_here

    deadline = Deadline.from_option(timeout)
    exact = None if error is None else read_number(error, "the error")
    if exact is not None and exact < 0:
        raise InputError("the error must not be negative")
    bounds = RunningBounds(read_function(source, n, column), exact, deadline)
    # Every step on a few variables is short, so such a search needs no process of its own.
    run = run_here if timeout is None or bounds.upper <= 7 else run_apart
    reason = run(narrow, bounds)
    try:
        return DegreeResult(bounds, reason)
    except KeyboardInterrupt:
        # Only the check stands between the search and its result, so it takes a second Ctrl-C.
        return DegreeResult(bounds, reason)
