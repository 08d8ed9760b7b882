"""A corpus cut into shards that machines can read independently."""

import codecs
from collections.abc import Iterator, Sequence

from rhg_graph.corpus import reading
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.sources import TextFile
from rhg_graph.corpus.tokens import Passage

SHARD_BYTES = 1 << 27

# Part of a file, as a range of its bytes, or None for all of it.
Piece = tuple[TextFile, range | None]
Shard = list[Piece]


def plan_shards(files: Sequence[TextFile], options: CorpusOptions) -> list[Shard]:
    """Cut long files and gather short ones, in order, into shards of about SHARD_BYTES."""
    shards: list[Shard] = []
    room = 0
    pieces = [piece for file in files for piece in _pieces(file, options)]
    for file, span in pieces:
        size = (file.size or SHARD_BYTES) if span is None else len(span)
        if size > room:
            shards.append([])
            room = SHARD_BYTES
        shards[-1].append((file, span))
        room -= size
    return shards


def read_shard(shard: Shard, options: CorpusOptions) -> Iterator[Passage]:
    for file, span in shard:
        if span is None:
            yield from reading.read_file(file.location, options, lambda amount: None)
        else:
            yield from reading.read_span(file.location, span, options)


def _pieces(file: TextFile, options: CorpusOptions) -> list[Piece]:
    # Only in plain UTF-8 is a space byte sure to be a space, whatever came before it.
    is_utf8 = codecs.lookup(options.encoding).name in ("utf-8", "utf-8-sig")
    size = file.size or 0
    if size <= SHARD_BYTES or not is_utf8 or reading.is_packed(file.location):
        return [(file, None)]
    starts = range(0, size, SHARD_BYTES)
    return [(file, range(start, min(start + SHARD_BYTES, size))) for start in starts]
