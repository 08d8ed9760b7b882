"""Opening a user's file. Every way in which that fails becomes a one-line InputError."""

import bz2
import codecs
import gzip
import io
import lzma
import math
import re
import sys
import tarfile
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any

from rhg_graph.core.folders import typed_path
from rhg_graph.core.limits import check_memory
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError, RhgError

STANDARD_INPUT = "-"

DECOMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
LONGEST_ROW = 1 << 27

_START_BYTES = 1 << 16
_BLOCK_CHARACTERS = 1 << 19
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)
_DAMAGED = "is cut short, damaged, or not what its extension says. Get a fresh copy."
_LITTER = re.compile(
    r"\.(?!\.$).*|~\$.*|.*~|.*:zone\.identifier|__macosx|(eh)?thumbs\.db|desktop\.ini|icon\r"
    r"|\$recycle\.bin|system volume information|lost\+found",
    re.IGNORECASE,
)


@contextmanager
def as_text(raw: IO[bytes], name: str, encoding: str, errors: str = "strict") -> Iterator[IO[str]]:
    text = io.TextIOWrapper(raw, codec_for(encoding), errors)
    try:
        with read_errors_named(name, encoding=encoding):
            yield text
    finally:
        if not text.closed:
            text.detach()  # or it would close standard input


def whole_bytes(raw: IO[bytes], name: str, growth: int, most: float = math.inf) -> bytes:
    """A file that is parsed in one piece, which takes `growth` times its size in memory."""
    data = io.BytesIO()
    while data.write(raw.read(1 << 20)):
        if data.tell() > most:
            raise InputError(f"{name} unpacks to more than {int(most) >> 20:,} MiB. Split it.")
        check_memory(growth * data.tell(), f"Reading even the start of {name}", "Use a part of it.")
    return data.getvalue()


def whole_text(raw: IO[bytes], name: str, encoding: str, growth: int, **limit: float) -> str:
    with as_text(io.BytesIO(whole_bytes(raw, name, growth, **limit)), name, encoding) as file:
        return file.read()


def text_blocks(raw: IO[bytes], name: str, encoding: str, errors: str = "strict") -> Iterator[str]:
    """Whole lines, each with its end. Files that `cat` joined lose their byte-order marks."""
    line = 1
    with as_text(raw, name, encoding, errors) as file:
        while text := file.read(_BLOCK_CHARACTERS):
            last = len(text) - text.rfind("\n") - 1
            rest = file.readline(LONGEST_ROW + 1 - last) if last else ""
            if last + len(rest.removesuffix("\n")) > LONGEST_ROW:
                line += text.count("\n")
                raise InputError(
                    f"{name}, line {line:,}, is past the limit of {LONGEST_ROW:,} characters. "
                    "Put one row on each line."
                )
            if "\0" in (text := text + rest):
                line += text.count("\n", 0, text.index("\0"))
                raise InputError(
                    f"{name}, line {line:,}, holds a NUL character. Name its encoding, such as "
                    f"{argument('encoding', 'utf-16')}, or remove that character."
                )
            line += text.count("\n")
            yield text.replace("\ufeff", "") + "\n" * (text[-1] != "\n")


def text_lines(raw: IO[bytes], name: str, *decoding: str) -> Iterator[tuple[int, str]]:
    blocks = text_blocks(raw, name, *decoding)
    return enumerate((line for block in blocks for line in block[:-1].split("\n")), 1)


