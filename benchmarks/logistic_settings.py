"""How the logistic factorisations' settings are chosen: by the likelihood of held-out counts.

python -m benchmarks.logistic_settings CORPUS --min-count 500 '{}' '{"penalty": 8}'
python -m benchmarks.logistic_settings CORPUS --min-count 5 --word-order '{}' '{"steps": 60}'
"""

import argparse
import json
import time
from dataclasses import replace

import numpy as np
from scipy import sparse, special

from benchmarks.quality import preset_counting
from rhg_graph.corpus.bpmi import bpmi_graph
from rhg_graph.corpus.corpus import Corpus, read_corpus
from rhg_graph.corpus.counts import count_pairs, tally_corpus
from rhg_graph.corpus.options import CorpusOptions, order_options
from rhg_graph.corpus.pair_tables import KEY_BITS
from rhg_graph.vectors.logistic import Model, Settings, fit_logistic, fit_order
from rhg_graph.vectors.options import DEFAULT_DIM

TINY_RUNS = ["corpus.txt {}", "corpus.txt {} --word-order"]
HELD_OUT_ROWS = 2_000


def part(corpus: Corpus, *, held_out: bool) -> Corpus:
    """Every tenth stretch of the text, or the rest."""

    class Part(Corpus):
        def batches(self, size):
            return (b for at, b in enumerate(corpus.batches(20_000)) if (at % 10 == 0) == held_out)

    return Part(**vars(corpus))


def held_out_counts(corpus: Corpus, options: CorpusOptions) -> sparse.csr_array:
    found = tally_corpus(part(corpus, held_out=True), options, position=0, advance=float, threads=1)
    pairs = np.divmod(found.keys, 1 << KEY_BITS)
    counts = sparse.csr_array((found.counts, pairs), (len(corpus.vocabulary),) * 2)
    return (
        counts if options.is_ordered else sparse.triu(counts, 1, "csr") + sparse.triu(counts, 1).T
    )


def held_out_loss(model: Model, counts: sparse.csr_array) -> float:
    """Nats a held-out pair, where context j of word i has a chance in proportion to aⱼ·eˣ."""
    size = counts.shape[0]
    rows = np.random.default_rng(0).permutation(size)[:HELD_OUT_ROWS]
    scores = model.words[rows] @ model.contexts[-size:].T + np.log(model.noise[-size:])
    if len(model.words) == size:
        scores[np.arange(len(rows)), rows] = -1e4
    return -float((counts[rows] * special.log_softmax(scores, axis=1)).sum() / counts[rows].sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("settings", nargs="+", type=json.loads, help="changes, as JSON")
    parser.add_argument("--min-count", type=int)
    parser.add_argument("--counting", type=json.loads, default={}, help="changes, as JSON")
    parser.add_argument("--word-order", action="store_true", help="fit the narrow window")
    arguments = parser.parse_args()
    options = CorpusOptions(**preset_counting(arguments.min_count) | arguments.counting)
    corpus = read_corpus(arguments.corpus, options)
    graph = bpmi_graph(count_pairs(part(corpus, held_out=False), options))
    test = held_out_counts(corpus, order_options(options) if arguments.word_order else options)
    print(graph)
    for changes in arguments.settings:
        start, settings = time.process_time(), replace(Settings(), **changes)
        if arguments.word_order:
            model = fit_order(graph.word_order, DEFAULT_DIM // 2, 0, settings)
        else:
            model = fit_logistic(graph, DEFAULT_DIM, 0, settings)
        seconds, loss = time.process_time() - start, held_out_loss(model, test)
        print(f"{changes} | {seconds:.1f} CPU s | held-out loss {loss:.4f}", flush=True)


if __name__ == "__main__":
    main()
