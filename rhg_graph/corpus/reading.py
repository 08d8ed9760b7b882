"""Files, compressed files and archives, read as a stream of passages."""

import codecs
import io
import sys
import tarfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path, PurePath
from typing import IO, cast

from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.tokens import Passage, passages, rules_for
from rhg_graph.errors import InputError
from rhg_graph.files.reading import (
    DECOMPRESSORS,
    STANDARD_INPUT,
    is_litter,
    label,
    open_member,
    read_errors_named,
)
from rhg_graph.progress import Advance

BLOCK_BYTES = 1 << 20

_TAR_SHORTHANDS = {".tgz": ".gz", ".tbz2": ".bz2", ".txz": ".xz"}


def total_bytes(files: Iterable[str]) -> int | None:
    with suppress(OSError):
        return sum(Path(file).stat().st_size for file in files if file != STANDARD_INPUT) or None
    return None


def read_file(file: str, options: CorpusOptions, advance: Advance) -> Iterator[Passage]:
    """The passages of every document in `file`. `advance` hears of the bytes read from disk."""
    rules = rules_for(options)
    with read_errors_named(label(file)), _open(file) as raw:
        position = 0
        for document, stream in _documents(label(file), file, raw):
            for passage in passages(document, _decode(document, stream, options.encoding), rules):
                yield passage
                if raw.seekable():
                    read, position = raw.tell() - position, raw.tell()
                    advance(read)


def _open(file: str) -> AbstractContextManager[IO[bytes]]:
    return nullcontext(sys.stdin.buffer) if file == STANDARD_INPUT else Path(file).open("rb")


def _documents(title: str, name: str, stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    """Unwrap `stream` by the extensions of `name`. `title` is what messages call it."""
    suffix, stem = PurePath(name).suffix.lower(), PurePath(name).stem
    if suffix in _TAR_SHORTHANDS:
        yield from _documents(title, f"{stem}.tar{_TAR_SHORTHANDS[suffix]}", stream)
    elif suffix in DECOMPRESSORS:
        with DECOMPRESSORS[suffix](stream) as inner:
            yield from _documents(title, stem, inner)
    elif suffix in (".zip", ".tar"):
        for member, inner in _zip_members(stream) if suffix == ".zip" else _tar_members(stream):
            yield from _documents(f"{member} in {title}", member, inner)
    else:
        yield title, stream


def _zip_members(stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with zipfile.ZipFile(stream) as archive:
        for member in sorted(archive.infolist(), key=lambda member: PurePath(member.filename)):
            if not member.is_dir() and not is_litter(member.filename):
                with open_member(archive, member.filename) as inner:
                    yield member.filename, inner


def _tar_members(stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=stream, mode="r:") as archive:
        for member in archive:
            if member.isfile() and not is_litter(member.name):
                yield member.name, cast(IO[bytes], archive.extractfile(member))
    # A decompressor verifies its checksum only at the very end, past the archive's last member.
    while stream.read(BLOCK_BYTES):
        pass


def _decode(title: str, stream: IO[bytes], encoding: str) -> Iterator[str]:
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), True)
    remedy = "Name its encoding, such as --encoding cp1252 or utf-16, or leave it out if not text."
    line = 1
    while True:
        block = stream.read(BLOCK_BYTES)
        try:
            text = decoder.decode(block, final=not block)
        except UnicodeError as error:
            line += block.count(b"\n", 0, getattr(error, "start", 0))
            raise InputError(f"{title}, line {line:,}, is not {encoding} text. {remedy}") from error
        if (index := text.find("\0")) >= 0:
            line += text.count("\n", 0, index)
            raise InputError(f"{title}, line {line:,}, holds a NUL character. {remedy}")
        yield text
        if not block:
            return
        if "\n" in text:
            line += text.count("\n")
