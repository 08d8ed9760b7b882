"""The map that `like` names."""

from dataclasses import dataclass

import numpy as np

from rhg_graph.core.arrays import Floats
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError, warn

_FEW_SHARED = 0.2


@dataclass(frozen=True, eq=False)
class OtherMap:
    """The angle of each word of the map called `name`, and where any sectors of it start."""

    name: str
    angles: dict[str, float]
    starts: list[float]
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
