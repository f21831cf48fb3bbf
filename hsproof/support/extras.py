"""Optional dependencies."""

from collections.abc import Iterator
from contextlib import contextmanager

from hsproof.kernel.errors import InputError


class MissingExtra(InputError, ImportError):
    """A feature needs a package that is not installed."""


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Turn a failed import inside the block into the command that installs the extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtra(
            f'this needs {error.name}; in a clone of hsproof, run: pip install ".[{extra}]"'
        ) from None
