"""Threads for kernels that release the GIL. NUMBA_NUM_THREADS sets how many."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

import numba

Item = TypeVar("Item")
Result = TypeVar("Result")


def thread_count() -> int:
    return numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]


def thread_map(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`function` of each item, in order. An error or an interrupt cancels the items not begun."""
    jobs = list(items)
    workers = min(thread_count(), len(jobs))
    if workers <= 1:
        return [function(job) for job in jobs]
    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(function, jobs))


def spans(total: int, size: int) -> list[tuple[int, int]]:
    """Cut 0 … total into (start, stop) pieces of `size`, the same on any number of threads.

    >>> spans(10, 4)
    [(0, 4), (4, 8), (8, 10)]
    """
    return list(pairwise([*range(0, total, size), total]))
