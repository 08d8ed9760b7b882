"""Files and archives, read as a stream of passages."""

import codecs
import io
import re
import sys
import tarfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path, PurePath
from typing import IO, Any, cast

from rhg_graph.core.names import with_turkish_i
from rhg_graph.core.progress import Advance
from rhg_graph.core.spelling import argument
from rhg_graph.corpus import remote
from rhg_graph.corpus.boilerplate import LICENCE_REACH, LICENCE_SIGN, has_cues, only_prose
from rhg_graph.corpus.fields import reading_for, texts_of
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.remarks import Remarks
from rhg_graph.corpus.tokens import BROKEN, Passage, is_turkish, passages, rules_for
from rhg_graph.corpus.wrapping import (
    SAMPLE_CHARACTERS,
    is_hard_wrapped,
    unwrapped,
    with_breaks_marked,
)
from rhg_graph.errors import InputError
from rhg_graph.io.document_formats import (
    DOCUMENT_FORMATS,
    PROSE_FORMATS,
    document_format,
    unread_format,
)
from rhg_graph.io.formats import FORMATS, TABLE_FORMATS, TEXT, format_by_extension, format_by_start
from rhg_graph.io.opening import (
    DECOMPRESSORS,
    STANDARD_INPUT,
    codec_for,
    is_litter,
    joined,
    label,
    open_member,
    read_errors_named,
)
from rhg_graph.io.tables import Table

BLOCK_BYTES = 1 << 20

_ARCHIVES = (".zip", ".tar")
_TAR_SHORTHANDS = {".tgz": ".gz", ".tbz2": ".bz2", ".txz": ".xz"}
_START_BYTES = 1 << 16
_SPACE = re.compile(rb"[ \t\r\n]")
# Not after a hyphen, which may break a word.
_LINE_END = re.compile(rb"(?<=[^-\s\x90\xad])[ \t\r]{0,9}\n")
_BLANK_LINE = re.compile(rb"\n\r?\n")


def read_file(
    file: str, options: CorpusOptions, remarks: Remarks, advance: Advance
) -> Iterator[Passage]:
    """The passages of every document in `file`. `advance` hears of the stored bytes read."""
    name = label(remote.public(file))
    with read_errors_named(name), _open(file) as raw:
        position = 0
        for title, kind, stream in _readable(name, raw, options, remarks):
            for passage in _passages(title, kind, stream, options, remarks):
                yield passage
                if raw.seekable():
                    read, position = max(0, raw.tell() - position), max(position, raw.tell())
                    advance(read)


def whole_files(
    file: str, options: CorpusOptions, remarks: Remarks
) -> Iterator[tuple[str, str | None, str, str | Iterator[Table]]]:
    """Each file in `file`: its title, its path in any archive, its format, and its text or rows."""
    name = label(remote.public(file))
    with read_errors_named(name), _open(file) as raw:
        for title, kind, stream in _readable(name, raw, options, remarks):
            inner = title.removesuffix(f" in {name}") if title != name else None
            if kind not in (TEXT, *PROSE_FORMATS):
                # Of Parquet, only the wanted columns would be read.
                reading = replace(reading_for(options), prose=kind != "parquet")
                yield title, inner, kind, DOCUMENT_FORMATS[kind].run(stream, title, reading)
                continue
            if options.text_field or options.where:
                remarks.without_fields = remarks.without_fields or title
            try:
                if kind == TEXT and not options.where:
                    text = "".join(_decode(title, _blocks(stream), options.encoding))
                    yield title, inner, kind, text.removeprefix("\ufeff")
                elif not options.where:
                    yield (
                        title,
                        inner,
                        kind,
                        PROSE_FORMATS[kind].run(stream, title, options.encoding),
                    )
            except InputError as error:
                remarks.unread[title] = str(error)


def _readable(
    name: str, raw: IO[bytes], options: CorpusOptions, remarks: Remarks
) -> Iterator[tuple[str, str, IO[bytes]]]:
    """The title, format and bytes of each file that holds text. The others go into `remarks`."""
    for title, member, stream in _documents(name, name, raw):
        kind = _format(member, start := stream.read(_START_BYTES), options)
        if kind not in (TEXT, *DOCUMENT_FORMATS):
            remarks.leave_out(title, kind)
            continue
        remarks.files += 1
        # Parquet is read from its end.
        if kind != "parquet" or not stream.seekable():
            stream = joined(io.BytesIO(start), stream)
        yield title, kind, stream


