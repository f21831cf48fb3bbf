"""Running a search so that a timeout, Ctrl-C or a lack of memory leaves its bounds standing."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import numpy as np

from hsproof.degree.bounds import OutOfTime, RunningBounds
from hsproof.kernel.errors import LimitError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Search = Callable[[RunningBounds], None]
OUT_OF_TIME = "the time ran out"
INTERRUPTED = "the search was interrupted"
OUT_OF_MEMORY = "the search ran out of memory"
KILLED = "the search was killed, perhaps for lack of memory"
PAST_LIMITS = "the next step is past the limits on size"


def run_here(search: Search, bounds: RunningBounds) -> str:
    """Search in this process, and say why it stopped, for the case that the bounds differ."""
    try:
        # Floats only suggest, so their overflows are no news to the user.
        with np.errstate(all="ignore"):
            search(bounds)
    except OutOfTime:
        return OUT_OF_TIME
    except KeyboardInterrupt:
        return INTERRUPTED
    except MemoryError:
        return OUT_OF_MEMORY
    except LimitError as error:
        return str(error)
    return PAST_LIMITS


def run_apart(search: Search, bounds: RunningBounds) -> str:
    """As `run_here`, in a child process, which can be stopped in the middle of a library call."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_work, args=(search, bounds, receiver, sender), daemon=True)
    child.start()
    sender.close()
    # A thread reads the reports, so that Ctrl-C neither cuts one in half nor leaves one unread.
    with receiver, ThreadPoolExecutor(1) as pool:
        try:
            left = min(bounds.deadline.remaining, threading.TIMEOUT_MAX / 2)
            return pool.submit(_listen, receiver, bounds).result(left)
        except TimeoutError:
            return OUT_OF_TIME
        except KeyboardInterrupt:
            return INTERRUPTED
        finally:
            child.kill()
            child.join()


def _listen(receiver: "Connection", bounds: RunningBounds) -> str:
    while True:
        try:
            message = receiver.recv()
        except (EOFError, OSError):
            return KILLED
        if isinstance(message, str):
            return message
        if isinstance(message, Exception):
            raise message
        bounds.record(message)


def _work(
    search: Search, bounds: RunningBounds, receiver: "Connection", sender: "Connection"
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    receiver.close()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    bounds.listener = sender.send
    try:
        sender.send(run_here(search, bounds))
    except Exception as error:
        sender.send(error)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
