"""What the thesis published, and the sets of rated pairs that a run is scored on."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from rhg_graph.evaluation.pair_sets import PairSet, available_sets, resolve_pairs

WS353, SIMILARITY, RELATEDNESS = "WS353", "WS353-SIM", "WS353-REL"
THESIS_SETS = (WS353, SIMILARITY, RELATEDNESS)
# The constants of the default guide were chosen on these sets.
TUNING_SETS = (*THESIS_SETS, "MEN")

# Nurmukhamedov (2020), Table 1: i, j, #(i), #(j), #(i,j) and PMI.
TABLE_1 = (
    ("puerto", "rico", 1938, 1311, 1159, 10.03),
    ("hong", "kong", 2438, 2694, 2205, 9.73),
    ("to", "in", 1025659, 1187652, 1066, -3.13),
    ("of", "and", 1761436, 1375396, 1190, -3.70),
)

# Its Table 2, on text8. The text replaces PMI by positive PMI, so "PMI + SVD" may mean either.
_TABLE_2 = {
    "sgns": (0.669, 0.767, 0.661),
    "pmi": (0.432, 0.498, 0.433),
    "ppmi": (0.432, 0.498, 0.433),
    "ppmi-diagonal": (0.432, 0.498, 0.433),
    "bpmi": (0.362, 0.432, 0.322),
    "umeyama": (0.263, 0.254, 0.246),
}


DEFAULT_SETS = (*THESIS_SETS, "SimLex999")

_FINGERPRINTS = {
    "0bd51bdfb09492a3": WS353,
    "736a7c0a936e43f9": SIMILARITY,
    "f4db94933eeac1db": RELATEDNESS,
    "b134ab2dfdca93b1": "MEN",
    "da7897adc8310f5c": "SimLex999",
}


def published(method: str, known_as: str | None) -> float | None:
    """The thesis's text8 score for a method on a published set, if it gives one."""
    if method in _TABLE_2 and known_as in THESIS_SETS:
        return _TABLE_2[method][THESIS_SETS.index(known_as)]
    return None


def gather_sets(
    given: str | Path | Sequence[str | Path], *, encoding: str
) -> tuple[list[PairSet], list[str]]:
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
