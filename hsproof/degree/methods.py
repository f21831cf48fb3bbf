"""The choice of method for one question, by its size."""

from hsproof.degree.bounds import Deadline
from hsproof.degree.complement import on_high_monomials
from hsproof.degree.descent import descend
from hsproof.degree.generation import generate_rows
from hsproof.degree.question import Answer, Question
from hsproof.degree.repair import MAX_THINNED
from hsproof.degree.whole_cube import on_whole_cube

# Each keeps the search under about 4 GB, and a certificate under the size that can be checked.
MAX_DESCENT_VARIABLES = 24
MAX_WHOLE_VARIABLES = 23
MAX_WHOLE_WIDTH = 12_000
MAX_GENERATED_WIDTH = 3_400
_MAX_STEPS = 30_000
_NARROW = 64


def decide(
    question: Question, deadline: Deadline, max_width: int = MAX_WHOLE_WIDTH, patient: bool = True
) -> Answer | None:
    """The exact answer, or None if only a method that is too large for memory would find it."""
    size, width = len(question.table), question.width
    if width <= _NARROW and (size <= 6 * width or size > 2**14 or question.error is not None):
        return generate_rows(question, deadline)
    spare = size - width
    is_high = _NARROW < width < size and spare < min(width / 2, max_width)
    if (
        is_high
        and question.error is None
        and question.n <= MAX_WHOLE_VARIABLES
        and question.table.all()
    ):
        answer = try_descent(question, deadline, _fair_steps(size, spare))
        if (answer := answer or on_high_monomials(question, deadline)) is not None:
            return answer
    can_generate = width <= min(MAX_GENERATED_WIDTH, max_width)
    can_factor = width <= max_width and question.n <= MAX_WHOLE_VARIABLES
    steps = _fair_steps(size, width) if can_generate or can_factor else _MAX_STEPS
    answer = try_descent(question, deadline, steps if patient else min(steps, 300))
    start = None
    is_tall = size > max(2**14, 3 * width**2)
    if answer is None and can_factor and not (is_tall and can_generate):
        answer, start = on_whole_cube(question, deadline)
    if answer is None and can_generate:
        return generate_rows(question, deadline, start)
    return answer


def try_descent(question: Question, deadline: Deadline, steps: int) -> Answer | None:
    """First-order search, unless the monomials are so few that a short witness is cheap."""
    size, width = len(question.table), question.width
    is_wide = width > MAX_THINNED or (width > _NARROW and 16 * width > size)
    if not is_wide or question.n > MAX_DESCENT_VARIABLES:
        return None
    return descend(question, steps, deadline)


def _fair_steps(size: int, width: int) -> int:
    """So many first-order steps cost as much as a few steps of the interior-point search."""
    factorisation = width**3 / 150 + 4 * width**2 + 100 * size + 200_000
    return min(int(5 * factorisation / (30_000 + 8 * size)), _MAX_STEPS)
