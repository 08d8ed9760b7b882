"""`evaluate`: scores of stored vectors or fitted coordinates, or of anyone's vectors."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from rhg_graph import progress
from rhg_graph.corpus.word_graph import Hierarchy
from rhg_graph.errors import InputError
from rhg_graph.evaluation.analogies import QuestionSet, read_questions, score_analogies
from rhg_graph.evaluation.pairs import PairSet
from rhg_graph.evaluation.scores import cosine, difference, score
from rhg_graph.evaluation.sets import resolve_pairs
from rhg_graph.hyperbolic.fitted.distances import poincare_similarity
from rhg_graph.limits import check_seed
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.reading import read_hierarchy, read_vectors, read_word_graph
from rhg_graph.vectors.reading import read_vectors as read_vector_file
from rhg_graph.vectors.word_vectors import WordVectors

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
        pairs: Sequence[str],
        analogies: Sequence[str],
        *,
        encoding: str,
        seed: int,
        against: str | None = None,
    ) -> "Benchmarks":
        return cls(
            resolve_pairs(pairs, encoding=encoding) if pairs else [],
            [read_questions(source, encoding=encoding) for source in analogies],
            check_seed(seed),
            None if against is None else read_vector_file(against, encoding=encoding),
        )

    def score(self, vectors: WordVectors, *, hyperbolic: bool = False) -> Results:
        if hyperbolic and self.questions:
            raise InputError("Analogies add vectors, which has no meaning for fitted coordinates.")
        if hyperbolic and (np.linalg.norm(vectors.matrix, axis=1) > 1).any():
            raise InputError("Hyperbolic distance needs points inside the unit ball.")
        similarity = poincare_similarity if hyperbolic else cosine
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


def evaluate_stored(graph: StoredGraph, benchmarks: Benchmarks, *, what: str | None) -> Results:
    """Fitted coordinates are scored by hyperbolic distance, and on reconstructing their graph."""
    if what == "vectors" or (what is None and graph.coordinates_step == "embed"):
        return benchmarks.score(read_vectors(graph))
    fitted = read_vectors(graph, "fit")
    asked = benchmarks.sets or benchmarks.questions or not graph.is_hierarchy
    scores = benchmarks.score(fitted, hyperbolic=True) if asked else []
    return [*scores, _reconstruction(graph, fitted, benchmarks.seed)]


def _reconstruction(graph: StoredGraph, fitted: WordVectors, seed: int) -> dict[str, Any]:
    from rhg_graph.evaluation.reconstruction import reconstruction
    from rhg_graph.hyperbolic.fitted.hierarchies import transitive_closure

    with graph.reading("fit"):
        links = read_hierarchy(graph) if graph.is_hierarchy else read_word_graph(graph)
    if links.words != fitted.words:
        raise InputError(f"Some words have no coordinates. Run {graph.rerun('fit')}.")
    if isinstance(links, Hierarchy) and graph.settings.get("fit_closure"):
        links = transitive_closure(links)
    if held_out := graph.settings.get("fit_holdout"):
        progress.note(f"Reconstruction ranks every edge; {held_out:.0%} were not trained on.")
    return {"task": "reconstruction", **asdict(reconstruction(links, fitted.matrix, seed=seed))}
