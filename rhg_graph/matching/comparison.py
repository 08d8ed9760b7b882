"""One map laid out like another, and how far its words moved."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import WordGraph
from rhg_graph.core.spelling import argument
from rhg_graph.core.topics import Topic, sector_of
from rhg_graph.errors import InputError, warn
from rhg_graph.matching.bearings import bearings_like
from rhg_graph.matching.guide import guide_for
from rhg_graph.matching.options import GUIDES

_FAR = np.radians(30)
_FEW_SHARED = 0.2


@dataclass(frozen=True, eq=False)
class OtherMap:
    """The angle of each word of the map called `name`, and its topics if it has any."""

    name: str
    angles: dict[str, float]
    topics: list[Topic] = field(default_factory=list)
    stored_id: str | None = None

    def angles_of(self, words: list[str]) -> Floats:
        """NaN for a word that this map lacks."""
        return np.array([self.angles.get(word, np.nan) for word in words])

    def check_shares(self, words: list[str]) -> None:
        shared = len(self.angles.keys() & words)
        if not shared:
            raise InputError(
                f"The two maps share no word. Load both alike, or leave out {argument('like')}."
            )
        if shared < _FEW_SHARED * len(words):
            warn(f"Only {shared:,} of {len(words):,} words are in both maps, so few are held.")


def moves(graph: WordGraph, theta: Floats, other: OtherMap, guide: Any) -> dict[str, Any]:
    """How far the shared words lie from their places in `other`, beside what chance gives.

    Chance is the angle between a word's two places when each half of the text is laid out in the
    same way. The words listed moved more than 30°, and more than twice as far as that.
    """
    before = other.angles_of(graph.words)
    shared = np.flatnonzero(~np.isnan(before))
    moved, chance = _apart(theta, before), None
    if graph.half_counts is not None and isinstance(guide, str) and guide in GUIDES:
        with progress.stage("Laying out each half of the text"):
            halves = [(guide_for(x, guide).for_neighbours, x.degrees()) for x in _halves(graph)]
            chance = _apart(*(bearings_like(*half, before) for half in halves))
    least = np.maximum(_FAR, 0 if chance is None else 2 * chance[shared])
    far = shared[moved[shared] > least]

    def topic(angle: float) -> str | None:
        starts = [each.start for each in other.topics]
        return other.topics[sector_of(np.array(angle), starts)].name if starts else None

    return {
        "shared_words": len(shared),
        "between_maps": _summary(moved[shared]),
        "between_halves": None if chance is None else _summary(chance[shared]),
        "words": [
            {
                "word": graph.words[word],
                "angle": float(moved[word]),
                "between_halves": None if chance is None else float(chance[word]),
                "from_theta": float(before[word]),
                "to_theta": float(theta[word]),
                "from_topic": topic(before[word]),
                "to_topic": topic(theta[word]),
            }
            for word in far[np.argsort(-moved[far], kind="stable")]
        ],
    }


def _summary(angles: Floats) -> dict[str, float]:
    return {
        "median": float(np.median(angles)),
        "mean": float(angles.mean()),
        "beyond_30_degrees": float(np.mean(angles > _FAR)),
    }


def _apart(a: Floats, b: Floats) -> Floats:
    return np.abs((a - b + np.pi) % (2 * np.pi) - np.pi)


def _halves(graph: WordGraph) -> list[WordGraph]:
    """The word graph of each half, as far as the whole's edges show it."""
    assert graph.half_counts is not None
    assert graph.pair_counts is not None
    whole = graph.pair_counts

    def by_word(counts: Integers) -> Any:
        return sum(np.bincount(end, counts, len(graph)) for end in (graph.source, graph.target))

    all_totals = by_word(whole) if graph.totals is None else graph.totals
    halves = []
    for counts in (graph.half_counts, whole - graph.half_counts):
        totals = all_totals * by_word(counts) / np.maximum(by_word(whole), 1)
        expected = totals[graph.source] * totals[graph.target] / max(totals.sum(), 1)
        kept = (counts > expected) & (expected > 0)
        halves.append(
            replace(
                graph,
                source=graph.source[kept],
                target=graph.target[kept],
                pmi=np.log(counts[kept] / expected[kept]),
                pair_counts=counts[kept],
                totals=np.ceil(totals).astype(np.int64),
                half_counts=None,
            )
        )
    return halves
