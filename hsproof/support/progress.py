"""Progress of long jobs, on standard error."""

import logging
import time

log = logging.getLogger("hsproof")


class Progress:
    """Reports at most every few seconds, so that a short job says nothing.

    The command line shows these reports; a program sees them at logging level INFO.
    """

    def __init__(self, job: str, interval: float = 3.0) -> None:
        self._job, self._interval = job, interval
        self._started = self._reported = time.monotonic()

    def update(self, state: str) -> None:
        now = time.monotonic()
        if now - self._reported >= self._interval:
            self._reported = now
            log.info("%s: %s (%.0f s)", self._job, state, now - self._started)
