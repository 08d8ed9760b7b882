"""The baseline: skip-gram with negative sampling (Mikolov et al. 2013), trained by gensim."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rhg_graph.core import limits, progress
from rhg_graph.core.spelling import argument
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.corpus._lexicon_kernels import BREAK
from rhg_graph.corpus.corpus import RARE, Corpus
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.linalg.threads import thread_count
from rhg_graph.vectors.options import DEFAULT_DIM

NEGATIVES = 5
EPOCHS = 5
# gensim's default. It also narrows each window at random and smooths the noise by 0.75.
SUBSAMPLE = 1e-3
# gensim silently ignores whatever follows the 10,000th token of a sentence.
MAX_SENTENCE = 10_000
BATCH_TOKENS = 1 << 18


@dataclass(frozen=True)
class Sentences:
    """Each line's vocabulary words, in lists of at most MAX_SENTENCE. It can be iterated again.

    Rare words are left out, as gensim itself would do before windowing. Nothing is subsampled.
    """

    corpus: Corpus
    advance: progress.Advance = lambda tokens: None

    def __iter__(self) -> Iterator[list[str]]:
        spellings = np.array(self.corpus.vocabulary.words, object)
        unfinished = np.empty(0, np.int32)
        for batch in self.corpus.batches(BATCH_TOKENS):
            tokens = np.concatenate([unfinished, batch[batch != RARE]])
            words = spellings.take(tokens).tolist()
            start = 0
            for end in np.flatnonzero(tokens == BREAK).tolist():
                for cut in range(start, end, MAX_SENTENCE):
                    yield words[cut : min(cut + MAX_SENTENCE, end)]
                start = end + 1
            while len(words) - start >= MAX_SENTENCE:
                yield words[start : start + MAX_SENTENCE]
                start += MAX_SENTENCE
            unfinished = tokens[start:]  # Empty at last, since a corpus ends in a BREAK.
            self.advance(len(batch))


def sgns_vectors(
    corpus: Corpus, options: CorpusOptions, *, dim: int = DEFAULT_DIM, threads: int | None = None
) -> WordVectors:
    """Train on the corpus's own tokens and vocabulary, with the window and seed of `options`.

    gensim's threads update the vectors without locks, so only `threads=1` repeats exactly.
    """
    from gensim.models import Word2Vec

    dim = limits.check_integer(argument("dim"), dim, 1, limits.MAX_DIMENSIONS)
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
        workers=threads or thread_count(),
        seed=int(np.random.SeedSequence(options.seed).generate_state(1)[0]),  # gensim takes 32 bits
    )
    model.build_vocab_from_freq(dict(zip(words, counts, strict=True)))
    with progress.stage("Training SGNS", EPOCHS * len(corpus.spool)) as advance:
        model.train(Sentences(corpus, advance), total_words=sum(counts), epochs=EPOCHS)
    return WordVectors(words, model.wv[words])
