"""Hard-wrapped text: telling it, and joining its lines into paragraphs."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

# Enough to get past a book's title pages and contents.
SAMPLE_CHARACTERS = 50_000

_SOFT_LINE_END = re.compile(r"\n(?![^\S\n]*\n)")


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
