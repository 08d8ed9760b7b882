"""The terms of a document, in any script, and the passages that a long one is cut into."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, pairwise

import numpy as np
import regex
from scipy import sparse

from rhg_graph.corpus.tokens import WORDS

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_HAS_UNSPACED = regex.compile(f"[{_UNSPACED}]")
_RUN = regex.compile(rf"(?:[[{_UNSPACED}]&&\p{{L}}]\p{{M}}*)+", regex.V1)
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:'\p{L}+)?")
_ROUGH_WORD = regex.compile(rf"(?:[{_UNSPACED}]{{1,2}}|[^\s{_UNSPACED}]+)\s*")
_STOP = regex.compile(r"""\p{Sentence_Terminal}["”’)]*\s*$|\n\s*\n""")


def terms_of(text: str) -> list[str]:
    """Its words. Where a script has no spaces, each two characters in a row stand for one.

    >>> terms_of("Don't go, 东京大学!")
    ["don't", 'go', '东京', '京大', '大学']
    """
    text = WORDS.normalise(text)
    # A short text does not show whether its I is Turkish, so both its small letters count as one.
    text = text.replace("ı", "i")
    if text.isascii() or not _HAS_UNSPACED.search(text):
        return _WORD.findall(text)
    runs = [regex.findall(r"\X", run) for run in _RUN.findall(text)]
    pairs = (pair for run in runs for pair in (pairwise(run) if run[1:] else [run]))
    return [*_WORD.findall(_RUN.sub(" ", text)), *map("".join, pairs)]


def count_terms(
    texts: Sequence[str], known: Mapping[str, int] | None = None
) -> tuple[list[str], sparse.csr_array]:
    """The terms, and how often each text has each. With `known`, those are the columns."""
    columns = dict(known or {})
    indices, counts = [], []
    for text in texts:
        found = Counter(terms_of(text))
        kept = found if known is None else [term for term in found if term in columns]
        indices.append(np.array([columns.setdefault(x, len(columns)) for x in kept], np.int32))
        counts.append(np.array([found[term] for term in kept], np.float32))
    starts = np.cumsum([0, *map(len, indices)])
    entries = np.concatenate(counts), np.concatenate(indices), starts
    return list(columns), sparse.csr_array(entries, shape=(len(texts), len(columns)))


def cut_into_passages(text: str, size: int, longest: float) -> list[str]:
    """Parts of about `size` words that end with a sentence, if it has more than `longest`.

    >>> cut_into_passages("One two three. Four five six seven. Eight.", 4, 6)
    ['One two three.', 'Four five six seven. Eight.']
    """
    if len(text) <= longest or len(words := _ROUGH_WORD.findall(text)) <= longest:
        return [text]
    stops = np.array([0, *(at for at, word in enumerate(words, 1) if _STOP.search(word))])
    even = np.linspace(0, len(words), max(2, round(len(words) / size)) + 1)[1:-1].round()
    nearest = (stops[np.abs(stops - at).argmin()] for at in even)
    cuts = (int(x if abs(x - at) <= size / 3 else at) for x, at in zip(nearest, even, strict=True))
    ends = dict.fromkeys(chain([0], cuts, [len(words)]))
    return ["".join(words[start:stop]).strip() for start, stop in pairwise(ends)]
