"""Scores that are means over seeds, with intervals that allow for both pairs and seeds."""

from collections.abc import Sequence

import numpy as np

from rhg_graph.arrays import Floats, Integers
from rhg_graph.evaluation.pairs import PairSet
from rhg_graph.evaluation.ranks import resampled_spearman, spearman
from rhg_graph.evaluation.scores import RESAMPLES, cosine
from rhg_graph.report.thesis.findings import Benchmark, MeanScore
from rhg_graph.threads import spans, thread_map
from rhg_graph.vectors.lookup import Lookup
from rhg_graph.workflows.reproduce.pair_sets import known_as

_BATCH_VALUES = 1 << 16


class Scorer:
    """One set's pairs within a vocabulary, and the resamples that every method shares."""

    def __init__(self, words: list[str], pairs: PairSet, *, seed: int) -> None:
        find = Lookup(words).find
        rows = zip(map(find, pairs.first), map(find, pairs.second), pairs.ratings, strict=True)
        known = sorted(row for row in rows if None not in row)
        self._first, self._second, self._ratings = (
            np.array([row[column] for row in known]) for column in range(3)
        )
        used, random = len(known), np.random.default_rng([seed, len(known)])
        self.benchmark = Benchmark(
            name=pairs.name, known_as=known_as(pairs), used=used, total=len(pairs)
        )
        self._resamples = [
            random.multinomial(used, np.full(used, 1 / used), stop - start).astype(np.uint8)
            for start, stop in (spans(RESAMPLES, 1 + _BATCH_VALUES // used) if used > 1 else ())
        ]

    def score(self, runs: Sequence[Floats], drawn_runs: Integers) -> MeanScore | None:
        """None unless every run has a score. Column i of `drawn_runs` goes with resample i."""
        if self.benchmark.used < 2:
            return None
        cosines = np.array([self._cosines(matrix) for matrix in runs])
        observed = spearman(cosines, self._ratings)
        if np.isnan(observed).any():
            return None
        batches = [
            [resampled_spearman(values, self._ratings, counts) for values in cosines]
            for counts in (batch.astype(np.int64) for batch in self._resamples)
        ]
        resampled = np.take_along_axis(np.hstack(batches), drawn_runs, axis=0).mean(axis=0)
        return MeanScore(runs=observed.tolist(), resampled=resampled)

    def _cosines(self, matrix: Floats) -> Floats:
        return cosine(*(matrix[rows].astype(np.float64) for rows in (self._first, self._second)))


def mean_scores(
    method: str, runs: Sequence[Floats], scorers: Sequence[Scorer], *, seed: int
) -> dict[str, MeanScore]:
    """A method's score on each set that gives one.

    A resample draws pairs, the same for every method, and runs, the same on every set.
    """
    random = np.random.default_rng([seed, *method.encode()])
    drawn_runs = random.integers(len(runs), size=(len(runs), RESAMPLES))
    scores = thread_map(lambda scorer: scorer.score(runs, drawn_runs), scorers)
    return {s.benchmark.name: score for s, score in zip(scorers, scores, strict=True) if score}
