"""The definitions, written as slowly and plainly as possible."""

from collections import Counter

from rhg_graph.corpus.build import word_graph
from rhg_graph.corpus.options import CorpusOptions


def graph_of(source, **options):
    return word_graph([source], CorpusOptions(**{"min_count": 1, **options}))


def contents(graph):
    """The words with their counts, in order, and the count on each edge."""
    edges = zip(graph.source, graph.target, graph.pair_counts.tolist(), strict=True)
    return (
        list(zip(graph.words, graph.counts.tolist(), strict=True)),
        {(graph.words[i], graph.words[j]): count for i, j, count in edges},
    )


def count_slowly(lines, min_count=1, window=2):
    counts = Counter(word for line in lines for word in line)
    words = sorted((w for w in counts if counts[w] >= min_count), key=lambda w: (-counts[w], w))
    pairs = Counter()
    for line in lines:
        for position, right in enumerate(line):
            for left in line[max(0, position - window) : position]:
                if min(counts[left], counts[right]) >= min_count:
                    pairs[left, right] += 1
                    pairs[right, left] += 1
    return [(word, counts[word]) for word in words], pairs


def expected_contents(lines, **options):
    words, pairs = count_slowly(lines, **options)
    rank = {word: index for index, (word, _) in enumerate(words)}
    sums = Counter()
    for (word, _), count in pairs.items():
        sums[word] += count
    total = sums.total()
    return words, {
        (i, j): count
        for (i, j), count in pairs.items()
        if rank[i] < rank[j] and count * total > sums[i] * sums[j]
    }
