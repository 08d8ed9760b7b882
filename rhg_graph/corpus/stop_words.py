"""Which words are dropped: a language's function words, numbers, or the user's own."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from rhg_graph.core import progress
from rhg_graph.core.arrays import Integers
from rhg_graph.core.folders import typed_path
from rhg_graph.core.names import shown
from rhg_graph.core.spelling import argument
from rhg_graph.corpus.options import AUTO
from rhg_graph.corpus.tokens import WORDS
from rhg_graph.errors import InputError, warn
from rhg_graph.io.opening import open_text

NUMBERS, NONE = "numbers", "none"
# Function words are from a quarter to a half of most languages' running text.
_LEAST_SHARE = 0.15
# The Snowball project's lists start a comment with a bar.
_COMMENT = re.compile(r"(^|\s)(#(?!\w)|\|).*")
_ENTRY = re.compile(r'[^\s,;"]+')


class StopWords:
    """What the option `stop_words` asks for. Files are read at once, to show a fault early."""

    def __init__(self, given: Any, encoding: str) -> None:
        self._own: set[str] = set()
        self._names: list[str] = []
        if isinstance(given, tuple):
            self._own, self._names = _folded(given), ["custom"]
        elif given is not None:
            for part in [given] if typed_path(given).is_file() else given.split(","):
                self._add(part.strip(), encoding)

    def __bool__(self) -> bool:
        return bool(self._names)

    def among(self, words: Sequence[str], counts: Integers) -> tuple[list[int], str | None]:
        """The positions of the stop words, and what to record them as."""
        folded, names = list(map(WORDS.normalise, words)), list(self._names)
        if AUTO in names:
            names[names.index(AUTO)] = _language_of(folded, counts)
        listed = self._own.union(*(_list_of(name) for name in names if name in _languages()))
        found = [
            position
            for position, word in enumerate(folded)
            if word in listed
            or ("'" in word and listed.issuperset(word.split("'")))
            or (NUMBERS in names and _is_number(word))
        ]
        described = ",".join(filter(None, names))
        if described:
            share = counts[found].sum() / counts.sum()
            progress.note(
                f"Dropped {len(found):,} stop words ({described}): {share:.0%} of tokens."
            )
        return found, described or None

    def _add(self, part: str, encoding: str) -> None:
        name = _languages().get(part.lower(), part.lower())
        if name in (AUTO, NUMBERS, *_languages()):
            self._names.append(name)
        elif typed_path(part).exists() and part:
            with open_text(part, encoding=encoding) as file:
                words = _folded(x for line in file for x in _ENTRY.findall(_COMMENT.sub("", line)))
            if not words or any("\0" in word for word in words):
                raise InputError(f"{part} is not a list of words in {encoding}. Write one a line.")
            self._own |= words
            self._names.append(Path(part).name)
        elif name != NONE:
            languages = ", ".join(sorted(set(_languages().values())))
            raise InputError(
                f"There is no language or file {shown(part)}. {argument('stop_words')} takes a "
                f"file, {AUTO}, {NUMBERS}, {NONE}, or {languages}."
            )


def _is_number(word: str) -> bool:
    return any(map(str.isdigit, word)) and not any(map(str.isalpha, word))


def _language_of(words: list[str], counts: Integers) -> str:
    tokens = dict(zip(words, counts.tolist(), strict=True))
    languages = sorted(set(_languages().values()))
    covered = {name: sum(tokens.get(word, 0) for word in _list_of(name)) for name in languages}
    best = max(languages, key=covered.__getitem__)
    if covered[best] >= _LEAST_SHARE * counts.sum():
        return best
    warn(
        "No language's function words are common in this text, so they stay. To drop some, give "
        f"{argument('stop_words')} a language or a file."
    )
    return ""


@cache
def _languages() -> dict[str, str]:
    """Each language's English name, by that name and by its code."""
    from stop_words import LANGUAGE_MAPPING

    return {"no": "norwegian", **LANGUAGE_MAPPING, **{x: x for x in LANGUAGE_MAPPING.values()}}


@cache
def _list_of(language: str) -> set[str]:
    """NLTK's list, as bm25s ships it, if there is one. Longer ones also drop `world` or `work`."""
    from bm25s import stopwords
    from stop_words import get_stop_words

    key = "STOPWORDS_EN_PLUS" if language == "english" else f"STOPWORDS_{language.upper()}"
    return _folded(getattr(stopwords, key, None) or get_stop_words(language))


def _folded(words: Iterable[str]) -> set[str]:
    return {WORDS.normalise(word).strip() for word in words}
