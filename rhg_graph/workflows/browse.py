"""`browse`: a link that opens Neo4j Browser with a first query ready."""

from dataclasses import dataclass

from rhg_graph.store.browser import browser_url, link
from rhg_graph.store.catalogue import StoredGraph, list_graphs
from rhg_graph.store.connection import Connection
from rhg_graph.store.explore import explorations
from rhg_graph.store.reading import read_words
from rhg_graph.vectors.lookup import Lookup
from rhg_graph.workflows.explore import choose_graph

# Far enough down the vocabulary to be past the function words.
_CONTENT_RANK = 200


@dataclass(frozen=True)
class Visit:
    browser_url: str
    link: str
    query: str
    graph: str | None
    word: str | None


def plan_visit(connection: Connection, name: str | None, word: str | None) -> Visit:
    """Show a word's neighbours. With nothing stored or asked for, list the graphs."""
    if name or word or list_graphs(connection):
        graph = choose_graph(connection, name)
        name, word = graph.name, _first_word(graph, word)
        query = explorations()["neighbours"].filled({"graph": name, "word": word})
    else:
        query = explorations()["graphs"].text
    url = browser_url(connection)
    return Visit(url, link(url, connection, query), query, name, word)


def _first_word(graph: StoredGraph, asked: str | None) -> str:
    words = read_words(graph)
    if asked:
        return words[Lookup(words).require(asked)]
    usual = str(explorations()["neighbours"].defaults["word"])
    return usual if usual in words else words[min(_CONTENT_RANK, len(words) // 2)]
