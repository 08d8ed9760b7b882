"""`run`: every step in turn, each reading from the store what the last one wrote."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

from rhg_graph.errors import InputError
from rhg_graph.store.connection import Connection
from rhg_graph.workflows.catalogue import describe
from rhg_graph.workflows.embed import embed_stored
from rhg_graph.workflows.evaluate import Benchmarks
from rhg_graph.workflows.load import LoadRequest, load
from rhg_graph.workflows.match import match_stored
from rhg_graph.workflows.stats import stats
from rhg_graph.workflows.step_checks import check_embed, check_match


class Pipeline:
    """Checks every step's settings at once, so that a late mistake does not cost a whole load."""

    def __init__(
        self,
        request: LoadRequest,
        *,
        exact: bool,
        match_method: str,
        discs: int,
        embed_method: str,
        dim: int | None,
        power: float,
        pairs: Sequence[str],
    ) -> None:
        if request.directed:
            raise InputError("A hierarchy has no points to match. Use `load`, then `fit`.")
        check_match(method=match_method, discs=discs)
        check_embed(method=embed_method, dim=dim, power=power, discs=discs)
        self.example_word = "king"
        self._request, self._exact = request, exact
        self._match: dict[str, Any] = {"method": match_method, "discs": discs}
        self._embed: dict[str, Any] = {"method": embed_method, "dim": dim, "power": power}
        corpus = request.corpus
        self._benchmarks = Benchmarks.read(pairs, (), encoding=corpus.encoding, seed=corpus.seed)

    def steps(self, connection: Connection) -> Iterator[tuple[str, Any, float]]:
        """Yield each step's name, result and seconds as it finishes."""
        start = time.perf_counter()
        for step, result in self._results(connection):
            yield step, result, time.perf_counter() - start
            start = time.perf_counter()

    def _results(self, connection: Connection) -> Iterator[tuple[str, Any]]:
        seed = self._request.corpus.seed
        graph = load(connection, self._request)
        yield "load", describe(graph)
        yield "stats", stats(graph, exact=self._exact, seed=seed)
        yield "match", match_stored(graph, **self._match)
        vectors, description = embed_stored(graph.reopened(), **self._embed)
        if self.example_word not in vectors.words:
            self.example_word = vectors.words[len(vectors.words) // 10]
        yield "embed", description
        yield "evaluate", self._benchmarks.score(vectors)
