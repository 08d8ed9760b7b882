"""The sets of rated pairs that a run is scored on."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from rhg_graph.evaluation.pairs import PairSet
from rhg_graph.evaluation.sets import available_sets, resolve_pairs
from rhg_graph.report.thesis.methods import RELATEDNESS, SIMILARITY, THESIS_SETS, WS353

DEFAULT_SETS = (*THESIS_SETS, "SimLex999")

_FINGERPRINTS = {
    "0bd51bdfb09492a3": WS353,
    "736a7c0a936e43f9": SIMILARITY,
    "f4db94933eeac1db": RELATEDNESS,
    "b134ab2dfdca93b1": "MEN",
    "da7897adc8310f5c": "SimLex999",
}


def gather_sets(given: Sequence[str | Path], *, encoding: str) -> tuple[list[PairSet], list[str]]:
    """The default sets and those `given`, and the names of defaults that could not be had.

    A given set takes the place of the default that has its rows or its name.
    """
    own = resolve_pairs(given, encoding=encoding) if given else []
    taken = {known_as(pairs) for pairs in own} | {pairs.name for pairs in own}
    wanted = [name for name in DEFAULT_SETS if name not in taken]
    found = available_sets(wanted)
    missing = [name for name in wanted if all(pairs.name != name for pairs in found)]
    place: dict[str | None, int] = {name: number for number, name in enumerate(THESIS_SETS)}
    return sorted(own + found, key=lambda pairs: place.get(known_as(pairs), len(place))), missing


def known_as(pairs: PairSet) -> str | None:
    """The published set with these rows, whatever the file's name, order or capitals."""
    rows = sorted(
        f"{' '.join(sorted((first.lower(), second.lower())))} {rating:.2f}"
        for first, second, rating in zip(pairs.first, pairs.second, pairs.ratings, strict=True)
    )
    return _FINGERPRINTS.get(hashlib.sha256("\n".join(rows).encode()).hexdigest()[:16])
