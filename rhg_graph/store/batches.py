"""Cutting work into transactions that fit a small heap, and running two streams of them at once."""

from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from threading import Event
from typing import Any

EDGE_BATCH = 20_000
NODE_BATCH = 2_000
VALUE_BATCH = 400_000


def batched(items: Any, size: int) -> Iterator[Any]:
    """A list or an array, in slices of that size."""
    return (items[start : start + size] for start in range(0, len(items), size))


def slices_by_weight(weights: Iterable[float], limit: float) -> Iterator[slice]:
    """Consecutive slices, each ending as soon as its weights reach `limit`."""
    start, stop, total = 0, 0, 0.0
    for stop, weight in enumerate(weights, 1):
        total += weight
        if total >= limit:
            yield slice(start, stop)
            start, total = stop, 0.0
    if start < stop:
        yield slice(start, stop)


def side_by_side(*jobs: Iterator[None]) -> None:
    """Run each job on a thread. Jobs yield between batches, where a failure or Ctrl-C stops them.

    Words and points share no relationships, so one writer for each never waits on a lock.
    """
    stopped = Event()

    def work(job: Iterator[None]) -> None:
        for _ in job:
            if stopped.is_set():
                return

    with ThreadPoolExecutor(len(jobs)) as pool:
        futures = [pool.submit(work, job) for job in jobs]
        try:
            wait(futures, return_when=FIRST_EXCEPTION)
        finally:
            stopped.set()
    for future in futures:
        future.result()
