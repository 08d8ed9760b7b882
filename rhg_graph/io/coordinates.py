"""Anyone's hyperbolic coordinates: a polar table, Mercator's .inf_coord, or points of the ball."""

import os
import re
from collections import Counter
from itertools import chain
from typing import Any

import numpy as np

from rhg_graph.core.arrays import Floats
from rhg_graph.core.limits import MAX_SCALED_RADIUS
from rhg_graph.core.names import shown
from rhg_graph.core.points import RADII, Points
from rhg_graph.errors import InputError
from rhg_graph.io.cells import readings
from rhg_graph.io.opening import label, unpacked_name
from rhg_graph.io.table_readers import read_table
from rhg_graph.io.tables import Reading, Table, no_rows
from rhg_graph.io.vector_readers import vectors_from

# Titles, among them those of Mercator and of D-Mercator.
_NAME = r"word|node|vertex|name|id"
_RADIUS = r"r|radius|radial|inf\.hyp\.rad\.?"
_ANGLE = r"theta|θ|angle|angular|inf\.theta"
_AXIS = r"d?\d+|inf\.pos\.\d+"
_UNTITLED = ["word", "r", "theta"]
_VECTOR_FILES = (".vec", ".bin", ".npy", ".npz")


def coordinates_from(given: Any, *, encoding: str = "utf-8") -> tuple[list[str], Points | Floats]:
    """The names in a file or a DataFrame, with their polar points or rows of the Poincaré ball."""
    is_path = isinstance(given, str | os.PathLike)
    origin = label(given) if is_path else f"The {type(given).__name__}"
    extension = unpacked_name(given).suffix.lower() if is_path else None
    if extension in _VECTOR_FILES or not (is_path or hasattr(given, "columns")):
        vectors = vectors_from(given, encoding=encoding)
        return vectors.words, _in_ball(origin, vectors.matrix.astype(np.float64))
    separator = " " if extension == ".inf_coord" else None
    reading = Reading(encoding=encoding, separator=separator, usual_sheet="points", least=3)
    is_keyed = not is_path and (given.index.name is not None or given.index.dtype.kind not in "iu")
    return _interpreted(_with_titles(read_table(given, reading, origin, keyed=is_keyed)))


def _with_titles(table: Table) -> Table:
    """The titles may stand in the last comment above the rows, as Mercator's do."""
    if table.titles is not None:
        return table
    top = table.row(0)
    # pandas numbers the columns of a frame that has no titles.
    if top == ["word", *map(str, range(len(top) - 1))] or not readings(top[-1]):
        return table.with_header()
    if _titled(table.commented_titles(), _RADIUS):
        return table.without_header(table.commented_titles())
    return table.without_header(_UNTITLED if len(top) == len(_UNTITLED) else None)


def _interpreted(table: Table) -> tuple[list[str], Points | Floats]:
    origin, titles, place = table.origin, table.titles or [], table.place
    radius, angle, axes = (_titled(titles, kind) for kind in (_RADIUS, _ANGLE, _AXIS))
    named = [at for at, title in enumerate(titles) if title and at not in radius + angle + axes]
    key = next(chain(_titled(titles, _NAME), named), 0)
    if not ((radius and angle) or axes) or key in radius + angle + axes:
        raise InputError(
            f"{origin} is not a table of coordinates. {table.start()} Title its columns word, r, "
            "and either theta or a direction's d0, d1, …"
        )
    if not len(table):
        raise no_rows(origin)
    names = table.names(key)
    name, times = Counter(names).most_common(1)[0]
    if times > 1:
        again = names.index(name, names.index(name) + 1)
        raise InputError(f"{place(again)}: {shown(name)} was placed above. Keep one row.")

    def numbers(chosen: list[int]) -> Floats:
        return np.column_stack([table.numbers(at) for at in chosen])

    if not radius:
        return names, _in_ball(origin, numbers(axes))
    r = numbers(radius[:1])[:, 0]
    for row in np.flatnonzero(np.abs(r) > MAX_SCALED_RADIUS)[:1]:
        raise InputError(
            f"{place(row)}: a radius may be at most {MAX_SCALED_RADIUS:g}. Correct it."
        )
    roles = [at for name in RADII for at in _titled(titles, name)[:1]]
    radii = numbers(roles).clip(0, MAX_SCALED_RADIUS) if len(roles) == len(RADII) else None
    # Mercator can give a hub a negative radius, which lies beyond the origin.
    if angle:
        theta = numbers(angle[:1])[:, 0]
        if np.ptp(theta) > 4 * np.pi:
            raise InputError(
                f"{origin} has angles up to {theta.max():g}, which may be degrees. Give radians, "
                "within two turns."
            )
        return names, Points(np.abs(r), theta + np.pi * (r < 0), radii)
    direction = numbers(axes) * np.where(r < 0, -1, 1)[:, None]
    if len(axes) == 2:
        return names, Points(np.abs(r), np.arctan2(direction[:, 1], direction[:, 0]), radii)
    length = np.hypot.reduce(direction, axis=1, keepdims=True, initial=0)
    for row in np.flatnonzero(length == 0)[:1]:
        raise InputError(f"{place(row)}: the direction is zero. Correct it, or delete the row.")
    # D-Mercator's directions are as long as its sphere's radius. Unit ones keep their last digit.
    direction /= np.where(np.abs(length - 1) < 1e-15, 1, length)
    return names, Points(np.abs(r), direction, radii)


def _in_ball(origin: str, rows: Floats) -> Floats:
    if not (np.hypot.reduce(rows, axis=1, initial=0) < 1).all():
        raise InputError(
            f"{origin} has no radii, and its points lie outside the Poincaré ball. "
            "Give hyperbolic coordinates, such as the columns word, r and theta."
        )
    return rows


def _titled(titles: list[str], pattern: str) -> list[int]:
    return [at for at, title in enumerate(titles) if re.fullmatch(pattern, title, re.IGNORECASE)]
