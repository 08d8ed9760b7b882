"""How the constants of `align` are chosen: by held-out text, and not by ratings.

python -m benchmarks.matcher_settings --corpus CORPUS '{"min_count": 500}' --corpus sample \
'{"preset": "map"}' --changes '{}' '{"kernel._NEIGHBOURS": 50}'

Every other stretch of a text makes the word graph, and the rest gives logistic vectors to judge by.
Pairs are drawn as a set of ratings would have them, from the closest to the unrelated: a word, the
likelier the longer its vector, and its k-th nearest, where log k is uniform. The score is
Spearman's correlation between their cosines and those of one disc. The winner must also keep the
coherence and the stability that `benchmarks.topics` measures.
"""

import argparse
import json
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple
from unittest import mock

import numpy as np
from scipy import stats

import rhg_graph as rg
from benchmarks.quality import preset_counting, spread
from rhg_graph.api.options import names_of, with_preset
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import WordGraph
from rhg_graph.core.reuse import reusing
from rhg_graph.corpus.bpmi import bpmi_graph
from rhg_graph.corpus.corpus import Corpus, read_corpus
from rhg_graph.corpus.counts import count_pairs
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.matching import align
from rhg_graph.matching.bearings import own_bearings
from rhg_graph.vectors.logistic import logistic_vectors
from rhg_graph.vectors.neighbours import unit_rows

TINY_RUNS = ['--corpus corpus.txt {} --seeds 1 --changes {"kernel._NEIGHBOURS":5}']
STRETCH = 1_000
PAIRS = 60_000


class Case(NamedTuple):
    """Half a text's graph, some pairs of its words, and how alike the other half makes them."""

    graph: WordGraph
    pairs: Integers
    likeness: Floats


def half_graph(corpus: Corpus, options: CorpusOptions, half: int) -> WordGraph:
    tokens = np.concatenate(list(corpus.batches(2**20)))
    kept = tokens[np.arange(len(tokens)) // STRETCH % 2 == half]

    class Half(Corpus):
        def batches(self, size):
            return (kept[at : at + size] for at in range(0, len(kept), size))

    return bpmi_graph(count_pairs(Half(**vars(corpus)), options))


def case_of(source: str, counting: dict[str, Any]) -> Case:
    wide = preset_counting(None) | {"word_order": False}
    if preset := counting.pop("preset", None):
        counting, wide = with_preset(preset, counting, names_of(CorpusOptions)), {}
    options, random = CorpusOptions(**counting), np.random.default_rng(0)
    corpus = read_corpus(source, options)
    judge = logistic_vectors(half_graph(corpus, replace(options, **wide), 1))
    cosines, lengths = unit_rows(judge) @ unit_rows(judge).T, np.square(judge, dtype=float).sum(1)
    np.fill_diagonal(cosines, -2)
    words = random.choice(len(judge), PAIRS, p=lengths / lengths.sum())
    partners = np.argsort(-cosines)[words, (len(judge) ** random.random(PAIRS)).astype(int) - 1]
    pairs = np.array([words, partners])
    return Case(half_graph(corpus, options, 0), pairs, cosines[*pairs])


def score(case: Case, seed: int) -> float:
    """Each seed also starts the layout afresh, or one lucky layout would decide."""
    with mock.patch.object(align, "own_bearings", partial(own_bearings, stream=seed)):
        rows = unit_rows(rg.embed(rg.match(case.graph, seed=seed)).vectors)
    return stats.spearmanr(np.einsum("ij,ij->i", *rows[case.pairs]), case.likeness).statistic


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--corpus", nargs=2, action="append", required=True, metavar=("TEXT", "COUNTING_AS_JSON")
    )
    parser.add_argument(
        "--changes", nargs="+", type=json.loads, default=[{}], help="of constants, as JSON"
    )
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    cases = [case_of(text, json.loads(counting)) for text, counting in arguments.corpus]
    print(*(case.graph for case in cases), sep="\n")
    for changes in arguments.changes:
        with ExitStack() as patches, reusing():
            for name, value in changes.items():
                value = np.array(value) if isinstance(value, list) else value
                patches.enter_context(mock.patch(f"rhg_graph.matching.{name}", value))
            found = np.array([[score(case, s) for case in cases] for s in range(arguments.seeds)])
        print(changes, spread(found.mean(axis=1)), *map(spread, found.T), sep=" | ", flush=True)


if __name__ == "__main__":
    main()
