"""Compares constants of `align` and of its default guide by held-out text, and not by ratings.

python -m benchmarks.matcher_settings --corpus CORPUS '{"min_count": 500}' --corpus sample \
'{"preset": "map"}' --changes '{}' '{"kernel._NEIGHBOURS": 50}'

Every other stretch of a text makes the word graph. The rest gives each word ten partners twice
over: its company, the words of highest NPMI within ten tokens, and its stand-ins, those with the
likest PPMI within two. A score is the chance that the cosines of one disc's vectors put a partner
ahead of a random word, so .5 is chance. Settings are compared by the mean of all scores.
The winner must also keep the coherence and the stability that `benchmarks.topics` measures.
"""

import argparse
import json
import time
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple
from unittest import mock

import numpy as np

import rhg_graph as rg
from benchmarks.quality import spread
from rhg_graph.api.options import names_of, with_preset
from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.graphs import WordGraph
from rhg_graph.core.reuse import reusing
from rhg_graph.corpus.bpmi import bpmi_graph
from rhg_graph.corpus.corpus import Corpus, read_corpus
from rhg_graph.corpus.counts import Cooccurrences, count_pairs
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.pmi import pmi, representation
from rhg_graph.matching import align
from rhg_graph.matching.bearings import own_bearings
from rhg_graph.matching.guide import directions
from rhg_graph.vectors.neighbours import unit_rows

TINY_RUNS = ['--corpus corpus.txt {} --seeds 1 --changes {"kernel._NEIGHBOURS":5}']
STRETCH = 1_000
PARTNERS = 10


class Case(NamedTuple):
    """Half a text's graph, and the partners that the other half gives each word."""

    graph: WordGraph
    company: Integers
    stand_ins: Integers


def half_counts(corpus: Corpus, options: CorpusOptions, half: int) -> Cooccurrences:
    tokens = np.concatenate(list(corpus.batches(2**20)))
    kept = tokens[np.arange(len(tokens)) // STRETCH % 2 == half]

    class Half(Corpus):
        def batches(self, size):
            return (kept[at : at + size] for at in range(0, len(kept), size))

    return count_pairs(Half(**vars(corpus)), options)


def partners(likeness: Floats) -> Integers:
    """Pairs of a word and one of its likest, both ways round, lest hubs be everyone's partners."""
    np.fill_diagonal(likeness, 0)
    words = np.arange(len(likeness)).repeat(PARTNERS)
    best = np.argpartition(-likeness, PARTNERS)[:, :PARTNERS].ravel()
    pairs = np.array([words, best])[:, likeness[words, best] > 0]
    return np.hstack([pairs, pairs[::-1]])


def case_of(source: str, counting: dict[str, Any]) -> Case:
    if preset := counting.pop("preset", None):
        counting = with_preset(preset, counting, names_of(CorpusOptions))
    options = CorpusOptions(**counting)
    corpus, plain = read_corpus(source, options), replace(options, subsample=None, weighting="flat")
    wide, narrow = (half_counts(corpus, replace(plain, window=each), 1) for each in (10, 2))
    npmi = np.zeros((len(corpus.vocabulary),) * 2, np.float32)
    npmi[wide.row, wide.column] = pmi(wide) / np.log(wide.row_sums.sum() / wide.counts)
    contexts = directions(representation(narrow, "ppmi").toarray())
    graph = bpmi_graph(half_counts(corpus, options, 0))
    return Case(graph, partners(npmi + npmi.T), partners(contexts @ contexts.T))


def standings(vectors: Floats) -> Floats:
    """The share of all rows that are less like row i than row j is. Ties are broken by chance."""
    rows, size = unit_rows(vectors), len(vectors)
    cosines = rows @ rows.T + 1e-6 * np.random.default_rng(0).random((size, size), np.float32)
    shares = np.empty((size, size), np.float16)
    np.put_along_axis(shares, np.argsort(cosines), np.linspace(0, 1, size), axis=1)
    return shares


def scores(case: Case, seed: int) -> list[float]:
    """Each seed also starts the layout afresh, or one lucky layout would decide."""
    with mock.patch.object(align, "own_bearings", partial(own_bearings, stream=seed)):
        shares = standings(rg.embed(rg.match(case.graph, seed=seed)).vectors)
    return [shares[*pairs].mean(dtype=float) for pairs in (case.company, case.stand_ins)]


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
        start = time.process_time()
        with ExitStack() as patches, reusing():
            for name, value in changes.items():
                value = np.array(value) if isinstance(value, list) else value
                patches.enter_context(mock.patch(f"rhg_graph.matching.{name}", value))
            found = np.array([[scores(case, s) for case in cases] for s in range(arguments.seeds)])
        cells = (f"company {a:.3f}, stand-ins {b:.3f}" for a, b in found.mean(axis=0))
        seconds = f"{time.process_time() - start:.0f} CPU s"
        print(changes, spread(found.mean(axis=(1, 2))), *cells, seconds, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
