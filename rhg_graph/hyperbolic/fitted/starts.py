"""Where points start. A step turns a point at radius r by about e^(−2r), so tangles stay."""

import numpy as np

from rhg_graph.arrays import Floats
from rhg_graph.hyperbolic.fitted.forests import Forest

_NORM = 0.9
_JITTER = 1e-3
_POWER = 0.5


def near_origin(size: int, dim: int, generator: np.random.Generator) -> Floats:
    """Nickel and Kiela's start."""
    return generator.uniform(-_JITTER, _JITTER, (size, dim))


def along_forest(forest: Forest, dim: int, generator: np.random.Generator) -> Floats:
    """Points on a sphere, each subtree in a patch of its own."""
    if dim == 2:
        angle = 2 * np.pi * (forest.places + forest.sizes / 2) / len(forest)
        angle += generator.uniform(0, 2 * np.pi)
        points = np.column_stack([np.cos(angle), np.sin(angle)])
    else:
        points = generator.standard_normal((len(forest), dim)) * forest.sizes[:, None] ** _POWER
        for level in forest.levels[1:]:
            points[level] += points[forest.parent[level]]
        points -= points.mean(axis=0)
    points += near_origin(len(forest), dim, generator)
    return _NORM * points / np.linalg.norm(points, axis=1, keepdims=True)
