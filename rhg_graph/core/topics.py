"""Topics: sectors of the disc, each with its words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rhg_graph.core.arrays import Floats, Integers


@dataclass(frozen=True)
class Topic:
    """The angles from `start` anticlockwise up to `stop`, which is the less if they pass 0.

    `words` are the keys of all the nodes there that have an edge, the most typical first.
    """

    name: str
    start: float
    stop: float
    words: list[str]

    @property
    def width(self) -> float:
        return (self.stop - self.start) % (2 * np.pi) or 2 * np.pi


def sector_of(theta: Floats, starts: Sequence[float] | Floats) -> Integers:
    """For each angle, the position of its sector among `starts`, which are in ascending order.

    >>> sector_of(np.array([0.5, 1.0, 4.0]), [1.0, 3.0]).tolist()
    [1, 0, 1]
    """
    return (np.searchsorted(starts, theta % (2 * np.pi), side="right") - 1) % len(starts)
