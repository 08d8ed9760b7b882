"""Where a corpus's tokens wait, as numbers, between passes over them."""

import tempfile
import threading
import weakref
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from rhg_graph.core.arrays import Integers
from rhg_graph.errors import RhgError

_SPOOL_MEMORY_BYTES = 1 << 24


class Spool:
    """A sequence of int32, moved to a nameless temporary file once it is long."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_SPOOL_MEMORY_BYTES)  # noqa: SIM115
        self._lock = threading.Lock()
        self._length = 0
        weakref.finalize(self, _discard, self._file)

    def __len__(self) -> int:
        return self._length

    def append(self, numbers: Integers) -> None:
        try:
            self._file.write(numbers.data)
            self._file.flush()
        except OSError as error:
            raise RhgError(
                f"Cannot keep the tokens in {tempfile.gettempdir()} ({error.strerror}). "
                "They need 4 bytes each: free some space, or set TMPDIR to another disk."
            ) from error
        self._length += len(numbers)

    def batches(self, size: int) -> Iterator[Integers]:
        for start in range(0, self._length, size):
            with self._lock:
                self._file.seek(4 * start)
                data = self._file.read(4 * size)
            yield np.frombuffer(data, np.int32)


def _discard(file: "tempfile.SpooledTemporaryFile[bytes]") -> None:
    with suppress(OSError):  # Closing writes again what a full disk refused.
        file.close()
