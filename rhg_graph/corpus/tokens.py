"""What a token is, and how running text is cut into passages that hold whole tokens."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import regex
from numpy.typing import NDArray

from rhg_graph.core import limits
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.errors import InputError

# A token starts with a LETTER and runs on through LETTERs, MARKs and single inner JOINERs.
SEPARATOR, LETTER, MARK, JOINER, LINE_END = range(5)

# Stands for punctuation while phrases are sought, and is then dropped like a stop word.
PAUSE = "\x01"
# Stands for a hyphen that ends a wrapped line, until the whole text shows what it joins.
BROKEN = "\ufdd0"
# Ends the last line of a row or a string. No text holds a NUL, and it is part of no token.
DOCUMENT_END = "\0\n"

_PUNCTUATION = regex.compile(r"[[\p{P}\p{S}\x01]--[-‐‑'_·\u05f4]]", regex.V1)
_MAX_UNBROKEN_CHARACTERS = 4_000_000
# Soft hyphens, direction marks, variation selectors, the byte-order mark and their like.
_INVISIBLE = r"\xad\u034f\u061c\u200e\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff"
# Ligatures, the long s, Arabic's positional forms, and wide, narrow, bold or italic letters.
_SHAPES = r"Ĳĳſ\ufb00-\ufdc7\ufe70-\ufefc０-９Ａ-Ｚａ-ｚ\uff66-\uff9f\U0001d400-\U0001d7ff"
_TYPOGRAPHY = re.compile(f"[{_INVISIBLE}{_SHAPES}]")


@dataclass(frozen=True)
class Rules:
    """One way to find tokens: a change of spelling, then a pattern for each kind of character.

    Text may be cut after any match of `boundary` without changing its tokens.
    """

    normalise: Callable[[str], str]
    patterns: tuple[tuple[int, str], ...]
    boundary: str


@dataclass(frozen=True)
class Passage:
    """Normalised text that begins and ends between tokens, from `line` of `document`."""

    text: str
    rules: Rules
    document: str
    line: int


def _compose(text: str) -> str:
    return unicodedata.normalize("NFC", text.replace("\ufeff", ""))


@cache
def _plain(character: str) -> str:
    return (
        "" if re.match(f"[{_INVISIBLE}]", character) else unicodedata.normalize("NFKC", character)
    )


def is_turkish(text: str) -> bool:
    """Whether I is the capital of ı. Such text has about as many of ı, İ and ğ as of i and I."""
    if text.isascii():
        return False
    own = 2 * text.count("ı") + sum(map(text.count, "İğĞ"))
    return own > 1 + sum(map(text.count, "iI")) / 3


def _fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    # Turkish İ lowers to i and a second dot, which no one types.
    lowered = _TYPOGRAPHY.sub(lambda found: _plain(found[0]), text).lower().replace("i\u0307", "i")
    return _compose(lowered.replace("’", "'"))


WORDS = Rules(
    _fold,
    ((LETTER, r"[\p{L}\p{N}]+"), (MARK, r"\p{M}+"), (JOINER, rf"['_·\u05f4\u200c\u200d{BROKEN}]")),
    # Lowering Σ looks past case-ignorable punctuation, so that is no place to cut.
    boundary=r"[\s[\p{P}--[\p{Case_Ignorable}_]]]",
)
SPACED = Rules(_compose, ((LETTER, r"\S+"),), boundary=r"\s")
# Tokens given as a list, spaces and all, and then joined by NULs.
LISTED = Rules(_compose, ((LETTER, r"(?s).+"),), boundary=r"[\x00\n]")
_PUNCTUATED = replace(
    WORDS,
    normalise=lambda text: _PUNCTUATION.sub(f" {PAUSE} ", _fold(text)),
    patterns=(*WORDS.patterns, (LETTER, PAUSE)),
)


def rules_for(options: CorpusOptions) -> Rules:
    return SPACED if options.tokenised else _PUNCTUATED if options.phrases else WORDS


def text_ending(options: CorpusOptions) -> str:
    """The blank line after a row or a string, marked if documents must be told apart."""
    return f" {DOCUMENT_END}\n" if options.widespread or options.only_prose else "\n\n"


def line_ends(text: str) -> int:
    return sum(text.count(mark) for mark in "\n\r" if mark in text)


@cache
def character_kinds(rules: Rules, ascii_only: bool) -> NDArray[np.uint8]:
    """The kind of every code point."""
    size = 0x80 if ascii_only else 0x110000
    characters = np.arange(size, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    kinds = np.full(size, SEPARATOR, np.uint8)
    for kind, pattern in rules.patterns:
        for run in regex.finditer(pattern, characters):
            kinds[run.start() : run.end()] = kind
    kinds[0], kinds[ord("\n")] = SEPARATOR, LINE_END
    return kinds


def passages(
    document: str, blocks: Iterable[str], rules: Rules, *, line: int = 1, ends_line: bool = True
) -> Iterator[Passage]:
    """Re-cut blocks of any size at token boundaries."""
    last_boundary = regex.compile(rules.boundary, regex.REVERSE | regex.V1)
    rest = ""
    for block in blocks:
        if boundary := last_boundary.search(block):
            text, rest = rest + block[: boundary.end()], block[boundary.end() :]
            yield Passage(rules.normalise(text), rules, document, line)
            line += line_ends(text)
        else:
            rest += block
            if len(rest) > _MAX_UNBROKEN_CHARACTERS:
                raise token_too_long(document, line, rest)
    yield Passage(rules.normalise(rest) + "\n" * ends_line, rules, document, line)


def token_too_long(document: str, line: int, token: str) -> InputError:
    return InputError(
        f"{document}, line {line:,}, has a token of more than {limits.MAX_TOKEN_LENGTH:,} "
        f"characters, starting {token[:20]!r}. Remove it, or put spaces between its words."
    )
