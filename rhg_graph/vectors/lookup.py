"""Finding a typed word in a vocabulary."""

from collections.abc import Sequence
from functools import cached_property

from rhg_graph.files.cells import clean_name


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

    @cached_property
    def _folded(self) -> dict[str, int]:
        return {fold(self._words[row]): row for row in reversed(range(len(self._words)))}


def fold(word: str) -> str:
    return clean_name(word).casefold().replace(" ", "_").replace("’", "'")
