"""Which columns of a table hold the two names and the number, going by their titles."""

import re
from collections.abc import Sequence

_NUMBERED = ("word", "w", "node", "id", "name", "term", "vertex", "v", "item", "concept")
_ENDS = ("source", "target"), ("src", "dst"), ("from", "to"), ("start", "end")
_FIRST = {
    *("child", "hyponym", "descendant", "u"),
    *(stem + mark for stem in _NUMBERED for mark in "1a"),
    *(first + tail for first, _ in _ENDS for tail in ("", "id", "node", "nodeid", "word")),
}
_SECOND = {
    *("ancestor", "parent", "hypernym", "destination", "v"),
    *(stem + mark for stem in _NUMBERED for mark in "2b"),
    *(second + tail for _, second in _ENDS for tail in ("", "id", "node", "nodeid", "word")),
}
# In order of preference: an exported word graph has both `pmi` and `count`.
_NUMBER = (
    *("weight", "pmi", "rating", "score", "similarity", "sim", "relatedness", "humanmean"),
    *("simlex999", "mean", "value", "count"),
)


def name_columns(titles: Sequence[str]) -> tuple[int, int] | None:
    """The positions of the two names, if both titles are well known.

    >>> name_columns(["", "Parent", "Child"]), name_columns(["cat", "dog"])
    ((2, 1), None)
    """
    keys = [_key(title) for title in titles]
    first = next((at for at, key in enumerate(keys) if key in _FIRST), None)
    second = next((at for at, key in enumerate(keys) if key in _SECOND), None)
    return None if first is None or second is None else (first, second)


def choose_columns(titles: Sequence[str], numeric: Sequence[bool]) -> tuple[int, ...] | None:
    """The positions of the names, then of the number if there is one. None if unclear.

    A column without a title, such as the index that pandas writes, is never chosen.
    """
    keys = [_key(title) for title in titles]
    titled = [at for at, title in enumerate(titles) if title]
    names = name_columns(titles)
    number = next((keys.index(key) for key in _NUMBER if key in keys), None)
    others = [at for at in titled if at != number]
    if names is None and len(titled) > 3:
        others = [at for at in others if not numeric[at]]
        if len(others) != 2:
            return None
    chosen = names or tuple(others[:2])
    if len(chosen) < 2:
        return tuple(titled) if len(titled) == 2 else None
    if number is not None:
        return (*chosen, number)
    rest = [at for at in titled if at not in chosen and keys[at] not in ("id", "index", "key")]
    candidates = [at for at in rest if numeric[at] or names is None]
    return (*chosen, *candidates) if len(candidates) < 2 else None


def _key(title: str) -> str:
    return re.sub(r"[\W_]", "", title.lower())
