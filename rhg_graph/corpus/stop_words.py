"""Which words are dropped: a language's function words, numbers, or the user's own."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from rhg_graph.core import progress
from rhg_graph.core.arrays import Integers
from rhg_graph.core.folders import typed_path
from rhg_graph.core.names import shown, with_turkish_i
from rhg_graph.core.spelling import argument
from rhg_graph.corpus.options import AUTO
from rhg_graph.corpus.tokens import WORDS
from rhg_graph.errors import InputError, warn
from rhg_graph.io.opening import file_lines

NUMBERS, NONE = "numbers", "none"
# Function words are from a quarter to a half of most languages' running text.
_LEAST_SHARE = 0.15
# The Snowball project's lists start a comment with a bar.
_COMMENT = re.compile(r"(^|\s)(#(?!\w)|\|).*")
_ENTRY = re.compile(r'[^\s,;"]+')

# The languages on offer, with the common function words that their lists lack, and after a minus
# the words of content that they hold.
LANGUAGES = {
    "catalan": "al als del dels pel pels no ni ha han he hi ho li lo me ja més són seva seves "
    "aquest aquesta aquests aquestes això sobre fins -conseguir -conseguim -consegueixo "
    "-consigueix -consigueixen -consigueixes -llarg -mode -poder -últim -ús",
    "danish": "",
    "dutch": "we",
    "english": "",
    "french": "a cet cette ça elles leurs où si y -avions",
    "german": "-weg",
    "hindi": "-घर -वर्ग -साबुत -बाला",
    "indonesian": "untuk -kecil -percuma -wong",
    "italian": "-faccia",
    "japanese": "て た な ない だ か ん する ます こと いる ある れ さ へ や ね よ",
    "norwegian": "",
    "polish": "-kierunku -lat -nowe -roku -sposób",
    "portuguese": "",
    "russian": "это её ещё",
    "spanish": "si -estada -estadas -estado -estados -sentid -sentida -sentidas -sentido "
    "-sentidos -siente -sintiendo",
    "swedish": "ska -sitta",
    "turkish": "bir olan olarak önce sonra",
}
# The function words that lose their vowel before an apostrophe.
ELISIONS = {
    "catalan": "d l m n s t",
    "french": "c d j l m n s t qu jusqu lorsqu puisqu quoiqu",
    "italian": "c d l m n s t v un all coll dall dell nell sull gl agl dagl degl negl sugl anch "
    "com cos dov nessun qualcun quell quest senz tutt",
}


class StopWords:
    """What the option `stop_words` asks for. Files are read at once, to show a fault early."""

    def __init__(self, given: Any, encoding: str) -> None:
        self._own: set[str] = set()
        self._names: list[str] = []
        if isinstance(given, tuple):
            # Codes stay words here, since `de`, `it` and `no` are words too.
            names = {AUTO, NUMBERS, *_languages().values()}
            for name in (word for word in given if word.lower() in names):
                self._add(name, encoding)
            self._own = _folded(word for word in given if word.lower() not in names)
            self._names += ["custom"] * bool(self._own)
        elif given is not None:
            for part in [given] if typed_path(given).is_file() else given.split(","):
                self._add(part.strip(), encoding)

    def __bool__(self) -> bool:
        return bool(self._names)

    def choose_language(self, words: Sequence[str], counts: Integers) -> None:
        if AUTO in self._names:
            language = _language_of(list(map(WORDS.normalise, words)), counts)
            self._names = [language if name == AUTO else name for name in self._names]

    def parted(self, word: str) -> list[str]:
        """`l'eau` as `l` and `eau`, if one of the languages elides that word."""
        first, _, rest = word.partition("'")
        is_elided = any(first in ELISIONS.get(name, "").split() for name in self._names)
        if not (rest and is_elided) or word in self._own:
            return [word]
        return [first, *self.parted(rest)]

    def among(self, words: Sequence[str], counts: Integers) -> tuple[list[int], str | None]:
        """The positions of the stop words, and what to record them as."""
        folded, names = list(map(WORDS.normalise, words)), self._names
        listed = self._own.union(*(_list_of(name) for name in names if name in LANGUAGES))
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
        if name in (AUTO, NUMBERS, *LANGUAGES):
            self._names.append(name)
        elif typed_path(part).exists() and part:
            lines = (_COMMENT.sub("", line) for _, line in file_lines(part, encoding))
            if not (words := _folded(x for line in lines for x in _ENTRY.findall(line))):
                raise InputError(f"{part} is not a list of words in {encoding}. Write one a line.")
            self._own |= words
            self._names.append(Path(part).name)
        elif name != NONE:
            missing = "sound list for" if name in _languages() else "language or file"
            raise InputError(
                f"There is no {missing} {shown(part)}. {argument('stop_words')} takes a "
                f"file, {AUTO}, {NUMBERS}, {NONE}, or {', '.join(LANGUAGES)}."
            )


def _is_number(word: str) -> bool:
    return any(map(str.isdigit, word)) and not any(map(str.isalpha, word))


def function_words(words: list[str], counts: Integers) -> set[str]:
    """The numbers among `words`, and the function words of their language if it has a list."""
    best, is_common = _likeliest_language(words, counts)
    own = _list_of(best) if is_common and best in LANGUAGES else set()
    listed = {word.replace("ı", "i") for word in own}
    return {
        word for word in words if _is_number(word) or listed.issuperset(word.split("'"))
    } | listed


def _likeliest_language(words: list[str], counts: Integers) -> tuple[str, bool]:
    tokens = dict(zip(words, counts.tolist(), strict=True))
    # A list that is not offered still tells its language, so that Czech is not taken for Polish.
    # Malay shares its function words with Indonesian.
    languages = sorted(set(_languages().values()) - {"malaysian"})
    covered = {name: sum(tokens.get(word, 0) for word in _list_of(name)) for name in languages}
    best = max(languages, key=lambda name: (covered[name], name in LANGUAGES))
    return best, covered[best] >= _LEAST_SHARE * counts.sum()


def _language_of(words: list[str], counts: Integers) -> str:
    best, is_common = _likeliest_language(words, counts)
    if is_common and best in LANGUAGES:
        return best
    cause = (
        f"This text is most like {best.title()}, for whose function words there is no sound list"
        if is_common
        else "No language's function words are common in this text"
    )
    warn(
        f"{cause}, so they stay. To drop some, give {argument('stop_words')} a language or a file."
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
    listed = getattr(stopwords, key, None) or get_stop_words(language)
    changes = f"{LANGUAGES.get(language, '')} {ELISIONS.get(language, '')}".split()
    removed = {word[1:] for word in changes if word.startswith("-")}
    return _folded([*listed, *(word for word in changes if not word.startswith("-"))]) - removed


def _folded(words: Iterable[str]) -> set[str]:
    return {WORDS.normalise(x).strip() for word in words for x in (word, with_turkish_i(word))}
