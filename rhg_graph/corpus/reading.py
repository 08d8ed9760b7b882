"""Files, compressed files and archives, read as a stream of passages."""

import codecs
import io
import re
import sys
import tarfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import chain
from pathlib import Path, PurePath
from typing import IO, cast

from rhg_graph.corpus import remote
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

_ARCHIVES = (".zip", ".tar")
_TAR_SHORTHANDS = {".tgz": ".gz", ".tbz2": ".bz2", ".txz": ".xz"}
_SPACE = re.compile(rb"[ \t\r\n]")


def read_file(file: str, options: CorpusOptions, advance: Advance) -> Iterator[Passage]:
    """The passages of every document in `file`. `advance` hears of the stored bytes read."""
    name = label(remote.public(file))
    with read_errors_named(name), _open(file) as raw:
        position = 0
        for document, stream in _documents(name, name, raw):
            text = _decode(document, _blocks(stream), options.encoding)
            for passage in passages(document, text, rules_for(options)):
                yield passage
                if raw.seekable():
                    read, position = raw.tell() - position, raw.tell()
                    advance(read)


def read_span(file: str, span: range, options: CorpusOptions) -> Iterator[Passage]:
    """The passages in part of a plain UTF-8 file. Spans that meet share out its tokens exactly."""
    name = remote.public(file) + (f" after byte {span.start:,}" if span.start else "")
    with read_errors_named(name), _open(file) as raw:
        start = _next_space(raw, span.start) if span.start else 0
        stop = _next_space(raw, span.stop)
        raw.seek(stop)
        ends_file = not raw.read(1)
        raw.seek(start)
        blocks = iter(lambda: raw.read(min(BLOCK_BYTES, stop - raw.tell())), b"")
        text = _decode(name, blocks, options.encoding)
        yield from passages(name, text, rules_for(options), ends_line=ends_file)


def is_packed(file: str) -> bool:
    suffix = PurePath(remote.public(file)).suffix.lower()
    return suffix in (*DECOMPRESSORS, *_TAR_SHORTHANDS, *_ARCHIVES)


def _next_space(stream: IO[bytes], position: int) -> int:
    stream.seek(position)
    for block in _blocks(stream):
        if space := _SPACE.search(block):
            return position + space.start()
        position += len(block)
    return position


def _blocks(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(stream.read, BLOCK_BYTES), b"")


def _open(file: str) -> AbstractContextManager[IO[bytes]]:
    if file == STANDARD_INPUT:
        return nullcontext(sys.stdin.buffer)
    return remote.open_url(file) if remote.is_url(file) else Path(file).open("rb")


def _documents(title: str, name: str, stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    """Unwrap `stream` by the extensions of `name`. `title` is what messages call it."""
    suffix, stem = PurePath(name).suffix.lower(), PurePath(name).stem
    if suffix in _TAR_SHORTHANDS:
        yield from _documents(title, f"{stem}.tar{_TAR_SHORTHANDS[suffix]}", stream)
    elif suffix in DECOMPRESSORS:
        with DECOMPRESSORS[suffix](stream) as inner:
            yield from _documents(title, stem, inner)
    elif suffix in _ARCHIVES:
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


def _decode(title: str, blocks: Iterable[bytes], encoding: str) -> Iterator[str]:
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), True)
    remedy = "Name its encoding, such as --encoding cp1252 or utf-16, or leave it out if not text."
    line = 1
    for block in chain(blocks, [b""]):
        try:
            text = decoder.decode(block, final=not block)
        except UnicodeError as error:
            line += block.count(b"\n", 0, getattr(error, "start", 0))
            raise InputError(f"{title}, line {line:,}, is not {encoding} text. {remedy}") from error
        if (index := text.find("\0")) >= 0:
            line += text.count("\n", 0, index)
            raise InputError(f"{title}, line {line:,}, holds a NUL character. {remedy}")
        yield text
        if "\n" in text:
            line += text.count("\n")
