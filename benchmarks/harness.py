"""Timing a job beside its peer. Each runs in a new process, so its peak memory is its own.

With BENCHMARK_TINY=1, jobs are small and run once, in this process, to show that they work.
The tests do that with each command line in a module's TINY_RUNS.
"""

import multiprocessing
import os
import platform
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

TINY = bool(os.environ.get("BENCHMARK_TINY"))
THREADS = int(os.environ.get("NUMBA_NUM_THREADS") or os.cpu_count() or 1)
for _variable in ("NUMBA_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ[_variable] = str(THREADS)


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_gb: float
    result: Any


def measure(
    job: Callable[..., Any],
    *arguments: Any,
    warm_up: Callable[[], Any] | None = None,
    repeats: int = 1,
) -> Measurement:
    """The median time of `job(*arguments)`, after `warm_up` has paid for imports and compiling."""
    if TINY:
        return _timed(job, arguments, None, 1)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_timed, job, arguments, warm_up, repeats).result()


def compare(
    title: str,
    ours: Measurement,
    peer_name: str,
    peer: Measurement,
    *,
    target: float | None,
    agree: bool,
) -> None:
    """Print one row. `target` is how many times faster ours should be."""
    ratio = peer.seconds / ours.seconds
    verdict = f" (target {target:g}: {'met' if ratio >= target else 'MISSED'})" if target else ""
    print(
        f"{title}: {ours.seconds:.3g} s, {ours.peak_gb:.2f} GB; "
        f"{peer_name}: {peer.seconds:.3g} s, {peer.peak_gb:.2f} GB; "
        f"{ratio:.3g} times as fast{verdict}",
        flush=True,
    )
    if not agree:
        raise SystemExit(f"{title}: the answers differ.")


def machine() -> str:
    memory = psutil.virtual_memory().total / 2**30
    python = platform.python_version()
    return f"{platform.machine()}, {THREADS} threads, {memory:.0f} GiB, Python {python}"


def _timed(
    job: Callable[..., Any],
    arguments: tuple[Any, ...],
    warm_up: Callable[[], Any] | None,
    repeats: int,
) -> Measurement:
    if warm_up:
        warm_up()
    seconds = []
    for _ in range(repeats):
        result = None
        start = time.perf_counter()
        result = job(*arguments)
        seconds.append(time.perf_counter() - start)
    return Measurement(sorted(seconds)[repeats // 2], _peak_gb(), result)


def _peak_gb() -> float:
    # Not ru_maxrss, which a new process inherits from its parent. Linux only.
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e9
