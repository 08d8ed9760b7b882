"""The stated limits, and the checks that refuse work before it starts."""

import math
from collections.abc import Collection, Iterator
from contextlib import suppress
from numbers import Integral, Real
from pathlib import Path

import psutil

from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError, TooLargeError

MAX_WORDS = 2_000_000
MAX_POINTS = 50_000_000
MAX_EDGES = 500_000_000
MAX_TOKEN_LENGTH = 1_000
MAX_NAME_LENGTH = 200
MAX_WINDOW = 100
MAX_DIMENSIONS = 4_096
MAX_CLUSTERS = 2_000
MAX_TOPICS = 60
MAX_DISCS = 2_048
MAX_SPACE_DIM = 16
# On ζR and αR: sinh overflows a double near 710, and products of two must fit.
MAX_SCALED_RADIUS = 300.0
# Neo4j's integers are signed 64-bit.
MAX_SEED = 2**63 - 1

_CACHED_FILES = ("active_file", "inactive_file")


def check_integer(name: str, value: object, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}.")
    return int(value)


def check_number(
    name: str, value: object, low: float, high: float = math.inf, *, allow_low: bool = False
) -> float:
    """Return `value` if it is finite and in (low, high], or [low, high] with `allow_low`."""
    number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    if math.isfinite(number) and (low < number <= high or (allow_low and number == low)):
        return number
    lower = f"at least {low:g}" if allow_low else f"above {low:g}"
    upper = f" and at most {high:g}" if math.isfinite(high) else ""
    raise InputError(f"{name} must be a number {lower}{upper}, not {value!r}.")


def check_seed(seed: object) -> int:
    return check_integer(argument("seed"), seed, 0, MAX_SEED)


def later_seeds(first: int, count: int) -> list[int]:
    """`count` seeds in a row, from `first`."""
    return [(first + offset) % (MAX_SEED + 1) for offset in range(count)]


def check_choice(name: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
    return str(value)


def check_memory(needed_bytes: float, job: str, remedy: str) -> None:
    available = _available_memory()
    if needed_bytes > available:
        raise TooLargeError(
            f"{job} needs about {needed_bytes / 1e9:,.1f} GB of memory, "
            f"and {available / 1e9:,.1f} GB is free. {remedy}"
        )


def usable_bytes(root: Path = Path("/"), *, free: bool = False) -> int:
    """All memory, or what is `free`, within the machine and every control group around us."""
    machine = psutil.virtual_memory()
    amounts = [machine.available if free else machine.total]
    for group, limit, usage, prefix in _control_groups(root):
        with suppress(OSError, ValueError):  # Not mounted here, or "max".
            amounts.append(int((group / limit).read_text()))
            if free:
                counters = dict(map(str.split, (group / "memory.stat").read_text().splitlines()))
                # Cached files count as used, but give way when memory is needed.
                cached = sum(int(counters.get(prefix + key, 0)) for key in _CACHED_FILES)
                amounts.append(amounts[-1] - int((group / usage).read_text()) + cached)
    return max(0, min(amounts))


def _control_groups(root: Path) -> Iterator[tuple[Path, str, str, str]]:
    """Each group's folder, the files of its limit and its usage, and its counters' prefix."""
    try:
        membership = (root / "proc/self/cgroup").read_text()
    except OSError:
        return
    for line in membership.splitlines():
        _, controllers, path = line.split(":", 2)
        group = Path(path.lstrip("/"))
        for level in (group, *group.parents):
            folder = root / "sys/fs/cgroup" / controllers / level
            if not controllers:  # cgroup v2
                yield folder, "memory.max", "memory.current", ""
            elif "memory" in controllers.split(","):
                yield folder, "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"


def _available_memory() -> int:
    available = usable_bytes(free=True)
    if hasattr(psutil, "RLIMIT_AS"):
        process = psutil.Process()
        cap = process.rlimit(psutil.RLIMIT_AS)[0]
        if cap != psutil.RLIM_INFINITY:
            return min(available, max(0, cap - process.memory_info().vms))
    return available
