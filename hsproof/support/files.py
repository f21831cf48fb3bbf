"""Reading within the size limit, and writing that never leaves half a file."""

import gzip
import io
import json
import os
import secrets
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from hsproof.kernel.errors import InputError, LimitError, Rejected
from hsproof.kernel.limits import MAX_FILE_BYTES

PathLike = str | os.PathLike[str]


def read_bytes(path: PathLike) -> bytes:
    """A file's content, decompressed if its name ends in .gz."""
    data = bytearray()
    try:
        with gzip.open(path) if _is_compressed(path) else open(path, "rb") as file:
            while len(data) <= MAX_FILE_BYTES and (piece := file.read(2**22)):
                data += piece
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise Rejected(f"damaged gzip file: {error}") from None
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except OSError as error:
        raise InputError(f"{path}: cannot read: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise LimitError(f"{path}: the content is past the limit of {MAX_FILE_BYTES:,} bytes")
    return bytes(data)


def read_text(path: PathLike) -> str:
    """A file's text, whatever its line ends and byte-order mark."""
    try:
        data = read_bytes(path)
    except Rejected as error:
        raise InputError(f"{path}: {error}") from None
    return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), "replace").read()


def write_bytes(path: PathLike, data: bytes) -> None:
    """Write a whole file or none of it, compressed if its name ends in .gz."""
    with replacing(path) as file:
        file.write(gzip.compress(data, 6, mtime=0) if _is_compressed(path) else data)


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete and on the disk."""
    try:
        if Path(path).is_char_device() or Path(path).is_fifo():
            # Renaming onto /dev/null or a pipe would replace the device itself.
            with open(path, "wb") as device:
                yield device
            return
        target = Path(path).resolve()
        draft = target.with_name(f".hsproof-{secrets.token_hex(8)}.tmp")
        try:
            with open(draft, "xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot write: {error.strerror}") from None


def _is_compressed(path: PathLike) -> bool:
    return Path(path).suffix.lower() == ".gz"
