"""Stored documents and vectors, read back with their texts and what encodes a new one."""

from collections.abc import Sequence

import numpy as np

from rhg_graph.core import limits
from rhg_graph.core.graphs import NeighbourGraph, WordGraph
from rhg_graph.core.kinds import DOCUMENTS
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.documents.encoders import BUILT_IN, CENTRE, Encoder, ModelEncoder, TermEncoder
from rhg_graph.documents.terms import terms_of
from rhg_graph.store.catalogue import StoredGraph, are_finite

_SETTINGS = ("neighbours", "text_field", "id_field", "passages", "encoder", "only_prose")


def check_room(graph: StoredGraph) -> None:
    """The driver makes an object of each number."""
    size, dim = graph.sizes()["words"], graph.setting("embed_dim")
    limits.check_memory(40 * size * dim, f"Reading {size:,} vectors", "Work without a database.")


def with_vectors(graph: StoredGraph, links: WordGraph, vectors: WordVectors) -> NeighbourGraph:
    """A node that has lost its vector gets zeros."""
    row_of = {word: row for row, word in enumerate(vectors.words)}
    padded = np.vstack([vectors.matrix, np.zeros_like(vectors.matrix[:1])])
    fields = dict(vars(links))
    fields["vectors"] = padded[[row_of.get(word, -1) for word in links.words]]
    own = {key: graph.setting(key) for key in _SETTINGS if key in graph.settings}
    fields["settings"] = links.settings | own | {"neighbours": graph.setting("neighbours")}
    if graph.kind is DOCUMENTS:
        found = {word: (text, whole) for word, text, whole in graph.run("read/texts")}
        fields["texts"] = [found[word][0] for word in links.words]
        wholes = [found[word][1] or word for word in links.words]
        fields["documents"] = wholes if wholes != links.words else None
    return NeighbourGraph(**fields)


def read_encoder(graph: StoredGraph, texts: Sequence[str] | None = None) -> Encoder | None:
    """What gave the documents their vectors, or the part of it that these `texts` need."""
    if graph.kind is not DOCUMENTS or "encoder" not in graph.settings:
        return None
    if (name := graph.setting("encoder")) != BUILT_IN:
        return ModelEncoder(name)
    asked = None if texts is None else [*{CENTRE, *(x for text in texts for x in terms_of(text))}]
    rows = {str(term): row for term, row in graph.run("read/terms", terms=asked)}
    rows = {CENTRE: rows.get(CENTRE), **rows}
    for term, row in rows.items():
        if not (are_finite(row) and len(row) == graph.setting("embed_dim")):
            raise graph.edited("load", f"The Term {term!r}", "vector", row, "a list of numbers")
    return TermEncoder(list(rows), np.array(list(rows.values()), np.float32))
