"""Each word's tokens, gathered document by document."""

import numpy as np

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.corpus._lexicon_kernels import BREAK
from rhg_graph.linalg.compiling import compiled

# A token's context is this many tokens on either side of it, within its line.
REACH = 2
# The columns that describe the latest document of each word.
DOCUMENT, TOKENS, CONTEXT, LEAD = range(4)


@compiled()
def _context(tokens: Integers, at: int) -> int:
    mixed = np.uint64(0)
    for step in (-1, 1):
        token = tokens[at]
        for distance in range(1, REACH + 1):
            if token != BREAK:
                token = tokens[at + step * distance]
            mixed = (mixed ^ mixed >> np.uint64(29)) + np.uint64(token + 3)
            mixed *= np.uint64(0x9E3779B97F4A7C15)
    return int(np.int64(mixed >> np.uint64(32)))


@compiled()
def _close(word: int, latest: Integers, by_context: Floats, squares: Floats) -> None:
    by_context[word, latest[word, CONTEXT] % by_context.shape[1]] += latest[word, TOKENS]
    squares[word] += float(latest[word, TOKENS]) ** 2
    latest[word, TOKENS] = latest[word, LEAD] = 0


@compiled()
def gather(
    tokens: Integers, documents: Integers, latest: Integers, by_context: Floats, squares: Floats
) -> None:
    """Token `REACH + i` is in `documents[i]`. The last row stands for all words together.

    A word's usual context in a document is found by Boyer and Moore's majority vote.
    """
    for i, document in enumerate(documents):
        if tokens[REACH + i] < 0:
            continue
        context = _context(tokens, REACH + i)
        for word in (int(np.int64(tokens[REACH + i])), len(latest) - 1):
            if latest[word, DOCUMENT] != document:
                _close(word, latest, by_context, squares)
                latest[word, DOCUMENT] = document
            if latest[word, LEAD] == 0:
                latest[word, CONTEXT] = context
            latest[word, LEAD] += 1 if latest[word, CONTEXT] == context else -1
            latest[word, TOKENS] += 1


@compiled()
def close_all(latest: Integers, by_context: Floats, squares: Floats) -> None:
    for word in range(len(latest)):
        _close(word, latest, by_context, squares)
