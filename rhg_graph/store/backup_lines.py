"""The lines of a backup, parsed in bounded memory, and the values that they may hold."""

import hashlib
import json
import re
from collections.abc import Iterator
from io import BufferedIOBase
from typing import Any

LONGEST_LINE = 16 << 20
USUAL_LINE = 1 << 20
# Version 1 put 200 nodes on a line however wide they were: about 70 MB with the widest vectors.
_LONGEST_OLD_LINE = 256 << 20
# A parsed `[]` takes twenty times the space of its text.
_MOST_BRACKETS = 1 << 20
_STRING = r'"(?:[^"\\]++|\\.)*+"'
_BATCH_START = re.compile(rf'\{{(?:"nodes"|"type": ?{_STRING}, ?"edges"): ?\[')
_SURROGATE = re.compile("[\ud800-\udfff]")


class DamageError(ValueError):
    """What is wrong with a backup, as a clause."""


class Lines:
    """Counts and hashes the lines as it parses them."""

    def __init__(self, file: BufferedIOBase) -> None:
        self._file = file
        self.number = 0
        self.digest = hashlib.sha256()
        self.line_digest = hashlib.sha256()

    def read(self, *, in_parts: bool = False) -> Iterator[dict[str, Any]]:
        """The next line's object, or nothing at the end. A long batch may come in parts."""
        self.line_digest = hashlib.sha256()
        if not (text := self._more(LONGEST_LINE)):
            return
        self.number += 1
        if len(text) < LONGEST_LINE or text.endswith("\n"):
            value, end = _parse(_bounded(text), 0)
            require(type(value) is dict and not text[end:].strip(), "it is not one JSON object")
            yield value
        elif in_parts and (start := _BATCH_START.match(text)):
            frame = _parse(start[0] + "]}", 0)[0]
            key = "nodes" if "nodes" in frame else "edges"
            yield from (frame | {key: items} for items in self._parts(text[start.end() :]))
        else:
            raise DamageError(f"it is longer than {LONGEST_LINE >> 20} MiB")

    def _parts(self, text: str) -> Iterator[list[Any]]:
        """The items of a list whose text has begun, about a usual line's worth at a time."""
        length = 0
        while length < _LONGEST_OLD_LINE:
            if not text.endswith("\n"):
                text += self._more(LONGEST_LINE + USUAL_LINE - len(text))
            items, end = [], 0
            _bounded(text)
            while end < USUAL_LINE:
                item, end = _parse(text, end + text.startswith(" ", end))
                items.append(item)
                if not text.startswith(",", end):
                    require(text[end:].rstrip() == "]}", "its list does not end")
                    yield items
                    return
                end += 1
            yield items
            text, length = text[end:], length + end
        raise DamageError(f"it is longer than {_LONGEST_OLD_LINE >> 20} MiB")

    def _more(self, size: int) -> str:
        data = self._file.readline(size)
        require(data.isascii(), "it is not ASCII")
        self.digest.update(data)
        self.line_digest.update(data)
        return data.decode()


def require(condition: object, fault: str) -> None:
    if not condition:
        raise DamageError(fault)


def is_name(name: Any) -> bool:
    """Whether Neo4j takes it as a label, a relationship's type or a property's key."""
    return type(name) is str and name != "" and "\0" not in name and _is_text(name)


def is_properties(properties: Any) -> bool:
    return type(properties) is dict and all(
        is_name(key) and is_value(value) for key, value in properties.items()
    )


def is_value(value: Any) -> bool:
    """A number, a truth value, text, or a list of one such kind."""
    if type(value) is float:
        return True
    items = value if type(value) is list else [value]
    kinds = set(map(type, items))
    if kinds == {int}:
        return min(items) >= -(2**63) and max(items) < 2**63
    if kinds == {str}:
        return all(map(_is_text, items))
    return kinds in ({float}, {bool}, set())


def _is_text(text: str) -> bool:
    return text.isascii() or not _SURROGATE.search(text)


def _bounded(text: str) -> str:
    def brackets(text: str) -> int:
        return text.count("[") + text.count("{")

    if brackets(text) > _MOST_BRACKETS:
        # The closing quote is optional, so that a string without one is scanned only once.
        bare = re.sub(_STRING + "?", "", text)
        require(brackets(bare) <= _MOST_BRACKETS, "it holds too many lists")
    return text


def _parse(text: str, start: int) -> tuple[Any, int]:
    try:
        return json.JSONDecoder().raw_decode(text, start)
    except RecursionError:
        raise DamageError("it is nested too deeply") from None
    except ValueError:
        raise DamageError("it is not whole JSON, or holds a value that is too long") from None
