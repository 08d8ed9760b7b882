"""Cutting work into transactions that fit a small heap, and running several of them at once."""

from collections.abc import Callable, Iterable, Iterator, Set
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import dataclass
from threading import Condition, Event
from typing import Any

from rhg_graph.core import progress

EDGE_BATCH = 20_000
NODE_BATCH = 2_000
VALUE_BATCH = 400_000
_WAIT_SECONDS = 0.1


@dataclass(frozen=True, eq=False)
class Job:
    """Each batch yields the amount that it did. No other job runs on what this one `holds`."""

    holds: Set[Any]
    batches: Iterator[float]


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


def side_by_side(*jobs: Iterator[None], meanwhile: Callable[[], None] = lambda: None) -> None:
    """Run each job on a thread. Jobs yield between batches, where an error or Ctrl-C stops them."""
    stopped = Event()

    def work(job: Iterator[None]) -> None:
        try:
            for _ in job:
                if stopped.is_set():
                    return
        except BaseException:
            stopped.set()
            raise

    with ThreadPoolExecutor(len(jobs)) as pool:
        try:
            futures = [pool.submit(work, job) for job in jobs]
            meanwhile()
            wait(futures)
        finally:
            stopped.set()
    for future in futures:
        future.result()


def share_out(
    jobs: Iterable[Job],
    writers: int,
    title: str,
    total: float | None,
    meanwhile: Callable[[], None] = lambda: None,
) -> None:
    """Each writer takes the first job that is free to run.

    The progress bar waits for `meanwhile`, which may have bars and results of its own to show.
    """
    waiting, changed, shown = list(jobs), Condition(), ExitStack()
    held: set[Any] = set()
    early: list[float] = []
    advance: progress.Advance = early.append

    def write() -> Iterator[None]:
        while waiting:
            with changed:
                if job := next((job for job in waiting if held.isdisjoint(job.holds)), None):
                    waiting.remove(job)
                    held.update(job.holds)
                else:
                    changed.wait(_WAIT_SECONDS)
            yield
            if job:
                for amount in job.batches:
                    with changed:
                        advance(amount)
                    yield
                with changed:
                    held.difference_update(job.holds)
                    changed.notify_all()

    def show_the_rest() -> None:
        nonlocal advance
        meanwhile()
        with changed:
            advance = shown.enter_context(progress.stage(title, total))
            advance(sum(early))

    with shown:
        side_by_side(*(write() for _ in range(writers)), meanwhile=show_the_rest)
