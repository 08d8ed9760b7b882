"""What a corpus may be called, and the files that each name stands for."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from rhg_graph.core.folders import typed_path
from rhg_graph.core.source_marks import is_sealed
from rhg_graph.corpus import remote
from rhg_graph.corpus.samples import GRAPHS, TEXTS, resolved
from rhg_graph.errors import InputError, warn
from rhg_graph.io.document_formats import DOCUMENT_FORMATS
from rhg_graph.io.opening import STANDARD_INPUT, is_litter

Source = str | os.PathLike[str]

_OF_DOCUMENTS = "|".join(x[1:] for each in DOCUMENT_FORMATS.values() for x in each.extensions)
_EXTENSIONS = re.compile(
    rf"(?<=.)(\.(txt|text|srt|vtt|tab|edges|edgelist|{_OF_DOCUMENTS}))?"
    r"(\.(tar|tgz|tbz2|txz|zip))?(\.(gz|bz2|xz))?$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class TextFile:
    """An absolute path, a URL or `-`, and its size in bytes if that is known."""

    location: str
    size: int | None


def default_name(sources: Sequence[Source]) -> str:
    """The name of the graph when the user gives none: the first source's stem.

    >>> default_name(["books/moby.dick.txt.xz", "books/emma.txt"])
    'moby.dick'
    """
    return _EXTENSIONS.sub("", _file_name(as_sources(sources)[0]), count=1) or "corpus"


def describe(sources: Sequence[Source]) -> str:
    """The sources' names without their folders, which are nobody else's business."""
    names = [_file_name(source) for source in sources]
    more = f" and {len(names) - 10:,} more" if len(names) > 10 else ""
    return ", ".join(names[:10]) + more


def as_sources(sources: Source | Sequence[Source]) -> list[Source]:
    listed = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
    if not listed or not all(source and isinstance(source, str | os.PathLike) for source in listed):
        raise InputError("Name a corpus: text8, sample, files, a folder, or - for standard input.")
    return listed


def find_files(sources: Sequence[Source]) -> list[TextFile]:
    """The files to read, in order. A path object is always a file; a string may be a name."""
    files: list[TextFile] = []
    for source in sources:
        if source == STANDARD_INPUT:
            found = [TextFile(STANDARD_INPUT, None)]
        elif source in GRAPHS:
            raise InputError(f"{source} is a graph, and has no text. Try sample-news.")
        elif remote.is_url(source):
            found = [TextFile(*entry) for entry in remote.list_files(str(source)).items()]
        else:
            found = _local_files(resolved(source, TEXTS))
        if not found:
            raise InputError(f"The folder {_file_name(source)} holds no files. Name one with text.")
        files.extend(found)
    repeated = [file for file, times in Counter(files).items() if times > 1]
    if repeated:
        warn(f"{remote.public(repeated[0].location)} is named twice, so its text counts twice.")
    return files


def _file_name(source: Source) -> str:
    if source == STANDARD_INPUT:
        return "stdin"
    location = remote.public(os.fspath(source))
    name = PurePath(os.path.abspath(location)).name  # noqa: PTH100 (resolve() follows links)
    return os.fsencode(name).decode(errors="replace")


def _local_files(source: Source) -> list[TextFile]:
    path = typed_path(source).absolute()
    try:
        paths = _without_outputs(list(_walk(path, set()))) if path.is_dir() else [path]
        return [TextFile(str(file), file.stat().st_size) for file in paths]
    except FileNotFoundError as error:
        missing = error.filename if path.is_dir() else os.fspath(source)
        raise InputError(
            f"There is no file or folder {missing}. Check the path, or try sample."
        ) from error
    except OSError as error:
        raise InputError(
            f"Cannot read {error.filename} ({error.strerror}). Check the path and its permissions."
        ) from error


def _without_outputs(files: list[Path]) -> list[Path]:
    """Vectors or a page that were written into a folder of texts would count as its words."""
    outputs = set(filter(is_sealed, files))
    if outputs:
        warn(
            f"Passed over rhg-graph's own outputs, such as {min(outputs)}: {len(outputs):,}. "
            "To read one, name it as a source."
        )
    return [file for file in files if file not in outputs]


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    # Links are followed, but to each folder only once.
    if folder.resolve() in seen:
        return
    seen.add(folder.resolve())
    for entry in sorted(folder.iterdir()):
        if is_litter(entry.name):
            continue
        if entry.is_dir():
            yield from _walk(entry, seen)
        elif entry.is_file() or not entry.exists():  # A broken link is reported, not skipped.
            yield entry
