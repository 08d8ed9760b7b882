"""Knowing a source again, so that no output replaces it.

A mark is a short digest, so a stored graph can keep it without giving away any folder's name. One
kind stands for a file exactly as it was read, under whichever name. The others stand for a likely
source: the file now at its path, a copy of it, or a file in a source folder. Those give way if the
file is an output of ours that nobody has edited since.
"""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from rhg_graph.core.folders import typed_path, words_file

SOURCE_MARKS = "source_marks"
# Beyond this, the files' folders are marked in their place.
_MOST_FILES = 1_000
_TENTH_OF_A_SECOND = 10**8

_spared: ContextVar[tuple[frozenset[str], frozenset[str]]] = ContextVar(
    "spared", default=(frozenset(), frozenset())
)


def marks_of(*inputs: Any) -> set[str]:
    """The marks of those inputs, or lists of them, that are local files or folders."""
    places: set[Path] = set()
    for given in (x for each in inputs for x in (each if type(each) in (list, tuple) else [each])):
        if isinstance(given, str | os.PathLike) and given:
            name = "/dev/stdin" if given == "-" else os.fspath(given).removeprefix("file://")
            _gather(typed_path(name), places)
    if len(places) > _MOST_FILES:
        places = {place if place.is_dir() else place.parent for place in places}
    return {mark for place in places for mark in _marks(place)}


def marks_in(settings: Mapping[str, Any]) -> set[str]:
    """Those that a graph records. Earlier releases recorded only names, without their folders."""
    if SOURCE_MARKS in settings:
        return set(str(settings[SOURCE_MARKS]).split())
    recorded = [str(settings.get(key, "")) for key in ("source", "stop_words", "match_guide")]
    listed = (text.rsplit(" and ", 1)[0] if text.endswith(" more") else text for text in recorded)
    names = {*recorded, *(name.strip() for text in listed for name in text.split(","))}
    return {_digest("name", name) for name in names if name}


def as_setting(marks: Iterable[str]) -> dict[str, str]:
    return {SOURCE_MARKS: " ".join(sorted(marks))}


def without_marks(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if key != SOURCE_MARKS}


@contextmanager
def sparing(own: Iterable[str], others: Iterable[str] = ()) -> Iterator[None]:
    """Within the block, no output may replace a source of this work, or one of `others`."""
    token = _spared.set((frozenset(own), frozenset(others)))
    try:
        yield
    finally:
        _spared.reset(token)


def is_spared(path: Path) -> bool:
    """Whether the existing file is one that `sparing` protects."""
    (own, others), file = _spared.get(), path.resolve()
    if _as_read(file) in own:
        return True
    if is_sealed(file):
        return False
    places = [file, *file.parents, *path.absolute().parent.resolve().joinpath(path.name).parents]
    names = (_digest("name", place.name) for place in (path, *places))
    marks = {*names, *(mark for place in places for mark in _marks(place))}
    return bool(marks & own or marks & others)


def seal(output: Path) -> None:
    """Sign our output in the last eight digits of its time, which any edit changes.

    Where the file system keeps no such digits, the file later counts as the user's.
    """
    status = output.stat()
    earlier = (status.st_mtime_ns - _seal(status.st_size)) % _TENTH_OF_A_SECOND
    with suppress(OSError):
        os.utime(output, ns=(status.st_atime_ns, status.st_mtime_ns - earlier))


def is_sealed(file: Path) -> bool:
    """Whether the file is an output of ours that nobody has edited since."""
    status = file.stat()
    return status.st_mtime_ns % _TENTH_OF_A_SECOND == _seal(status.st_size)


def _seal(size: int) -> int:
    """Never 0, which is what a coarse clock gives every file."""
    return 1 + int(_digest("seal", size), 16) % (_TENTH_OF_A_SECOND - 1)


def _gather(path: Path, places: set[Path]) -> None:
    """Add the file or folder, and whatever the links within the folder lead to."""
    with suppress(OSError, RuntimeError, ValueError):  # Its reader will say what is wrong.
        place = path.resolve()
        if place in places or not (place.is_file() or place.is_dir()):
            return
        places.add(place)
        if place.suffix.lower() == ".npy":
            _gather(words_file(path), places)
        for folder, folders, files in os.walk(place):
            folders[:] = [name for name in folders if not name.startswith(".")]
            for entry in (Path(folder, name) for name in folders + files):
                if entry.is_symlink() or (entry.is_file() and entry.stat().st_nlink > 1):
                    _gather(entry, places)


def _marks(place: Path) -> list[str]:
    status, at_path = place.stat(), _digest("path", place)
    if place.is_dir():
        return [at_path, _digest("moved", place.name, status.st_ino)]
    return [at_path, _digest("copy", place.name, status.st_size), _as_read(place)]


def _as_read(file: Path) -> str:
    status = file.stat()
    return _digest("file", status.st_ino, status.st_size, status.st_mtime_ns)


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(list(map(str, parts))).encode()).hexdigest()[:12]
