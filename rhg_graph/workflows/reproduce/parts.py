"""The parts of a run: each is timed, and one that cannot be done is named instead of fatal."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from rhg_graph import progress
from rhg_graph.errors import InputError, warn

_OUT_OF_MEMORY = "It ran out of memory. Raise --min-count to keep fewer words."


@dataclass
class Parts:
    seconds: dict[str, float] = field(default_factory=dict)
    omissions: dict[str, str] = field(default_factory=dict)

    @contextmanager
    def required(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        try:
            with progress.stage(name):
                yield
        finally:
            self.seconds[name] = time.perf_counter() - start

    @contextmanager
    def optional(self, name: str) -> Iterator[None]:
        """If the block is refused, record why and go on."""
        try:
            with self.required(name):
                yield
        except (InputError, MemoryError) as error:
            reason = str(error) if isinstance(error, InputError) else _OUT_OF_MEMORY
            self.omissions[name] = reason
            warn(f"Omitted {name}: {reason}")