def read_span(
    file: str, span: range, options: CorpusOptions, remarks: Remarks
) -> Iterator[Passage]:
    """The passages in part of a file that `can_be_cut`. Spans that meet share it out exactly."""
    name = remote.public(file) + (f" after byte {span.start:,}" if span.start else "")
    with read_errors_named(name), _open(file) as raw:
        kind = _format(remote.public(file), raw.read(_START_BYTES), options)
        raw.seek(0)
        # The file's start decides for all its spans.
        text = _streamed(remote.public(file), kind, joined(raw), options, Remarks())
        sample = _sampled(text, options)[0]
        is_by_line = kind != TEXT or options.phrases or options.only_prose or options.unwrap
        is_by_paragraph = kind == TEXT and _is_wrapped(sample, options)
        cut = _BLANK_LINE if is_by_paragraph else _LINE_END if is_by_line else _SPACE
        start = _next_cut(raw, span.start, cut, options) if span.start else 0
        stop = _next_cut(raw, span.stop, cut, options)
        raw.seek(stop)
        ends_line = cut is not _SPACE or not raw.read(1)
        raw.seek(start)
        stream = joined(cast(IO[bytes], _Stretch(raw, stop)))
        yield from _passages(
            name, kind, stream, options, remarks, sample=sample, ends_line=ends_line
        )


def can_be_cut(file: str, options: CorpusOptions) -> bool:
    # Only in plain UTF-8 is a space byte sure to be a space, whatever came before it.
    is_utf8 = codecs.lookup(options.encoding).name in ("utf-8", "utf-8-sig")
    name = remote.public(file)
    is_packed = PurePath(name).suffix.lower() in (*DECOMPRESSORS, *_TAR_SHORTHANDS, *_ARCHIVES)
    if is_packed or not is_utf8 or remote.is_web(file):
        return False
    with read_errors_named(name), _open(file) as raw:
        kind = _format(name, start := raw.read(_START_BYTES), options)
    if options.only_prose and has_cues(start.decode(errors="replace")):
        return False
    if kind == TEXT:
        return not options.widespread  # The file may count as one document.
    return kind == "jsonl" and options.text_field is not None


def running_text(
    title: str,
    blocks: Iterable[str],
    options: CorpusOptions,
    remarks: Remarks,
    *,
    of_rows: bool = False,
    sample: str | None = None,
    **place: Any,
) -> Iterator[Passage]:
    """The passages of decoded text. `place` holds keywords of `passages`.

    Text `of_rows` has been unwrapped already, row by row, if that was asked for. Part of a file
    is judged by a `sample` of the file's start.
    """
    start, text = _sampled(blocks, options)
    start = start if sample is None else sample
    remarks.look_at(title, start, options, may_wrap=not (of_rows and options.unwrap))
    if options.paragraphs or (not of_rows and _is_wrapped(start, options)):
        text = unwrapped(text)
    if is_turkish(start) and not options.tokenised:
        text = map(with_turkish_i, text)
    if (options.paragraphs or options.unwrap) and not options.tokenised:
        text = with_breaks_marked(text)
    for passage in passages(title, text, rules_for(options), **place):
        remarks.has_broken_words |= BROKEN in passage.text
        yield passage


def _sampled(blocks: Iterable[str], options: CorpusOptions) -> tuple[str, Iterator[str]]:
    """The start of the text that is to be counted, and all of it."""
    blocks = only_prose(blocks) if options.only_prose else iter(blocks)
    first, length = [], 0
    while length < SAMPLE_CHARACTERS and (block := next(blocks, None)) is not None:
        first.append(block)
        length += len(block)
    return "".join(first)[:SAMPLE_CHARACTERS], chain(first, blocks)


def _is_wrapped(start: str, options: CorpusOptions) -> bool:
    return options.paragraphs or (options.unwrap and is_hard_wrapped(start))


