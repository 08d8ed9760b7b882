"""The coherence of `--preset map`'s topics beside gensim's LDA, and how stable the map is.

python -m benchmarks.topics CORPUS [--text-field FIELD] [--seeds N]

LDA gets the same tokens, vocabulary and number of topics. Long documents give it few examples, so
it is also trained on short passages, and every model is scored on both.
"""

import argparse
import time
from collections.abc import Sequence
from itertools import combinations

from benchmarks.harness import TINY, machine  # isort: split

import numpy as np
from gensim.corpora import Dictionary
from gensim.models import LdaModel

import rhg_graph as rg
from rhg_graph.api.options import names_of, with_preset
from rhg_graph.core.arrays import Floats
from rhg_graph.corpus._lexicon_kernels import BREAK
from rhg_graph.corpus.corpus import read_corpus
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.matching.bearings import own_bearings
from rhg_graph.matching.guide import guide_for

TINY_RUNS = ["corpus.txt --seeds 2"]
Texts = list[list[str]]

TOP = 10
PASSAGE = 50
SECTOR = np.radians(30)


def documents_of(source: str, text_field: str | None) -> Texts:
    """Each line, as the words of the preset's vocabulary."""
    settings = with_preset("map", {"text_field": text_field}, names_of(CorpusOptions))
    corpus = read_corpus(source, CorpusOptions(**settings))
    ranks, words = np.concatenate(list(corpus.batches(2**20))), corpus.vocabulary.words
    lines = np.split(ranks, np.flatnonzero(ranks == BREAK))
    return [found for line in lines if (found := [words[rank] for rank in line[line >= 0]])]


def lda_topics(texts: Texts, count: int, seed: int) -> Texts:
    words = Dictionary(texts)
    model = LdaModel(
        list(map(words.doc2bow, texts)),
        num_topics=count,
        id2word=words,
        passes=1 if TINY else max(20, 4_000 // len(texts)),
        iterations=1 if TINY else 200,
        alpha="auto",
        eta="auto",
        eval_every=None,
        random_state=seed,
    )
    return [[word for word, _ in model.show_topic(topic, TOP)] for topic in range(count)]


def npmi(topics: Texts, texts: Texts) -> float:
    """The mean NPMI of each topic's pairs of words, by the texts that hold both.

    Two words that are in every text are independent, and score 0. gensim's `c_npmi` gives them −1,
    which would wrong LDA on a few long documents.
    """
    bags, scores = list(map(set, texts)), []
    for topic in topics:
        holds = np.array([[word in bag for bag in bags] for word in topic], float)
        joint, pairs = holds @ holds.T / len(bags), np.triu_indices(len(topic), 1)
        both, chance = joint[pairs], np.outer(joint.diagonal(), joint.diagonal())[pairs]
        with np.errstate(divide="ignore", invalid="ignore"):
            each = np.log(both / chance) / -np.log(both)
        scores.append(np.select([both == 0, both == 1], [-1, 0], each).mean())
    return float(np.mean(scores))


def kept_together(layouts: Sequence[Floats]) -> str:
    """Of the pairs of words that are close in one layout, the share that are in another."""
    within = [np.cos(np.subtract.outer(each, each)) > np.cos(SECTOR) for each in layouts]
    binned = [np.equal.outer(each // SECTOR, each // SECTOR) for each in layouts]
    shares = [
        [np.triu(a & b, 1).sum() / np.triu(a, 1).sum() for a, b in combinations(close, 2)]
        for close in (binned, within)
    ]
    return f"{spread(shares[0])} in one of twelve fixed sectors, {spread(shares[1])} within 30°"


def spread(values: Sequence[float]) -> str:
    return f"{np.mean(values):.3f} ± {np.std(values, ddof=1):.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--text-field")
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    print(machine())
    graph = rg.word_graph(arguments.corpus, text_field=arguments.text_field, preset="map")
    documents, seeds = documents_of(arguments.corpus, arguments.text_field), range(arguments.seeds)
    passages = [text[i : i + PASSAGE] for text in documents for i in range(0, len(text), PASSAGE)]
    print(f"{len(graph):,} words, {len(documents):,} documents, {len(passages):,} passages")

    start = time.perf_counter()
    maps = [rg.match(graph, seed=seed) for seed in seeds]
    ours = [[words[:TOP] for words in rg.topics(each).words] for each in maps]
    rows = {"topics": (ours, time.perf_counter() - start)}
    for name, texts in ("LDA on documents", documents), ("LDA on passages", passages):
        start = time.perf_counter()
        found = [lda_topics(texts, len(ours[seed]), seed) for seed in seeds]
        rows[name] = found, time.perf_counter() - start
    print("Topics for each seed:", *map(len, ours))
    for name, (runs, seconds) in rows.items():
        scores = [spread([npmi(run, texts) for run in runs]) for texts in (documents, passages)]
        distinct = np.mean([len(set().union(*run)) / sum(map(len, run)) for run in runs])
        print(
            f"{name}: NPMI {scores[0]} over documents, {scores[1]} over passages; "
            f"{distinct:.0%} of top words distinct; {seconds / len(seeds):.1f} s",
            flush=True,
        )

    print("Between seeds:", kept_together([each.to_frame().theta.to_numpy() for each in maps]))
    vectors, degrees = guide_for(graph, "ppmi").for_neighbours, graph.degrees()
    layouts = [own_bearings(vectors, degrees, stream) for stream in seeds]
    print("Between the layout's own random starts:", kept_together(layouts))


if __name__ == "__main__":
    main()
