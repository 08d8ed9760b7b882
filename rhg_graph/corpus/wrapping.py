"""Hard-wrapped text: telling it, joining its lines into paragraphs, and mending its words."""

import re
from collections.abc import Container, Iterable, Iterator
from itertools import pairwise

import regex

from rhg_graph.corpus.tokens import BROKEN

# Enough to get past a book's title pages and contents.
SAMPLE_CHARACTERS = 50_000

_SOFT_LINE_END = re.compile(r"\n(?![^\S\n]*\n)")
# A capital after a small letter, as in Anglo-Saxon, starts a word of its own.
_BREAK = regex.compile(
    r"([-‐\xad])(?<=[\p{L}\p{M}].)(?!(?<=\p{Ll}.)\s*\p{Lu})[ \t]{0,80}[\r\n][ \t]{0,80}(?=\p{L})"
)
_LONGEST_BREAK = 170


def is_hard_wrapped(text: str) -> bool:
    """Whether most lines end in mid-sentence, just where their next word would not have fitted."""
    lines = [line.rstrip() for line in text[:SAMPLE_CHARACTERS].split("\n")[:-1]]
    lengths = sorted(len(line) for line in lines if line)
    if len(lengths) < 10 or not re.search(r"[.,] \w", text):
        return False
    width = lengths[len(lengths) * 3 // 4]
    broken = sum(
        len(line) + 1 + len(following.split()[0]) >= width and line[-1] not in '.!?"”'
        for line, following in pairwise(lines)
        if line and following
    )
    return 30 <= width <= 140 and broken > len(lengths) / 2


def unwrapped(blocks: Iterable[str]) -> Iterator[str]:
    r"""The text with only the line ends that a blank line follows.

    The others become carriage returns, which are white space, but still count in line numbers.

    >>> "".join(unwrapped(["a\nb\n", " \nc\n"]))
    'a\rb\n \rc\n'
    """
    held = ""
    for block in blocks:
        text, held = held + block, ""
        last = text.rfind("\n")
        if last >= 0 and not text[last:].strip():
            # Whether that line is blank is not yet known.
            yield _SOFT_LINE_END.sub("\r", text[: last + 1])[:-1]
            held = "\n"
        else:
            yield _SOFT_LINE_END.sub("\r", text)
    yield held


def with_breaks_marked(blocks: Iterable[str]) -> Iterator[str]:
    """The text, in which the halves round a hyphen at a line's end are one token."""
    held = ""
    for block in blocks:
        text = _BREAK.sub(lambda found: "" if found[1] == "\xad" else BROKEN, held + block)
        yield text[:-_LONGEST_BREAK]
        held = text[-_LONGEST_BREAK:]
    yield held


def mended(token: str, words: Container[str]) -> list[str]:
    """A broken token is one word, unless the text has both its halves as words and not the whole.

    >>> [mended(x, {"well", "known"}) for x in (f"em{BROKEN}bank", f"well{BROKEN}known")]
    [['embank'], ['well', 'known']]
    """
    whole, halves = token.replace(BROKEN, ""), token.split(BROKEN)
    return halves if whole not in words and all(half in words for half in halves) else [whole]
