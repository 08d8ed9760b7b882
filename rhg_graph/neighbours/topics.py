"""The topics of documents or vectors: their members, names and order round the disc."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import Graph, NeighbourGraph
from rhg_graph.corpus.stop_words import function_words
from rhg_graph.documents.terms import count_terms
from rhg_graph.neighbours.clusters import NONE
from rhg_graph.sectors import Topic, name_from
from rhg_graph.vectors.neighbours import unit_rows

_KEY_WORDS, _TYPICAL = 10, 5


@dataclass(frozen=True)
class Cluster(Topic):
    """A topic that is found among vectors, and then given a sector of the overview.

    `nodes` are its members, the most typical first. Its `size` counts whole documents, each by
    the share of its text. If the nodes have text, `words` are key words.
    """

    nodes: list[str]
    size: float
    documents: list[str]
    parts: list["Cluster"]

    @property
    def subtopics(self) -> list["Cluster"]:
        return self.parts

    @property
    def members(self) -> list[str]:
        return self.nodes

    def as_row(self) -> dict[str, Any]:
        # A subtopic is a patch of its topic's sector, and has none of its own.
        parts = [{"name": x.name, "words": x.words, **x._counts()} for x in self.parts]
        return super().as_row() | self._counts() | {"subtopics": parts}

    def _counts(self) -> dict[str, Any]:
        return {"size": self.size, "documents": self.documents, "members": self.nodes}


def mixtures(graph: Graph, labels: Integers) -> tuple[list[str], Integers, sparse.csr_array]:
    """Each whole document, its first node, and the share of its text that has each label."""
    rows: dict[str, int] = {}
    row_of = np.array(
        [rows.setdefault(key, len(rows)) for key in getattr(graph, "wholes", graph.words)]
    )
    texts = getattr(graph, "texts", None)
    lengths = np.array(list(map(len, texts))) + 1.0 if texts else np.ones(len(graph))
    [held] = np.nonzero(labels != NONE)
    weights = lengths[held] / np.bincount(row_of[held], lengths[held])[row_of[held]]
    shape = len(rows), max(labels.max(), 0) + 1
    shares = sparse.csr_array((weights, (row_of[held], labels[held])), shape)
    return list(rows), np.unique(row_of, return_index=True)[1], shares


def described(
    graph: NeighbourGraph,
    theta: Floats,
    groups: Integers,
    parts: Integers,
    names: Mapping[int, str] | None = None,
) -> list[Cluster]:
    """The groups in the order of their mean angles on the map. `names` are those to keep."""
    describer = _Describer(graph, theta)
    _, pairs = np.unique(groups * (parts.max() + 2) + parts, return_inverse=True)
    pairs[groups == NONE] = NONE
    part_sizes = describer.sizes(pairs)

    def subtopics(nodes: Integers, start: float, stop: float) -> list[Cluster]:
        if len(set(pairs[nodes])) < 2:
            return []
        return describer.clusters(nodes, pairs, part_sizes, (start, stop), {}, None)

    [nodes] = np.nonzero(groups != NONE)
    sizes = describer.sizes(groups)
    return describer.clusters(nodes, groups, sizes, (0.0, 2 * np.pi), names or {}, subtopics)


def labels_of(graph: Graph, topics: Sequence[Topic]) -> Integers:
    """For each node, the position of its topic, or NONE."""
    found = {key: at for at, topic in enumerate(topics) for key in topic.members}
    return np.array([found.get(key, NONE) for key in graph.words])


class _Describer:
    def __init__(self, graph: NeighbourGraph, theta: Floats) -> None:
        self._graph, self._turns = graph, np.exp(1j * theta)
        self._is_distinct = graph.originals == np.arange(len(graph))
        if graph.texts:
            terms, counts = count_terms(graph.texts)
            plain = function_words(terms, counts.sum(axis=0))
            kept = [at for at, term in enumerate(terms) if term not in plain]
            self._terms = np.array(terms, object)[kept]
            self._has_term = (counts[:, kept] > 0).astype(np.float32)

    def sizes(self, labels: Integers) -> list[float]:
        sums = mixtures(self._graph, labels)[2].sum(axis=0).round(1).tolist()
        return [int(each) if each.is_integer() else each for each in sums]

    def clusters(
        self,
        nodes: Integers,
        labels: Integers,
        sizes: list[float],
        arc: tuple[float, float],
        names: Mapping[int, str],
        subtopics: Any,
    ) -> list[Cluster]:
        """Share out the `arc` among the groups of `nodes`, by how many distinct nodes each has."""
        graph, wholes = self._graph, self._graph.wholes
        groups = [nodes[labels[nodes] == label] for label in np.unique(labels[nodes])]
        # A part of the circle is opened opposite its middle, and the whole circle at 0.
        opening = -self._turns[nodes].sum() if subtopics is None else 1
        groups.sort(key=lambda x: np.angle(self._turns[x].sum() * np.conj(opening)) % (2 * np.pi))
        counts = np.cumsum([0, *(max(1, self._is_distinct[group].sum()) for group in groups)])
        bounds = (arc[0] + (arc[1] - arc[0]) * counts / counts[-1]).tolist()
        background = self._spread(nodes) if graph.texts else None
        found: list[Cluster] = []
        for group, start, stop in zip(groups, bounds, bounds[1:], strict=False):
            typical, label = self._typical_first(group), labels[group[0]]
            members = [graph.words[node] for node in typical]
            if background is None:
                words, labelled = members, graph.labels or graph.words
                naming = [labelled[node] or graph.words[node] for node in typical[:_KEY_WORDS]]
            else:
                naming = words = self._key_words(group, background)
            taken = [*names.values(), *(each.name for each in found)]
            found.append(
                Cluster(
                    name=names.get(label) or name_from(naming, taken),
                    start=start,
                    stop=stop % (2 * np.pi),
                    words=words,
                    nodes=members,
                    size=sizes[label],
                    documents=[*dict.fromkeys(wholes[node] for node in typical)][:_TYPICAL],
                    parts=subtopics(group, start, stop) if subtopics else [],
                )
            )
        return found

    def _typical_first(self, nodes: Integers) -> Integers:
        """By the cosine with their mean. Copies come last."""
        units, is_distinct = unit_rows(self._graph.vectors[nodes]), self._is_distinct[nodes]
        return nodes[np.lexsort((-(units @ units[is_distinct].sum(axis=0)), ~is_distinct))]

    def _spread(self, nodes: Integers) -> Floats:
        """The share of the distinct ones that have each term."""
        nodes = nodes[self._is_distinct[nodes]] if self._is_distinct[nodes].any() else nodes
        return self._has_term[nodes].sum(axis=0) / len(nodes)

    def _key_words(self, nodes: Integers, background: Floats) -> list[str]:
        """Those of the greatest p·log(p/q), with p and q their spread here and all around."""
        spread = self._spread(nodes)
        [held] = np.nonzero(spread)
        scores = spread[held] * np.log(spread[held] / np.maximum(background[held], 1e-9))
        best = np.lexsort((-spread[held], -scores))[:_KEY_WORDS]
        return self._terms[held[best]].tolist()
