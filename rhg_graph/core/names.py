"""The names of nodes: cleaning them, quoting them in messages, and finding a typed one."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, cached_property

from rhg_graph.core.limits import MAX_TOKEN_LENGTH
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError

_NO_BREAK_SPACE = re.compile("[\u00a0\u2007\u202f]")
_ELIDED = re.compile(r"(?:[cdjlmnst]|un|\w*(?:qu|ll))'(\w\w+)")
_PADDING = " \t\r\n\u200b\ufeff"
_LONGEST_CYCLE_SHOWN = 8
_MOST_IDS_SHOWN = 30


def clean_name(text: str) -> str:
    """The name as written, but composed (NFC), unpadded, and with ordinary spaces."""
    if text.isascii():
        return text.strip()
    return unicodedata.normalize("NFC", plain_spaces(text)).strip().strip(_PADDING)


def plain_spaces(text: str) -> str:
    return _NO_BREAK_SPACE.sub(" ", text)


def name_fault(name: str) -> str | None:
    if len(name) > MAX_TOKEN_LENGTH:
        return f"{shown(name)} is longer than {MAX_TOKEN_LENGTH:,} characters. Shorten it."
    return None if name else "a name is missing. Fill it in, or delete the row."


def shown(text: str) -> str:
    """`text` as a message quotes it."""
    return repr(text if len(text) <= 60 else text[:59] + "…")


def path_text(words: list[str], nodes: list[int]) -> str:
    names = [shown(words[node]) for node in nodes]
    if len(names) > _LONGEST_CYCLE_SHOWN:
        names[_LONGEST_CYCLE_SHOWN - 2 : -1] = ["…"]
    return " -> ".join(names)


class Lookup:
    """Finds a word as written, else the first that differs only in capitals, accents' encoding, or
    an underscore for a space. Vocabularies list their commonest words first.

    `labels` is called, for a label or None for each word, only when a word is not found as written.

    >>> lookup = Lookup(["us", "US", "New_York"])
    >>> lookup.find("US"), lookup.find("Us"), lookup.find("new york"), lookup.find("them")
    (1, 0, 2, None)
    """

    def __init__(
        self,
        words: Sequence[str],
        labels: Callable[[], Sequence[str | None] | None] = lambda: None,
        *,
        min_count: int = 1,
        widespread: bool = False,
        noun: str = "word",
    ) -> None:
        self._words, self._labels, self._min_count = words, cache(labels), min_count
        self._widespread, self._noun = widespread, noun
        self._exact = {word: row for row, word in enumerate(words)}

    def find(self, word: str) -> int | None:
        row = self._exact.get(word)
        if row is not None:
            return row
        # A text's tokens may have been lowered as Turkish is, and have lost their ligatures.
        turkish, plain = with_turkish_i(word).replace("İ", "i"), unicodedata.normalize("NFKC", word)
        keys = map(fold, (turkish, word, plain) if "I" in word else (word, turkish, plain))
        return next((self._folded[key] for key in keys if key in self._folded), None)

    def require(self, word: str) -> int:
        """Like `find`, but a label will do, and an unknown word is an InputError."""
        if not isinstance(word, str):
            raise InputError(f"A {self._noun} must be text, not {word!r}.")
        row = self.find(word)
        if row is not None:
            return row
        if f"{word}#1" in self._exact:
            raise InputError(f"{shown(word)} was cut into passages. Name one, such as {word}#1.")
        labels = {row: label for row, label in enumerate(self._labels() or ()) if label}
        for form in (clean_name, fold):
            typed = form(word)
            rows = [row for row, label in labels.items() if form(label) == typed]
            if len(rows) > 1:
                ids = ", ".join(repr(self._words[row]) for row in rows[:_MOST_IDS_SHOWN])
                ids += ", …" * (len(rows) > _MOST_IDS_SHOWN)
                raise InputError(
                    f"{shown(word)} is the label of {len(rows):,} nodes. Use one id: {ids}."
                )
            if rows:
                return rows[0]
        if (elided := _ELIDED.fullmatch(fold(word))) and (row := self.find(elided[1])) is not None:
            return row
        names = {fold(label): label for label in labels.values()}
        names |= {key: self._words[row] for key, row in self._folded.items()}
        close = difflib.get_close_matches(fold(word), names, n=5, cutoff=0.7)
        offers = ", ".join(shown(names[key]) for key in close)
        among, remedies = f"{self._noun}s", [f"Did you mean {offers}?"] if close else []
        lower = f"a lower {argument('min_count')}."
        if self._widespread:
            among, other = "common and widespread words", argument("widespread", False)
            remedies.insert(0, f"To keep more, load the text again with {other} and {lower}")
        elif self._min_count > 1:
            among = f"words that occur at least {self._min_count:,} times"
            remedies.insert(0, f"If it is rarer, load the text again with {lower}")
        remedy = " ".join(remedies) or "Check its spelling."
        raise InputError(f"{shown(word)} is not among the {len(self._words):,} {among}. {remedy}")

    @cached_property
    def _folded(self) -> dict[str, int]:
        return {fold(self._words[row]): row for row in reversed(range(len(self._words)))}


def with_turkish_i(text: str) -> str:
    """`text`, such that lowering it follows Turkish, where I is the capital of ı."""
    return text.replace("I\u0307", "İ").replace("I", "ı")


def fold(word: str) -> str:
    return clean_name(word).casefold().replace(" ", "_").replace("’", "'")
