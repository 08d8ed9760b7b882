"""Places for labels, such that none meets another. Lengths are in points from the disc's centre.

Level labels stay inside the rim and radial ones outside it, each in its own slot.
"""

import numpy as np

from rhg_graph.arrays import Floats, Integers

RIM_SLOTS = 144

_DIRECTIONS = np.array([[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]])
_CLEARANCE = np.array([1.5, 0.75])


class Board:
    """The inside of a circle, handed out in rectangles to whoever asks first."""

    def __init__(self, radius: float) -> None:
        self._radius = radius
        self._centres, self._halves = np.empty((0, 2)), np.empty((0, 2))

    def reserve(self, centre: Floats, size: Floats) -> None:
        self._centres = np.vstack([self._centres, centre])
        self._halves = np.vstack([self._halves, size / 2 + _CLEARANCE])

    def find(self, dot: Floats, size: Floats, gaps: Floats, *, margin: float) -> Floats | None:
        """The centre of the nearest free rectangle at one of `gaps` from `dot`."""
        half = size / 2
        slants = np.hypot(*_DIRECTIONS.T)[:, None]
        centres = (dot + _DIRECTIONS * (half + gaps[:, None, None] / slants)).reshape(-1, 2)
        apart = abs(centres[:, None] - self._centres) >= half + margin + self._halves
        inside = np.hypot(*(abs(centres) + half).T) <= self._radius
        free = np.flatnonzero(inside & apart.any(axis=2).all(axis=1))
        return centres[free[0]] if len(free) else None


def rim_slots(theta: Floats, candidates: Integers, limit: int) -> dict[int, float]:
    """The first of `candidates` in each slot around the rim, with the slot's angle."""
    slots = (theta[candidates] / (2 * np.pi) % 1 * RIM_SLOTS).astype(int) % RIM_SLOTS
    winners = np.sort(np.unique(slots, return_index=True)[1])[:limit]
    return {int(candidates[i]): (slots[i] + 0.5) * 2 * np.pi / RIM_SLOTS for i in winners}
