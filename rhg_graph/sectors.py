"""Topics: a map's circle is cut into sectors where its words change, and each is named.

The cuts maximise the modularity Σ_S (W(S) − γ·D(S)²), where W(S) is the share of the edges' weight
inside sector S and D(S) the share of their ends (Reichardt and Bornholdt 2006). Words that lie side
by side are joined some ρ times as often as by chance, and γ = (1 + ρ)/2. So a sector runs on for as
long as its words keep half of that excess. A broad topic is thinner than that throughout, so a cut
is then undone if the words on its two sides are joined nearly as often as those within each.

A network has γ = 1. Its map is fitted to these very edges, so ρ is high even within an even group.
Any graph has cuts of some modularity, so they stand only if chance does not explain them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from rhg_graph.core import progress
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import Graph, WordGraph, strengths, trusted_weights, undirected
from rhg_graph.core.kinds import NETWORK
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError
from rhg_graph.evaluation.communities import has_communities
from rhg_graph.evaluation.shuffled_text import has_topics
from rhg_graph.fitting.links import transitive_closure

# More names than this do not fit round a rim, unless they are asked for.
_MOST_UNASKED = 16
_SLICES = 360
_SIDE_BY_SIDE = 1 / 72
_NO_CHANGE = 0.8
# Few terms of a real ontology have more. Without a bound, a chain would cost its square.
_MOST_ANCESTORS = 64
_NAME_WORDS = 3
_NAME_LENGTH = 44


@dataclass(frozen=True)
class Topic:
    """The angles from `start` anticlockwise up to `stop`, which is the less if they pass 0.

    `words` are the keys of all the nodes there that have an edge, the most typical first.
    """

    name: str
    start: float
    stop: float
    words: list[str]

    @property
    def subtopics(self) -> Sequence["Topic"]:
        return ()

    @property
    def width(self) -> float:
        return (self.stop - self.start) % (2 * np.pi) or 2 * np.pi

    @property
    def members(self) -> list[str]:
        return self.words

    def as_row(self) -> dict[str, Any]:
        return {"name": self.name, "start": self.start, "stop": self.stop, "words": self.words}


def sector_of(theta: Floats, starts: Sequence[float] | Floats) -> Integers:
    """For each angle, the position of its sector among `starts`, which are in ascending order.

    >>> sector_of(np.array([0.5, 1.0, 4.0]), [1.0, 3.0]).tolist()
    [1, 0, 1]
    """
    return (np.searchsorted(starts, theta % (2 * np.pi), side="right") - 1) % len(starts)


def find_cuts(graph: Graph, theta: Floats, count: int | None, seed: int = 0) -> Floats:
    """Where each sector starts, in ascending order."""
    [linked] = np.nonzero(graph.degrees())
    if not len(linked):
        raise InputError("The graph has no edges, so it has no topics. Use one that has some.")
    angles, rank = np.unique(theta[linked] % (2 * np.pi), return_inverse=True)
    slices = min(_SLICES, len(angles))
    slice_of = rank * slices // len(angles)
    members = sparse.csr_array((np.ones(len(linked)), (slice_of, np.arange(len(linked)))))
    links = _links(graph)[linked][:, linked].astype(np.float64)
    between = (members @ links @ members.T).toarray()
    between /= between.sum() or 1
    chance = np.outer(between.sum(axis=1), between.sum(axis=1))
    apart = abs(np.subtract.outer(np.arange(slices), np.arange(slices)))
    near = np.minimum(apart, slices - apart) <= max(1, _SIDE_BY_SIDE * slices)
    near &= apart > 0
    excess = between[near].sum() / (chance[near].sum() or 1)
    gains = between - (1 if graph.kind is NETWORK else max(1, (1 + excess) / 2)) * chance
    counts = range(1, min(_MOST_UNASKED, slices) + 1)
    cuts = _best(gains, counts, np.arange(slices), least=min(_NAME_WORDS, slices))
    # A word is never joined to itself, which matters in a sector of few words.
    own = np.bincount(slice_of, (links.sum(axis=1) / (links.sum() or 1)) ** 2)
    cuts = _where_words_change(between, chance - np.diag(own), cuts)
    if count is not None:
        places = cuts if count <= len(cuts) else np.arange(slices)
        cuts = _best(gains, [min(count, slices)], places)
    firsts = np.searchsorted(np.arange(len(angles)) * slices // len(angles), cuts)
    gaps = (angles[firsts] - angles[firsts - 1]) % (2 * np.pi)
    starts = np.sort((angles[firsts] - gaps / 2) % (2 * np.pi))
    if count is not None or len(starts) == 1 or not isinstance(graph, WordGraph):
        return starts
    if graph.kind is NETWORK:
        groups = sector_of(theta, starts)
        noun, is_real = "network", has_communities(undirected(graph), groups, seed)
    else:
        noun, is_real = "text", has_topics(graph, seed)
    if not is_real:
        note_one_topic(f"Shuffled copies of this {noun} divide about as well as it does")
    return starts if is_real else starts[:1]


def note_one_topic(cause: str) -> None:
    progress.note(f"{cause}, so it is left as one topic. {argument('count')} divides it anyway.")


def _where_words_change(between: Floats, chance: Floats, cuts: Integers) -> Integers:
    while len(cuts) > 1:
        members = np.eye(len(cuts))[np.searchsorted(cuts, np.arange(len(between)), "right") - 1]
        lift = members.T @ between @ members / np.maximum(members.T @ chance @ members, 1e-30)
        across, within = np.roll(lift, 1, axis=0).diagonal(), lift.diagonal()
        likeness = across / np.maximum(np.sqrt(within * np.roll(within, 1)), 1e-30)
        if likeness.max() < _NO_CHANGE:
            break
        cuts = np.delete(cuts, likeness.argmax())
    return cuts


def _best(gains: Floats, counts: Sequence[int], places: Integers, least: int = 1) -> Integers:
    """The first slice of each sector, among `places`, for the best of these `counts` of sectors.

    Dynamic programming is exact for each first cut, of which the best is sought.
    """
    size = len(gains)
    sums = np.pad(np.tile(gains, (2, 2)).cumsum(axis=0).cumsum(axis=1), (1, 0))
    # worth[a, b] is the gain of one sector from slice a up to b.
    worth = np.add.outer(sums.diagonal(), sums.diagonal()) - 2 * sums
    # A sliver gains a little by chance, and is too small to name.
    narrowest = max(least, size // (2 * max(*counts, _MOST_UNASKED)))
    worth[np.tril_indices_from(worth, narrowest - 1)] = -np.inf
    worth[:, ~np.isin(np.arange(len(worth)) % size, places)] = -np.inf

    def opened_at(first: int) -> tuple[float, list[int]]:
        table = worth[first : first + size + 1, first : first + size + 1]
        totals, before = [table[0]], []
        for _ in range(max(counts) - 1):
            extended = totals[-1][:, None] + table
            before.append(extended.argmax(axis=0))
            totals.append(extended.max(axis=0))
        sectors = max(counts, key=lambda number: round(totals[number - 1][size], 12))
        cuts = [size]
        for choices in reversed(before[: sectors - 1]):
            cuts.append(int(choices[cuts[-1]]))
        return round(totals[sectors - 1][size], 12), sorted((first + cut) % size for cut in cuts)

    # Only the cuts near the first are bent by it, so the others are good places to open the circle.
    firsts = places.tolist() if len(places) <= _MOST_UNASKED else opened_at(int(places[0]))[1]
    return np.array(max(map(opened_at, firsts))[1])


def name_sectors(graph: Graph, theta: Floats, starts: Sequence[float] | Floats) -> list[Topic]:
    """A topic for each sector. A node without edges is in none, since its angle says nothing.

    A word's typicality is the share of its edges' weight that stays in the sector, less the share
    that would by chance, times the logarithm of its count. A hub's edges lead everywhere, so it
    scores little however common it is. A node without a count has its number of edges instead.
    """
    sector, links = sector_of(theta, starts), _links(graph).tocoo()
    totals = np.bincount(links.row, links.data, len(graph))
    is_inside = sector[links.row] == sector[links.col]
    chance = (np.bincount(sector, totals) / (totals.sum() or 1))[sector]
    share = np.bincount(links.row, links.data * is_inside, len(graph)) / (totals + 1e-30)
    counts = getattr(graph, "counts", None)
    sizes = np.bincount(links.row, minlength=len(graph)) if counts is None else counts
    order = np.lexsort((-sizes, -((share - chance) * np.log1p(sizes)).round(9)))
    order = order[graph.degrees()[order] > 0]
    labels: list[Any] = graph.labels or graph.words
    # Labels that most nodes share are classes, which would give several sectors one name.
    given = [label for label in labels if label]
    labels = labels if len(set(given)) > len(given) / 2 else graph.words
    topics: list[Topic] = []
    for number, start in enumerate(starts):
        held, stop = order[sector[order] == number], starts[(number + 1) % len(starts)]
        names = [labels[node] or graph.words[node] for node in held[: 10 * _NAME_WORDS]]
        name = name_from(names, taken=[topic.name for topic in topics])
        topics.append(Topic(name, float(start), float(stop), [graph.words[i] for i in held]))
    return topics


def name_from(names: list[str], taken: list[str]) -> str:
    """The first few that say something new: `tax` makes `taxes` and `tax_cut` needless.

    >>> name_from(["tax", "taxes", "tax_cut", "budget", "deficit", "debt"], [])
    'tax, budget, deficit'
    """
    chosen: list[str] = []
    for name in names:
        parts = [part for each in chosen for part in each.split("_")]
        if not any(_is_same(a, b) for a in name.split("_") for b in parts):
            chosen.append(name)
    del chosen[_NAME_WORDS:]
    while len(chosen) > 1 and len(", ".join(chosen)) > _NAME_LENGTH:
        chosen.pop()
    name = ", ".join(chosen) or "empty"
    return f"{name} ({len(taken) + 1})" if name in taken else name


def _is_same(a: str, b: str) -> bool:
    short, long = sorted((a, b), key=len)
    stem = short[: max(3, len(short) - 1)]
    return a == b or (long.isalpha() and 2 < len(short) >= len(long) - 3 and long.startswith(stem))


def _links(graph: Graph) -> sparse.csr_array:
    if isinstance(graph, WordGraph):
        return graph.adjacency(
            strengths(graph.pmi) if graph.kind is NETWORK else trusted_weights(graph)
        )
    # With all its descendants as neighbours, the top of a branch is its most typical term.
    closed = transitive_closure(graph, _MOST_ANCESTORS)
    upper = sparse.csr_array(
        (np.ones(closed.edge_count), (closed.child, closed.ancestor)), shape=(len(graph),) * 2
    )
    return upper + upper.T
