"""Text and files as kernel objects."""

from hsproof.readers.source import FunctionLike, NumberLike, read_function, read_number, read_total

__all__ = ["FunctionLike", "NumberLike", "read_function", "read_number", "read_total"]
