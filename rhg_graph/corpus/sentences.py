"""A corpus as lists of words, which is how gensim takes it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rhg_graph.corpus._lexicon_kernels import BREAK
from rhg_graph.corpus.corpus import RARE, Corpus

# gensim silently ignores whatever follows the 10,000th token of a sentence.
MAX_SENTENCE = 10_000
BATCH_TOKENS = 1 << 18


@dataclass(frozen=True)
class Sentences:
    """Each line's vocabulary words, in lists of at most MAX_SENTENCE. It can be iterated again.

    Rare words are left out, as gensim itself would do before windowing. Nothing is subsampled.
    """

    corpus: Corpus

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
