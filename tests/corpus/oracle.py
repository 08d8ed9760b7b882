"""The definitions, written as slowly and plainly as possible."""

import math
from collections import Counter
from fractions import Fraction

import numpy as np

from rhg_graph.corpus.bpmi import word_graph_from_sources
from rhg_graph.corpus.options import CorpusOptions


def graph_of(source, **options):
    return word_graph_from_sources([source], CorpusOptions(**{"min_count": 1, **options}))


def zipf_lines(lines, length):
    rng = np.random.default_rng(0)
    return [[f"wörd{number}" for number in rng.zipf(1.4, length) % 500] for _ in range(lines)]


def contents(graph):
    """The words with their counts, in order, and the count on each edge."""
    edges = zip(graph.source, graph.target, graph.pair_counts.tolist(), strict=True)
    return (
        list(zip(graph.words, graph.counts.tolist(), strict=True)),
        {(graph.words[i], graph.words[j]): count for i, j, count in edges},
    )


def order_of(graph):
    """The count of each kept pair, and each word's totals as the first and as the second."""
    if graph.word_order is None:
        return None
    words, met = graph.words, graph.word_order.counts.todok()
    pairs = {(words[i], words[j]): count for (i, j), count in met.items()}
    return pairs, graph.word_order.totals.tolist()


def expected_order(lines, words, drop_rare):
    pairs, first, second = Counter(), Counter(), Counter()
    for line in lines:
        line = [word for word in line if word in words or not drop_rare]
        for d in 1, 2:
            for i, j in zip(line, line[d:], strict=False):
                if i in words and j in words:
                    for counter, key in (pairs, (i, j)), (first, i), (second, j):
                        counter[key] += 3 - d
    kept = {(i, j): n for (i, j), n in pairs.items() if n * pairs.total() > first[i] * second[j]}
    return (kept, [[side[word] for word in words] for side in (first, second)]) if kept else None


def count_slowly(lines, min_count=1, window=2, drop_rare=False, weighting="flat"):
    counts = Counter(word for line in lines for word in line)
    words = sorted((w for w in counts if counts[w] >= min_count), key=lambda w: (-counts[w], w))
    unit = math.lcm(*range(1, window + 1))
    pairs = Counter()
    for line in lines:
        line = [word for word in line if counts[word] >= min_count or not drop_rare]
        for d in range(1, window + 1):
            weight = {"flat": 1, "linear": window - d + 1, "harmonic": unit // d}[weighting]
            for left, right in zip(line, line[d:], strict=False):
                if min(counts[left], counts[right]) >= min_count:
                    pairs[left, right] += weight
                    pairs[right, left] += weight
    return [(word, counts[word]) for word in words], pairs


def expected_contents(lines, shift=1, **options):
    words, pairs = count_slowly(lines, **options)
    rank = {word: index for index, (word, _) in enumerate(words)}
    sums = Counter()
    for (word, _), count in pairs.items():
        sums[word] += count
    total = sums.total()
    return words, {
        (i, j): count
        for (i, j), count in pairs.items()
        if rank[i] < rank[j] and count * total > Fraction(str(shift)) * sums[i] * sums[j]
    }
