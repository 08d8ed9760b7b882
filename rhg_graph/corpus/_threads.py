"""Threads over streams too long to hold: each helper runs only a few items ahead."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import repeat, takewhile
from typing import Any, TypeVar

from rhg_graph.threads import thread_count

Item = TypeVar("Item")
Result = TypeVar("Result")

_READ_AHEAD = 8


def map_in_order(
    function: Callable[[Item], Result], items: Iterable[Item], *, threads: int, ahead: int
) -> Iterator[Result]:
    pool = ThreadPoolExecutor(threads)
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def read_ahead(items: Iterator[Item]) -> Iterator[Item]:
    """`items`, none of which is None, produced on a second thread if there may be one."""
    if thread_count() == 1:
        return items
    produced: Iterator[Any] = map_in_order(
        lambda source: next(source, None), repeat(items), threads=1, ahead=_READ_AHEAD
    )
    return takewhile(lambda item: item is not None, produced)
