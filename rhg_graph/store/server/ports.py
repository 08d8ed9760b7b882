"""Choosing free loopback ports."""

import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from rhg_graph import folders
from rhg_graph.errors import StoreError
from rhg_graph.store.server.home import LOOPBACK

USUAL_BOLT = 7687
USUAL_HTTP = 7474
_SPAN = 200


@contextmanager
def claim(usual: int, remembered: int | None) -> Iterator[int]:
    """Yield `remembered` if it is free, or else the first free port from `usual` up.

    Java takes seconds to bind it. Until the block ends, a lock keeps other homes from the port.
    """
    locks = folders.cache() / "ports"
    locks.mkdir(parents=True, exist_ok=True)
    for port in [remembered or usual, *range(usual, usual + _SPAN)]:
        try:
            lock = FileLock(locks / f"{port}.lock").acquire(blocking=False)
        except Timeout:
            continue
        with lock:
            if _is_free(port):
                yield port
                return
    raise StoreError(
        f"Ports {usual} to {usual + _SPAN - 1} are all taken. "
        "Free one, or set NEO4J_URI to a server of your own."
    )


def _is_free(port: int) -> bool:
    with socket.socket() as trial:
        # Lets a restart keep its port. Elsewhere this option would also hide a live listener.
        if sys.platform == "linux":
            trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            trial.bind((LOOPBACK, port))
        except OSError:
            return False
    return True
