"""Spreads a job over processes, and gives its lists back in order.

They are loky's, which start afresh on every system and do not run the caller's script again.
"""

import os
import signal
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from threading import Thread

from joblib.externals.loky import ProcessPoolExecutor

from engine.errors import SteerError
from engine.serving.job import Job, Listed, Order

AHEAD = 3  # chunks for each process: no more than these are ever in memory
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)

_job: Job  # in a worker


def spread(
    job: Job, chunks: Iterable[list[Order]], workers: int
) -> Generator[list[Listed], None, None]:
    lifeline, held_open = Pipe(duplex=False)
    pool = ProcessPoolExecutor(
        workers, initializer=_start, initargs=(job.without_ratings(), lifeline), env=ONE_THREAD
    )
    pending = deque[Future[list[Listed]]]()
    try:
        for chunk in chunks:
            pending.append(pool.submit(_fill, chunk))
            if len(pending) >= AHEAD * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenExecutor as error:
        raise SteerError(
            "A worker process was stopped, perhaps for want of memory.", "Use fewer workers."
        ) from error
    finally:
        pool.shutdown(kill_workers=True)
        lifeline.close()
        held_open.close()


def _start(job: Job, lifeline: Connection) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to act on
    Thread(target=_end_with_parent, args=[lifeline], daemon=True).start()


def _end_with_parent(lifeline: Connection) -> None:
    """Nothing is ever sent. The pipe closes when the parent ends, even if it is killed."""
    with suppress(EOFError, OSError):
        lifeline.recv()
    os._exit(1)


def _fill(chunk: list[Order]) -> list[Listed]:
    return _job.fill(chunk)
