"""What `match` and `embed` work on, read from the store."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from rhg_graph import progress
from rhg_graph.corpus.word_graph import WordGraph
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.reading import StoredDisc, read_disc, read_word_graph


@dataclass(frozen=True, eq=False)
class BothGraphs:
    words: WordGraph
    disc: StoredDisc
    sizes: dict[str, int]


def read_both(graph: StoredGraph) -> BothGraphs:
    graph.require_points()
    with graph.reading(), progress.stage("Reading both graphs"), ThreadPoolExecutor(1) as pool:
        sizes = graph.warn_if_edited("load")
        disc = pool.submit(read_disc, graph)
        return BothGraphs(read_word_graph(graph, with_pair_counts=True), disc.result(), sizes)
