"""Everything that vectors are to be scored on, read once and applied to any vectors."""

import os
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from rhg_graph.core.arrays import Floats
from rhg_graph.core.limits import check_seed
from rhg_graph.core.points import Points
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.errors import InputError
from rhg_graph.evaluation.analogies import QuestionSet, read_questions, score_analogies
from rhg_graph.evaluation.pair_sets import PairSet, pair_sets_from, resolve_pairs
from rhg_graph.evaluation.scores import Similarity, cosine, difference, score
from rhg_graph.hyperbolic.geometry import distances
from rhg_graph.io.vector_readers import vectors_from

Results = list[dict[str, Any]]


@dataclass(frozen=True)
class Benchmarks:
    """What was asked for, read before any vectors are. With nothing asked for, WS353."""

    sets: list[PairSet]
    questions: list[QuestionSet]
    seed: int
    rival: WordVectors | None = None

    @classmethod
    def read(
        cls,
        pairs: Any = None,
        analogies: Any = None,
        *,
        against: Any = None,
        columns: Any = None,
        encoding: str = "utf-8",
        seed: int = 0,
    ) -> "Benchmarks":
        asked = [analogies] if isinstance(analogies, str | os.PathLike) else analogies or ()
        return cls(
            [] if pairs is None else pair_sets_from(pairs, encoding=encoding, columns=columns),
            [read_questions(os.fspath(source), encoding=encoding) for source in asked],
            check_seed(seed),
            None if against is None else vectors_from(against, encoding=encoding),
        )

    @property
    def is_asked(self) -> bool:
        return bool(self.sets or self.questions or self.rival)

    def score_points(self, words: list[str], points: Points) -> Results:
        """By hyperbolic distance, from coordinates that are exact at any radius."""
        bearing = 1 if points.space_dim == 2 else slice(1, None)

        def closeness(first: Floats, second: Floats) -> Floats:
            return -distances(*(Points(at[..., 0], at[..., bearing]) for at in (first, second)))

        polar = np.column_stack([points.r, points.bearing])
        return self.score(WordVectors(words, polar), closeness)

    def score(self, vectors: WordVectors, similarity: Similarity = cosine) -> Results:
        if similarity is not cosine and self.questions:
            raise InputError("Analogies add vectors, which has no meaning for fitted coordinates.")
        sets = self.sets if self.sets or self.questions else resolve_pairs()
        results = [asdict(score(vectors, s, seed=self.seed, similarity=similarity)) for s in sets]
        if self.rival:
            for pairs, row in zip(sets, results, strict=True):
                found = difference(
                    vectors, self.rival, pairs, seed=self.seed, similarities=(similarity, cosine)
                )
                row["against"] = asdict(found)
        for questions in self.questions:
            results += map(asdict, score_analogies(vectors, questions, seed=self.seed))
        return results
