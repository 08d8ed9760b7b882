"""Whether a text's words form communities beyond those that any order of its tokens gives.

Rewired copies would not do. The words in one window all meet, so even shuffled text has triangles.
"""

import numpy as np
from scipy import sparse

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import WordGraph, edges_among
from rhg_graph.corpus.options import CorpusOptions, distance_weights
from rhg_graph.evaluation.communities import FEWEST_TESTED, communities, stands_out
from rhg_graph.evaluation.geometric import copies_for

# The commonest words have the surest counts.
_WORDS = 300
# A long text's copies are cut short, which only gives them more modularity.
_MOST_PAIRS = 1e6
# A few fixed pairs, such as `e mail`, are no topics, so no edge weighs more than this quantile.
_HEAVIEST = 0.99


def has_topics(graph: WordGraph, seed: int) -> bool:
    """Whether the commonest words have more modularity than in copies with the tokens shuffled.

    An edge weighs the co-occurrences that it has beyond chance. A graph that does not tell how it
    was counted passes untested.
    """
    counting = {key: x for key, x in graph.settings.items() if key in ("window", "weighting")}
    if graph.totals is None or graph.counts is None or "window" not in counting:
        return True
    [linked] = np.nonzero(graph.degrees() * graph.totals)
    if len(linked) < FEWEST_TESTED:
        return True
    weights = np.array(distance_weights(CorpusOptions(**counting)), np.float64)
    # What one token adds to its word's total. Subsampling leaves the rarer words whole.
    rarer = graph.counts <= np.median(graph.counts[linked])
    reach = graph.totals[rarer].sum() / graph.counts[rarer].sum()
    tokens = graph.totals / reach
    common = np.argsort(-tokens, stable=True)[: min(_WORDS, np.count_nonzero(tokens))]
    kept, ends = edges_among(graph.ends, len(graph), common)
    if not kept.any():
        return False
    own = _modularity(ends, np.exp(graph.pmi[kept]), tokens[common], seed)
    tokens *= min(1, _MOST_PAIRS / (len(weights) + 1) / tokens[common].sum())
    counts = np.rint(tokens[common]).clip(min=1).astype(np.int64)
    length = round(counts.sum() * tokens.sum() / tokens[common].sum())
    random, copies = np.random.default_rng(seed), []
    for _ in range(copies_for(kept.sum())):
        lifts = _shuffled_lifts(counts, length, weights, reach, random)
        # Only as many edges as the graph has, whatever its shift or smoothing.
        best = np.argsort(-lifts.data, stable=True)[: kept.sum()]
        copies.append(_modularity(np.array(lifts.coords)[:, best], lifts.data[best], counts, seed))
    return stands_out(own, copies)


def _shuffled_lifts(
    counts: Integers, length: int, weights: Floats, reach: float, random: np.random.Generator
) -> sparse.coo_array:
    """How many times as often as by chance each two words meet, at random places in a text.

    Its lines end at random, as often as gives a token that `reach`.
    """
    trials = np.linspace(0, 1, 1_000)
    runs_on = np.interp(reach, 2 * np.polyval([*weights[::-1], 0], trials), trials)
    gaps = np.diff(np.sort(random.choice(length, counts.sum(), replace=False)), prepend=0)
    places = np.cumsum(gaps + len(weights) * (random.random(len(gaps)) > runs_on**gaps))
    size, by_distance = len(counts), np.r_[0, weights, 0]
    words, met = random.permutation(np.arange(size).repeat(counts)), np.zeros(size * size)
    for step in range(1, len(weights) + 1):
        weight = by_distance.take(places[step:] - places[:-step], mode="clip")
        met += np.bincount(words[step:] * size + words[:-step], weight, size * size)
    pairs = met.reshape(size, size)
    return sparse.coo_array(np.triu(pairs + pairs.T, 1) * length / reach / np.outer(counts, counts))


def _modularity(ends: Integers, lifts: Floats, counts: Floats | Integers, seed: int) -> float:
    excess = np.maximum(lifts - 1, 0) * counts[ends[0]] * counts[ends[1]]
    if not excess.any():
        return 0.0
    excess = excess.clip(max=np.quantile(excess, _HEAVIEST))
    links = sparse.csr_array((excess, tuple(ends)), shape=(len(counts),) * 2)
    return communities(links + links.T, seed)[0]