def file_lines(path: str | Path, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    codec_for(encoding)
    with open_bytes(path) as raw:
        yield from text_lines(raw, label(path), encoding)


@contextmanager
def open_bytes(path: str | Path) -> Iterator[IO[bytes]]:
    """Open a plain, .gz, .bz2 or .xz file, a .zip of one file, or `-` for standard input."""
    with read_errors_named(label(path)), ExitStack() as stack:
        if str(path) == STANDARD_INPUT:
            yield sys.stdin.buffer
            return
        file = typed_path(path)
        if file.suffix.lower() == ".zip":
            archive = stack.enter_context(zipfile.ZipFile(file))
            yield stack.enter_context(open_member(archive, _only_member(archive, file)))
        else:
            yield stack.enter_context(DECOMPRESSORS.get(file.suffix.lower(), open)(file, "rb"))


def open_member(archive: zipfile.ZipFile, member: str) -> IO[bytes]:
    try:
        return archive.open(member)
    except RuntimeError as error:  # a password, or a method that Python lacks
        raise InputError(
            f"{archive.filename} is encrypted, or packed in an unusual way. Unpack it first."
        ) from error


@contextmanager
def read_errors_named(name: str, *, encoding: str = "utf-8") -> Iterator[None]:
    """Turn the failures of reading the file called `name` into InputError."""
    try:
        yield
    except UnicodeError as error:
        raise InputError(
            f"{name} is not {encoding.upper()} text. Save it as UTF-8, "
            f"or name its encoding, such as {argument('encoding', 'cp1252')} or utf-16."
        ) from error
    except FileNotFoundError as error:
        raise InputError(f"{name} does not exist. Check the path.") from error
    except IsADirectoryError as error:
        raise InputError(f"{name} is a folder. Name a file in it.") from error
    except (OSError, *_DAMAGE) as error:
        if not isinstance(error, OSError) or error.errno is None:  # gzip and bz2 give no number.
            raise InputError(f"{name} {_DAMAGED}") from error
        raise InputError(
            f"Cannot read {name} ({error.strerror}). Check the path and its permissions."
        ) from error


def codec_for(encoding: str) -> str:
    """The codec that reads `encoding`; for UTF-8, the one that drops a byte-order mark."""
    try:
        "a".encode(encoding)  # also refuses codecs that are not for text
    except (LookupError, ValueError) as error:
        raise InputError(
            f"{encoding!r} is not a text encoding. Try utf-8, utf-16, cp1252 or latin-1."
        ) from error
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding


def label(path: str | Path) -> str:
    """What messages call the file."""
    return "Standard input" if str(path) == STANDARD_INPUT else str(path)


def unpacked_name(path: str | Path) -> Path:
    """The file's name, without its folder or the extension of its compression.

    >>> unpacked_name("data/nouns.tsv.xz").stem
    'nouns'
    """
    file = Path("stdin" if str(path) == STANDARD_INPUT else path)
    return Path(file.stem if file.suffix.lower() in (*DECOMPRESSORS, ".zip") else file.name)


def is_litter(relative_path: str) -> bool:
    """Whether a path within a folder or archive is hidden, or an operating system's own."""
    return any(map(_LITTER.fullmatch, PurePosixPath(relative_path).parts))


def _only_member(archive: zipfile.ZipFile, path: Path) -> str:
    members = [name for name in archive.namelist() if not (name.endswith("/") or is_litter(name))]
    if len(members) != 1:
        raise InputError(f"{path} holds {len(members)} files. Unpack it, and name one of them.")
    return members[0]


@contextmanager
def read_as(name: str, title: str) -> Iterator[None]:
    """Turn whatever a library's parser raises into one line."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (RhgError, MemoryError):
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0][:160] or type(error).__name__
        raise InputError(
            f"{name} cannot be read as {title} ({cause}). Correct it, or get a fresh copy."
        ) from error


@contextmanager
def open_with_start(path: str | Path, encoding: str) -> Iterator[tuple[IO[bytes], str]]:
    """Open like `open_bytes`, and also give the text that the file starts with."""
    codec = codec_for(encoding)
    with open_bytes(path) as raw:
        start = raw.read(_START_BYTES)
        yield joined(io.BytesIO(start), raw), start.decode(codec, "replace").lstrip("\ufeff")


def joined(*streams: IO[bytes]) -> IO[bytes]:
    """One stream after another. Closing the result closes none of them."""
    return io.BufferedReader(_Joined(list(streams)), 1 << 20)


class _Joined(io.RawIOBase):
    def __init__(self, streams: list[IO[bytes]]) -> None:
        self._streams = streams

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while self._streams and not (data := self._streams[0].read(len(buffer))):
            del self._streams[0]
        if not self._streams:
            return 0
        buffer[: len(data)] = data
        return len(data)
