"""Each topic's share of the documents that have each value of a field, with 95% intervals.

The interval is Wilson's. A document counts once, however many passages it has. Mixtures vary less
than whole memberships do, so the number of documents is raised by that ratio (Korn and Graubard
1998), as measured over all of them.
"""

from collections import defaultdict
from collections.abc import Sequence
from statistics import NormalDist
from typing import Any

import numpy as np
from scipy import sparse

from rhg_graph.core.names import shown
from rhg_graph.errors import InputError
from rhg_graph.io.cells import DATES, column_readings, doubt, readings

_Z = NormalDist().inv_cdf(0.975)
_MOST_PERIODS, _MOST_VALUES = 60, 1_000
_BANDS = 10


def shares_by(
    names: Sequence[str], mixtures: sparse.csr_array, field: str, values: Sequence[Any]
) -> list[dict[str, Any]]:
    """`mixtures` and `values` have a row for each document. One in no topic is left out."""
    [held] = np.nonzero(np.diff(mixtures.indptr))
    mixtures, groups = mixtures[held], _groups(field, [values[row] for row in held.tolist()])
    overall = mixtures.mean(axis=0)
    variance = (mixtures**2).mean(axis=0) - overall**2
    gain = np.where(variance > 1e-12, overall * (1 - overall) / np.maximum(variance, 1e-12), 1)
    rows = []
    for value, members in groups.items():
        share, size = mixtures[members].mean(axis=0).clip(0, 1), len(members) * gain
        centre = share + _Z**2 / (2 * size)
        reach = _Z * np.sqrt(share * (1 - share) / size + (_Z / (2 * size)) ** 2)
        low, high = ((centre + sign * reach) / (1 + _Z**2 / size) for sign in (-1, 1))
        figures = np.column_stack([share, low.clip(0, share), high.clip(share, 1)]).tolist()
        rows += [
            {"topic": name, "value": value, **dict(zip(("share", "low", "high"), own, strict=True))}
            | {"documents": len(members)}
            for name, own in zip(names, figures, strict=True)
        ]
    return sorted(rows, key=lambda row: names.index(row["topic"]))


def _groups(field: str, values: Sequence[Any]) -> dict[Any, list[int]]:
    """The rows that have each value, in order. A list counts for each of its items."""
    listed = [[] if x in (None, "") else x if isinstance(x, list) else [x] for x in values]
    distinct = {value for own in listed for value in own}
    coarse = _coarser(field, distinct)
    groups = defaultdict(list)
    for row, own in enumerate(listed):
        for value in {coarse.get(value, value) for value in own} - {None}:
            groups[value].append(row)
    if not 0 < len(groups) <= _MOST_VALUES:
        raise InputError(
            f"{shown(field)} has {len(groups):,} values. Choose a field with 1 to {_MOST_VALUES:,}."
        )
    return {value: groups[value] for value in sorted(groups, key=_order)}


def _order(value: Any) -> tuple[float, str]:
    """Numbers and bands by their size, and then the rest by their spelling."""
    return next(iter(readings(str(value).partition("–")[0]).values()), np.inf), str(value)


def _coarser(field: str, values: set[Any]) -> dict[Any, Any]:
    """Dates become days, months or years, and many numbers ten bands, such as `1950–1956`."""
    numbers = {x: own for x in values for own in [*readings(str(x)).values()][:1]}
    if len(numbers) > _MOST_PERIODS:
        ordered = sorted(numbers, key=numbers.__getitem__)
        bands = (ordered[at[0] : at[-1] + 1] for at in np.array_split(range(len(ordered)), _BANDS))
        return {x: f"{band[0]}–{band[-1]}" for band in bands for x in band}
    is_text = all(isinstance(value, str) for value in values)
    found = column_readings(values, DATES) if is_text else {}
    if not any(found.values()):
        return {}
    if unsure := doubt(found):
        raise InputError(f"In {shown(field)}, {unsure[1]}")
    dates = next(iter(found.values()))
    lengths = (n for n in (10, 7) if len({x[:n] for x in dates.values()}) <= _MOST_PERIODS)
    length = next(lengths, 4)
    return {value: dates[value][:length] if value in dates else None for value in values}