def _format(name: str, start: bytes, options: CorpusOptions) -> str:
    """TEXT, a key of DOCUMENT_FORMATS, or else the title of a format that is not read."""
    if options.format:
        return options.format
    text = start.decode(codec_for(options.encoding), "replace")
    kind = document_format(name, text, options.text_field)
    if kind in PROSE_FORMATS or document_format(name, "", None) != TEXT:
        return kind
    graph = format_by_extension(name) or format_by_start(text)
    if kind == TEXT and graph and graph not in TABLE_FORMATS:
        return FORMATS[graph].summary
    return unread_format(name, start) or kind


def _passages(
    title: str, kind: str, stream: IO[bytes], options: CorpusOptions, remarks: Remarks, **place: Any
) -> Iterator[Passage]:
    if kind not in (TEXT, *PROSE_FORMATS):
        text = _streamed(title, kind, stream, options, remarks)
        return running_text(f"the text of {title}", text, options, remarks, of_rows=True, **place)
    if options.text_field or options.where:
        remarks.without_fields = remarks.without_fields or title
    if options.where:
        return iter(())
    if kind == TEXT:
        text = _streamed(title, kind, stream, options, remarks)
        return running_text(title, text, options, remarks, **place)
    try:
        prose = PROSE_FORMATS[kind].run(stream, title, options.encoding)
    except InputError as error:
        remarks.unread[title] = str(error)
        return iter(())
    options = replace(options, format=kind, unwrap=False, paragraphs=kind == "pdf")
    return running_text(title, evened([prose]), options, remarks, of_rows=True)


def _streamed(
    title: str, kind: str, stream: IO[bytes], options: CorpusOptions, remarks: Remarks
) -> Iterator[str]:
    if kind == TEXT:
        return _decode(title, _blocks(stream), options.encoding)
    rows = DOCUMENT_FORMATS[kind].run(stream, title, reading_for(options))
    return evened(texts_of(title, rows, options, remarks, "form" if kind == "conllu" else TEXT))


class _Stretch:
    """A file from where it stands up to `stop`."""

    def __init__(self, file: IO[bytes], stop: int) -> None:
        self._file, self._stop = file, stop

    def read(self, size: int) -> bytes:
        return self._file.read(min(size, self._stop - self._file.tell()))


def _next_cut(
    stream: IO[bytes], position: int, pattern: re.Pattern[bytes], options: CorpusOptions
) -> int:
    """The next match that is sure not to part a licence that is to be left out."""
    reach = 4 * LICENCE_REACH * options.only_prose
    while True:
        position = _next_match(stream, position, pattern)
        stream.seek(first := max(0, position - reach))
        sign = stream.read(position - first).lower().rfind(LICENCE_SIGN.encode())
        if sign < 0 or not stream.read(1):
            return position
        position = min(first + sign + reach + 1, stream.seek(0, io.SEEK_END))


def _next_match(stream: IO[bytes], position: int, pattern: re.Pattern[bytes]) -> int:
    """Where `pattern` next starts, or else the end of the file."""
    stream.seek(position)
    tail = b""
    for block in _blocks(stream):
        if found := pattern.search(tail + block):
            return position - len(tail) + found.start()
        position, tail = position + len(block), (tail + block)[-16:]
    return position


def _blocks(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(stream.read, BLOCK_BYTES), b"")


def _open(file: str) -> AbstractContextManager[IO[bytes]]:
    if file == STANDARD_INPUT:
        return nullcontext(sys.stdin.buffer)
    return remote.open_url(file) if remote.is_url(file) else Path(file).open("rb")


def _documents(title: str, name: str, stream: IO[bytes]) -> Iterator[tuple[str, str, IO[bytes]]]:
    """Unwrap `stream` by the extensions of `name`. Yields what messages call each file, its
    name without those extensions, and its bytes.
    """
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
        yield title, name, stream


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
    remedy = (
        f"Name its encoding, such as {argument('encoding', 'cp1252')} or utf-16, "
        "or leave it out if not text."
    )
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


def evened(texts: Iterable[str]) -> Iterator[str]:
    """Short lines gathered, and long ones cut, to about the size of a file's blocks."""
    size = BLOCK_BYTES
    gathered, length = [], 0
    for text in texts:
        for start in range(0, len(text), size):
            gathered.append(text[start : start + size])
            length += len(gathered[-1])
            if length >= size:
                yield "".join(gathered)
                gathered, length = [], 0
    yield "".join(gathered)
