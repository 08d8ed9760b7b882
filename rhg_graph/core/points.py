"""Points in hyperbolic space, and their assignment to words."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from rhg_graph.core.arrays import Floats, Integers

RADII = "r_out", "r_in"


@dataclass(frozen=True, eq=False, repr=False)
class Points:
    """Polar coordinates about the origin.

    A point's `bearing` is its angle `theta` in the plane. In more dimensions it is its `direction`,
    a unit vector along the last axis. Code that only carries points, as to the store or a file,
    goes through `columns`, and so does not depend on which of the two there is.

    A node of a directed network also has two `radii`: one for its links out, and one for those in.
    """

    r: Floats
    bearing: Floats
    radii: Floats | None = None

    def __len__(self) -> int:
        return len(self.r)

    def __getitem__(self, rows: Any) -> "Points":
        radii = None if self.radii is None else self.radii[rows]
        return Points(self.r[rows], self.bearing[rows], radii)

    def scaled(self, factor: float) -> "Points":
        radii = None if self.radii is None else factor * self.radii
        return Points(factor * self.r, self.bearing, radii)

    @property
    def leaving(self) -> "Points":
        """Where links start."""
        return self if self.radii is None else Points(self.radii[..., 0], self.bearing)

    @property
    def arriving(self) -> "Points":
        """Where links end."""
        return self if self.radii is None else Points(self.radii[..., 1], self.bearing)

    @property
    def directions(self) -> Floats:
        """Unit vectors, in the plane too."""
        if self.space_dim > 2:
            return self.bearing
        return np.stack([np.cos(self.bearing), np.sin(self.bearing)], axis=-1)

    @property
    def space_dim(self) -> int:
        return self.bearing.shape[-1] if self.bearing.ndim > self.r.ndim else 2

    @property
    def theta(self) -> Floats:
        assert self.space_dim == 2, "Only points of the plane have one angle."
        return self.bearing

    def columns(self, pattern: str = "{}") -> dict[str, Floats]:
        """Each coordinate under its name, which `pattern` may extend."""
        named = dict(zip(coordinates(self.space_dim), (self.r, self.bearing), strict=True))
        if self.radii is not None:
            named |= zip(RADII, self.radii.T, strict=True)
        return {pattern.format(name): column for name, column in named.items()}

    def flat_columns(self, pattern: str = "{}") -> dict[str, Floats]:
        """`columns` for a table, whose cells hold one number: a direction becomes d0, d1, …"""
        named: dict[str, Floats] = {}
        for name, column in self.columns().items():
            axes = column.T if name == "direction" else ()
            named |= {f"d{axis}": each for axis, each in enumerate(axes)} or {name: column}
        return {pattern.format(name): column for name, column in named.items()}

    @classmethod
    def from_columns(cls, columns: Mapping[str, Any]) -> "Points":
        bearing = columns["theta" if columns.get("direction") is None else "direction"]
        r, bearing = (np.asarray(each, np.float64) for each in (columns["r"], bearing))
        if any(columns.get(name) is None for name in RADII):
            return cls(r, bearing)
        return cls(r, bearing, np.array([columns[name] for name in RADII], np.float64).T)


def coordinates(space_dim: int) -> tuple[str, str]:
    """The names of a point's coordinates in a space of so many dimensions."""
    return "r", "theta" if space_dim == 2 else "direction"


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Assignment:
    """Word i has point `points[i]` of the first disc, and no two words share a point.

    In disc k it lies at `discs[k][i]`, and that disc's part of every vector is scaled by
    `weights[k]`. Where there are several discs, `readout` says how a point gives that part.
    """

    points: Integers
    discs: list[Points]
    weights: Floats
    readout: str = "svd"

    def table(self, words: list[str]) -> dict[str, Any]:
        """A row a word. The columns of further discs end in _2, _3, and so on."""
        table: dict[str, Any] = {"word": words, "point": self.points}
        for number, disc in enumerate(self.discs, 1):
            table |= disc.flat_columns(f"{{}}_{number}" if number > 1 else "{}")
        return table
