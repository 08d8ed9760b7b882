"""The baseline: skip-gram with negative sampling (Mikolov et al. 2013), trained by gensim."""

from collections.abc import Iterator
from dataclasses import dataclass

import numba
import numpy as np

from rhg_graph import limits, progress
from rhg_graph.corpus.corpus import Corpus
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.sentences import Sentences
from rhg_graph.vectors.word_vectors import WordVectors

NEGATIVES = 5
EPOCHS = 5
# gensim's default. It also narrows each window at random and smooths the noise by 0.75.
SUBSAMPLE = 1e-3


def sgns_vectors(
    corpus: Corpus, options: CorpusOptions, *, dim: int = 200, threads: int | None = None
) -> WordVectors:
    """Train on the corpus's own tokens and vocabulary, with the window and seed of `options`.

    gensim's threads update the vectors without locks, so only `threads=1` repeats exactly.
    """
    from gensim.models import Word2Vec

    dim = limits.check_integer("The dimension", dim, 1, limits.MAX_DIMENSIONS)
    if threads is None:
        threads = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
    words, counts = corpus.vocabulary.words, corpus.vocabulary.counts.tolist()
    limits.check_memory(
        12 * dim * len(words), "SGNS", "Raise the minimum count, or use fewer dimensions."
    )
    model = Word2Vec(
        sg=1,
        vector_size=dim,
        window=options.window,
        negative=NEGATIVES,
        sample=options.subsample or SUBSAMPLE,
        min_count=1,
        workers=limits.check_integer("The number of threads", threads, 1, 4_096),
        seed=int(np.random.SeedSequence(options.seed).generate_state(1)[0]),  # gensim takes 32 bits
    )
    model.build_vocab_from_freq(dict(zip(words, counts, strict=True)))
    with progress.stage("Training SGNS", EPOCHS * sum(counts)) as advance:
        model.train(_Reported(Sentences(corpus), advance), total_words=sum(counts), epochs=EPOCHS)
    return WordVectors(words, model.wv[words])


@dataclass(frozen=True)
class _Reported:
    sentences: Sentences
    advance: progress.Advance

    def __iter__(self) -> Iterator[list[str]]:
        unreported = 0
        for sentence in self.sentences:
            yield sentence
            unreported += len(sentence)
            if unreported >= 10_000:
                self.advance(unreported)
                unreported = 0
        self.advance(unreported)
