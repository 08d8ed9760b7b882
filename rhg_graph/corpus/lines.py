"""Text that a Python caller holds in memory, as a stream of passages."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import chain, groupby
from typing import Any

from rhg_graph.corpus import reading
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.tokens import LISTED, Passage, passages, rules_for
from rhg_graph.errors import InputError

DOCUMENT = "the text"

_NOT_A_SEQUENCE = (bytes, os.PathLike, Mapping, Set)
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_lines(lines: Iterable[str | Sequence[str]], options: CorpusOptions) -> Iterator[Passage]:
    """A line is a string or a list of tokens. One string is taken as the whole text."""
    if isinstance(lines, str):
        lines = [lines]
    if not _is_sequence(lines) or hasattr(lines, "columns"):
        raise InputError(
            f"A {type(lines).__name__} is not lines of text. "
            "Give strings or lists of tokens, such as one column of a table."
        )
    numbered = enumerate(lines, start=1)
    for is_text, run in groupby(numbered, lambda pair: isinstance(pair[1], str)):
        first = next(run)
        texts = (_text_of(*pair) for pair in chain([first], run))
        rules = rules_for(options) if is_text else LISTED
        yield from passages(DOCUMENT, _blocks(texts), rules, line=first[0])


def _is_sequence(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, _NOT_A_SEQUENCE)


def _text_of(number: int, line: Any) -> str:
    if isinstance(line, str):
        text = line.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n")
        readable = "\0" not in text
    else:
        tokens = list(line) if _is_sequence(line) else [line]
        try:
            text = "\0".join(tokens)
        except TypeError as error:
            odd = next(token for token in tokens if not isinstance(token, str))
            raise InputError(
                f"Line {number:,} holds {odd!r:.40}, which is not a string. Drop or convert it."
            ) from error
        readable = "\n" not in text and text.count("\0") == max(len(tokens) - 1, 0)
    if not readable or (not text.isascii() and _SURROGATE.search(text)):
        raise InputError(
            f"Line {number:,} holds a NUL, half a surrogate pair, or a line end inside a token. "
            "Check how the text was decoded and split."
        )
    return text + "\n"


def _blocks(texts: Iterable[str]) -> Iterator[str]:
    """Short lines gathered, and long ones cut, to about the size of a file's blocks."""
    size = reading.BLOCK_BYTES
    gathered, length = [], 0
    for text in texts:
        for start in range(0, len(text), size):
            gathered.append(text[start : start + size])
            length += len(gathered[-1])
            if length >= size:
                yield "".join(gathered)
                gathered, length = [], 0
    yield "".join(gathered)
