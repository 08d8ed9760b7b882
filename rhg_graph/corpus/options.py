"""How text becomes counts. Light to import, so that the command line can check flags first."""

import math
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, ClassVar

from rhg_graph.core import limits
from rhg_graph.core.options import Options, above, option, seed_option, switch, whole
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError
from rhg_graph.io.document_formats import DOCUMENT_FORMATS
from rhg_graph.io.formats import TEXT, sheet_option
from rhg_graph.io.opening import codec_for

AUTO = "auto"
WEIGHTINGS = ("flat", "linear", "harmonic")
MAX_COUNT = 2**63 - 1
CONDITION = re.compile(r"(.+?)(!=|<=|>=|==?|<|>)(.*)", re.DOTALL)

# Harmonic weights are multiples of 1/lcm(1 … window), which soon outgrows 64 bits.
_MAX_HARMONIC_WINDOW = 20


# Recorded only where they are used.
_OPTIONAL = "only_prose", "paragraphs", "unwrap", "phrases", "widespread", "word_order"


def _field(name: str, value: object) -> str:
    if not isinstance(value, str | int) or isinstance(value, bool) or not str(value).strip():
        raise InputError(f"{name} must be a field's name or a column's number, not {value!r}.")
    return str(value).strip()


def _conditions(name: str, given: Any) -> tuple[str, ...] | None:
    """
    >>> _conditions("where", {"year": [1990, 1991]}), _conditions("where", "a>1")
    (('year=1990', 'year=1991'), ('a>1',))
    """
    if isinstance(given, Mapping):
        given = [f"{key}={each}" for key, value in given.items() for each in _listed(value)]
    for each in (listed := _listed(given)):
        if not isinstance(each, str) or not CONDITION.fullmatch(each):
            raise InputError(f"{name} takes FIELD=VALUE, such as party=Green, not {each!r}.")
    return tuple(listed) or None


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _size(name: str, value: Any) -> int | str:
    if value == AUTO:
        return AUTO
    number = int(value) if isinstance(value, str) and value.isdecimal() else value
    return limits.check_integer(f"{name}, unless it is {AUTO},", number, 1, limits.MAX_WORDS)


def _name_or_words(name: str, value: Any) -> str | tuple[str, ...]:
    if isinstance(value, str | os.PathLike):
        return os.fspath(value)
    words = tuple(value) if isinstance(value, Iterable) else (value,)
    if not all(isinstance(word, str) for word in words):
        raise InputError(f"{name} must be a language, a file, or a list of words.")
    return words


@dataclass(frozen=True, kw_only=True)
class TextOptions(Options):
    """How text becomes tokens, and which of them are near enough to pair."""

    format: str | None = option(
        None,
        "Default: what the extension or the first line says.",
        choices=(TEXT, *DOCUMENT_FORMATS),
    )
    text_field: str | None = option(
        None,
        "The field or column that holds each row's text; in CoNLL-U, form or lemma.",
        _field,
    )
    sheet: str | None = sheet_option()
    where: Any = option(
        None,
        "Read only the rows with FIELD=VALUE; also !=, <, <=, > and >=. May be repeated.",
        _conditions,
    )
    only_prose: bool = option(
        False,
        "Leave out addresses, handles, tags, subtitles' times and Project Gutenberg's licence.",
        switch,
    )
    paragraphs: bool = option(
        False, "Read hard-wrapped text: only a blank line ends a line.", switch
    )
    unwrap: bool = option(False, "Read by paragraphs only what looks hard-wrapped.", switch)
    stop_words: Any = option(
        None,
        "Drop a language's function words, those of the language that fits (auto), numbers, or "
        "the words in a file. Commas part several.",
        _name_or_words,
    )
    phrases: bool = option(False, "Join words that go together, as in united_states.", switch)
    max_words: Any = option(
        None, "Keep at most so many words, or with auto as many as the text can place.", _size
    )
    min_count: int | None = option(
        None,
        "Keep words seen this often. Default: 500 for text8, else what leaves a few thousand.",
        whole(1, MAX_COUNT),
    )
    widespread: bool = option(
        False, "Leave out words that rest on one or two documents, or on copies of them.", switch
    )
    window: int = option(
        2, "Pair tokens at most this far apart on a line.", whole(1, limits.MAX_WINDOW)
    )
    subsample: float | None = option(
        None, "Thin out words more frequent than this, such as 1e-4.", above(0, 1)
    )
    tokenised: bool = option(False, "Split on white space only; keep capitals.", switch)
    encoding: str = option("utf-8", "The encoding of text files.")
    seed: int = seed_option()

    def __post_init__(self) -> None:
        super().__post_init__()
        codec_for(str(self.encoding))


@dataclass(frozen=True, kw_only=True)
class CorpusOptions(TextOptions):
    """With how the pairs are counted."""

    weighting: str = option(
        "flat",
        "The weight of a pair d apart: flat is 1, linear is window − d + 1, harmonic is 1/d.",
        choices=WEIGHTINGS,
    )
    drop_rare: bool = option(False, "Remove rare words before windowing.", switch)
    smoothing: float = option(1.0, "The power of context counts; 0.75 is usual.", above(0, 1))
    shift: float = option(1.0, "Join words whose PMI exceeds log of this.", above(0))
    word_order: bool = option(
        False, "Also count which words closely follow which, for logistic to use.", switch
    )

    is_ordered: ClassVar[bool] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.weighting == "harmonic":
            limits.check_integer("A harmonic window", self.window, 1, _MAX_HARMONIC_WINDOW)

    def settings(self, stop_words: str | None) -> dict[str, Any]:
        """Plain values to record. `format` is left out, since a stored graph has one of its own."""
        values = {each.name: getattr(self, each.name) for each in fields(CorpusOptions)}
        values |= {key: values[key] or None for key in _OPTIONAL}
        values |= {"stop_words": stop_words, "where": self.where and list(self.where)}
        return {key: x for key, x in values.items() if x is not None and key != "format"}


@dataclass(frozen=True, kw_only=True)
class OrderOptions(CorpusOptions):
    """How `word_order` is counted: in a narrow window, where a pair differs from its reverse."""

    window: int = 2
    weighting: str = "linear"

    is_ordered = True


def order_options(wide: CorpusOptions) -> OrderOptions:
    """The little words next to a word tell its grammar, so fewer of them are thinned out."""
    subsample = wide.subsample and min(10 * wide.subsample, 1)
    return OrderOptions(subsample=subsample, drop_rare=wide.drop_rare, seed=wide.seed)


def distance_weights(options: CorpusOptions) -> list[int]:
    """What a pair 1, 2, … `window` apart adds: whole numbers, since PMI ignores a common factor.

    >>> distance_weights(CorpusOptions(window=3, weighting="harmonic"))
    [6, 3, 2]
    """
    distances = range(1, options.window + 1)
    if options.weighting == "harmonic":
        return [math.lcm(*distances) // distance for distance in distances]
    return list(reversed(distances)) if options.weighting == "linear" else [1] * options.window


def fewer_pairs() -> str:
    return f"Raise {argument('min_count')}, or narrow {argument('window')}."
