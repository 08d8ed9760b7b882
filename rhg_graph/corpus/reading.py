"""Files, compressed files and archives, read as a stream of passages."""

import bz2
import codecs
import gzip
import io
import lzma
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path, PurePath
from typing import IO, Any

from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.sources import STANDARD_INPUT, is_litter
from rhg_graph.corpus.tokens import SPACED, WORDS, Passage, passages
from rhg_graph.errors import InputError
from rhg_graph.progress import Advance

BLOCK_BYTES = 1 << 20

_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_TAR_SHORTHANDS = {".tgz": ".gz", ".tbz2": ".bz2", ".txz": ".xz"}
# zipfile raises RuntimeError for a password, and for a compression method that it lacks.
_READ_ERRORS = (
    OSError,
    EOFError,
    RuntimeError,
    lzma.LZMAError,
    zlib.error,
    tarfile.TarError,
    zipfile.BadZipFile,
)


def total_bytes(files: Iterable[str]) -> int | None:
    with suppress(OSError):
        return sum(Path(file).stat().st_size for file in files if file != STANDARD_INPUT) or None
    return None


def read_file(file: str, options: CorpusOptions, advance: Advance) -> Iterator[Passage]:
    """The passages of every document in `file`. `advance` hears of the bytes read from disk."""
    name = "standard input" if file == STANDARD_INPUT else file
    rules = SPACED if options.tokenised else WORDS
    try:
        with _open(file) as raw:
            position = 0
            for document, stream in _documents(name, name, raw):
                text = _decode(document, stream, options.encoding)
                for passage in passages(document, text, rules):
                    yield passage
                    if raw.seekable():
                        advance(raw.tell() - position)
                        position = raw.tell()
    except _READ_ERRORS as error:
        cause = str(getattr(error, "strerror", None) or error).splitlines()[0]
        raise InputError(
            f"Cannot read {name} ({cause}). "
            "Check that it is whole and readable, and that its extension names its format."
        ) from error


def _open(file: str) -> AbstractContextManager[IO[bytes]]:
    return nullcontext(sys.stdin.buffer) if file == STANDARD_INPUT else Path(file).open("rb")


def _documents(label: str, name: str, stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    """Unwrap `stream` by the extensions of `name`. `label` is what messages call it."""
    suffix, stem = PurePath(name).suffix.lower(), PurePath(name).stem
    if suffix in _TAR_SHORTHANDS:
        yield from _documents(label, f"{stem}.tar{_TAR_SHORTHANDS[suffix]}", stream)
    elif suffix in _DECOMPRESSORS:
        with _DECOMPRESSORS[suffix](stream) as inner:
            yield from _documents(label, stem, inner)
    elif suffix in (".zip", ".tar"):
        for member, inner in _zip_members(stream) if suffix == ".zip" else _tar_members(stream):
            yield from _documents(f"{member} in {label}", member, inner)
    else:
        yield label, stream


def _zip_members(stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with zipfile.ZipFile(stream) as archive:
        for member in sorted(archive.infolist(), key=lambda member: PurePath(member.filename)):
            if not member.is_dir() and not is_litter(member.filename):
                with archive.open(member) as inner:
                    yield member.filename, inner


def _tar_members(stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=stream, mode="r:") as archive:
        for member in archive:
            if member.isfile() and not is_litter(member.name):
                inner = archive.extractfile(member)
                assert inner is not None
                yield member.name, inner
    # A decompressor verifies its checksum only at the very end, past the archive's last member.
    while stream.read(BLOCK_BYTES):
        pass


def _decode(label: str, stream: IO[bytes], encoding: str) -> Iterator[str]:
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), True)
    remedy = "Name its encoding, such as --encoding cp1252 or utf-16, or leave it out if not text."
    line = 1
    while True:
        block = stream.read(BLOCK_BYTES)
        try:
            text = decoder.decode(block, final=not block)
        except UnicodeError as error:
            line += block.count(b"\n", 0, getattr(error, "start", 0))
            raise InputError(f"{label}, line {line:,}, is not {encoding} text. {remedy}") from error
        if (index := text.find("\0")) >= 0:
            line += text.count("\n", 0, index)
            raise InputError(f"{label}, line {line:,}, holds a NUL character. {remedy}")
        yield text
        if not block:
            return
        if "\n" in text:
            line += text.count("\n")
