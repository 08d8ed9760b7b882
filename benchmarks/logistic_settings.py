"""How the logistic factorisation's settings are chosen: by held-out counts, WS353 and MEN.

python -m benchmarks.logistic_settings CORPUS --min-count 500 --holdout '{}' '{"penalty": 8}'
python -m benchmarks.logistic_settings CORPUS --min-count 5 '{}' '{"steps": 60}'
"""

import argparse
import json
import time
from dataclasses import replace

import numpy as np
from scipy import sparse, special

from benchmarks.quality import preset_counting
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.corpus.bpmi import bpmi_graph
from rhg_graph.corpus.corpus import read_corpus
from rhg_graph.corpus.counts import Cooccurrences, count_pairs
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.evaluation.pair_sets import resolve_pairs
from rhg_graph.evaluation.scores import point_score
from rhg_graph.vectors.logistic import Model, Settings, fit_logistic
from rhg_graph.vectors.options import DEFAULT_DIM

TINY_RUNS = ["corpus.txt {} --holdout --pairs pairs.tsv"]
HELD_OUT_ROWS = 2_000


def split(corpus, options: CorpusOptions) -> tuple[Cooccurrences, sparse.csr_array]:
    """The counts of the text without every tenth stretch of it, and those of the stretches."""

    def part(held_out: bool) -> Cooccurrences:
        class Part(type(corpus)):
            def batches(self, size):
                return (
                    b for at, b in enumerate(corpus.batches(20_000)) if (at % 10 == 0) == held_out
                )

        return count_pairs(Part(**vars(corpus)), options)

    test, size = part(True), len(corpus.vocabulary)
    upper = sparse.triu(sparse.coo_array((test.counts, (test.row, test.column)), (size, size)), 1)
    return part(False), sparse.csr_array(upper + upper.T)


def held_out_loss(model: Model, counts: sparse.csr_array) -> float:
    """Nats a held-out pair, where context j of word i has a chance in proportion to aⱼ·eˣ."""
    rows = np.random.default_rng(0).permutation(counts.shape[0])[:HELD_OUT_ROWS]
    scores = model.words[rows] @ model.contexts.T + np.log(model.noise, dtype=np.float32)
    scores[np.arange(len(rows)), rows] = -1e4
    return -float((counts[rows] * special.log_softmax(scores, axis=1)).sum() / counts[rows].sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("settings", nargs="+", type=json.loads, help="changes, as JSON")
    parser.add_argument("--min-count", type=int)
    parser.add_argument("--counting", type=json.loads, default={}, help="changes, as JSON")
    parser.add_argument("--pairs", nargs="+", default=["WS353", "MEN"])
    parser.add_argument("--holdout", action="store_true", help="train on nine tenths")
    arguments = parser.parse_args()
    options = CorpusOptions(**preset_counting(arguments.min_count) | arguments.counting)
    corpus, sets = read_corpus(arguments.corpus, options), resolve_pairs(arguments.pairs)
    counts, test = (
        split(corpus, options) if arguments.holdout else (count_pairs(corpus, options), None)
    )
    graph = bpmi_graph(counts)
    print(graph)
    for changes in arguments.settings:
        start = time.process_time()
        model = fit_logistic(graph, DEFAULT_DIM, 0, replace(Settings(), **changes))
        cells = [f"{time.process_time() - start:.1f} CPU s"]
        vectors = WordVectors(graph.words, model.words[:, :-2] - model.words[:, :-2].mean(axis=0))
        cells += [f"{pairs.name} {point_score(vectors, pairs):.3f}" for pairs in sets]
        cells += [] if test is None else [f"held-out loss {held_out_loss(model, test):.4f}"]
        print(changes, *cells, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
