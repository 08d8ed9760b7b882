"""What a matcher returns."""

from dataclasses import dataclass

from rhg_graph.arrays import Floats, Integers


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Assignment:
    """Word i has point `points[i]` of the first disc, and no two words share a point.

    In disc k it lies at (`disc_r[i, k]`, `disc_theta[i, k]`), and that disc's part of every
    vector is scaled by `disc_weights[k]`.
    """

    method: str
    points: Integers
    disc_r: Floats
    disc_theta: Floats
    disc_weights: Floats
