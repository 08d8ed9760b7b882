"""Finding a typed word in a vocabulary."""

import difflib
from collections.abc import Sequence
from functools import cached_property

from rhg_graph.errors import InputError
from rhg_graph.files.cells import clean_name, shown


class Lookup:
    """Finds a word as written, else the first that differs only in capitals, accents' encoding, or
    an underscore for a space. Vocabularies list their commonest words first.

    >>> lookup = Lookup(["us", "US", "New_York"])
    >>> lookup.find("US"), lookup.find("Us"), lookup.find("new york"), lookup.find("them")
    (1, 0, 2, None)
    """

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        self._exact = {word: row for row, word in enumerate(words)}

    def find(self, word: str) -> int | None:
        row = self._exact.get(word)
        return self._folded.get(fold(word)) if row is None else row

    def require(self, word: str) -> int:
        """Like `find`, but an unknown word is an InputError that offers close spellings."""
        if not isinstance(word, str):
            raise InputError(f"A word must be text, not {word!r}.")
        row = self.find(word)
        if row is not None:
            return row
        close = difflib.get_close_matches(fold(word), self._folded, n=5, cutoff=0.7)
        offers = ", ".join(shown(self._words[self._folded[key]]) for key in close)
        remedy = f"Did you mean {offers}?" if close else "Try a more common word."
        raise InputError(f"{shown(word)} is not among the {len(self._words):,} words. {remedy}")

    @cached_property
    def _folded(self) -> dict[str, int]:
        return {fold(self._words[row]): row for row in reversed(range(len(self._words)))}


def fold(word: str) -> str:
    return clean_name(word).casefold().replace(" ", "_").replace("’", "'")
