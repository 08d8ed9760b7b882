"""Documents and vectors become a graph of nearest neighbours, or join one."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from rhg_graph.api.options import LoadOptions
from rhg_graph.api.signatures import takes
from rhg_graph.core import progress
from rhg_graph.core.arrays import Floats
from rhg_graph.core.folders import typed_path
from rhg_graph.core.graphs import NeighbourGraph
from rhg_graph.core.names import clean_name, fold, shown
from rhg_graph.core.nodes import ATTRIBUTE_PREFIX, LABEL, description_of
from rhg_graph.core.source_marks import as_setting, marks_of
from rhg_graph.core.spelling import argument
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.sources import Source, as_sources
from rhg_graph.documents.encoders import Encoder, ModelEncoder, learn_encoder
from rhg_graph.documents.options import (
    DEFAULT_NEIGHBOURS,
    LONG_DOCUMENT,
    USUAL_PASSAGE,
    DocumentOptions,
)
from rhg_graph.documents.reading import Documents, documents_from, read_documents
from rhg_graph.documents.terms import cut_into_passages
from rhg_graph.errors import InputError, warn
from rhg_graph.io.edge_tables import node_names, numbered_table
from rhg_graph.io.node_tables import with_nodes
from rhg_graph.io.opening import unpacked_name
from rhg_graph.io.vector_readers import is_bare, vectors_from
from rhg_graph.io.vector_writers import VECTOR_EXTENSIONS
from rhg_graph.neighbours.joining import neighbour_graph, with_links_from

_LABEL_LENGTH = 60


@takes(DocumentOptions)
def from_documents(
    source: Any,
    *,
    text_field: str | None = None,
    where: Any = None,
    format: str | None = None,
    sheet: str | None = None,
    only_prose: bool = False,
    encoding: str = "utf-8",
    seed: int = 0,
    **options: Any,
) -> NeighbourGraph:
    """Documents, each joined to its nearest. Their other fields become attributes.

    `encoder` may also be a matrix with a row for each document.

    Args:
        source: A file, a folder or a URL; or strings, dictionaries or a DataFrame. In a list, a
            string is a document's text, so give several files as `Path` objects.
        text_field: The field or column that holds each row's text.
        where: Read only the rows that meet these conditions, such as `year>=2000`.
        format: Default: what the extension or the first line says.
        sheet: The sheet to read, if a workbook has several.
        only_prose: Leave out addresses, handles, tags and the like.
        encoding: The encoding of text files.
        seed: The seed of the built-in vectors.
    """
    reading: dict[str, Any] = {"text_field": text_field, "where": where, "format": format}
    reading |= {"sheet": sheet, "only_prose": only_prose, "encoding": encoding, "seed": seed}
    chosen = LoadOptions(documents=True, **reading, **options)
    are_paths = isinstance(source, list) and all(isinstance(x, os.PathLike) for x in source)
    if isinstance(source, str | os.PathLike) or (are_paths and source):
        return read_neighbours(as_sources(source), chosen)
    return joined(_of_documents(documents_from(source, chosen.part(CorpusOptions)), chosen), chosen)


def from_vectors(
    vectors: Any,
    *,
    neighbours: int = DEFAULT_NEIGHBOURS,
    words: Iterable[Any] | None = None,
    nodes: Any = None,
    encoding: str = "utf-8",
) -> NeighbourGraph:
    """Any vectors, each joined to its nearest by cosine.

    Args:
        vectors: A matrix, KeyedVectors, a DataFrame, a dictionary, or a file's path.
        neighbours: How many to join each to.
        words: The keys of a matrix's rows, which are otherwise numbered from 1.
        nodes: Labels and attributes, as for `from_edges`.
        encoding: The encoding of the files.

    >>> from_vectors({"cat": [1, 0], "dog": [2, 1], "car": [0, 1]}, neighbours=1)
    <NeighbourGraph: 3 nodes, 2 edges>
    """
    chosen = LoadOptions(neighbours=neighbours, nodes=nodes, encoding=encoding)
    return joined(_of_vectors(vectors, chosen, keys=words), chosen)


def read_neighbours(
    sources: list[Source], options: LoadOptions, old: NeighbourGraph | None = None
) -> NeighbourGraph:
    """The graph of the sources or, if there is an `old` one, that with their nodes added."""
    if options.documents:
        # A file that joins other files is one document, as they are.
        by_line = old is None or _last_number(old) > 0
        found = read_documents(
            sources, options.part(CorpusOptions), options.id_field, by_line=by_line
        )
        if old is not None:
            found.paths = _within(old, found)
        nodes = _of_documents(found, options, old)
    else:
        nodes = _of_vectors(sources[0], options, old=old)
    nodes["settings"] |= as_setting(marks_of(sources, [options.nodes], _file_of(options.encoder)))
    return joined(nodes, options) if old is None else extended(old, nodes)


def extended(old: NeighbourGraph, nodes: dict[str, Any]) -> NeighbourGraph:
    """The old nodes and edges, and after them those of the nodes whose keys are new."""
    new = NeighbourGraph(**nodes, source=old.source[:0], target=old.target[:0], pmi=old.pmi[:0])
    if new.vectors.shape[1] != old.vectors.shape[1]:
        raise InputError(
            f"The new vectors have {new.vectors.shape[1]:,} dimensions, and the stored ones "
            f"{old.vectors.shape[1]:,}. Make them in the same way."
        )
    row_of, wholes, rows = {key: at for at, key in enumerate(old.words)}, set(old.wholes), []
    for row, (key, whole) in enumerate(zip(new.words, new.wholes, strict=True)):
        if (at := row_of.get(key)) is None and whole not in wholes:
            rows.append(row)
        elif at is None or not _is_same(old, at, new, row):
            raise InputError(
                f"{shown(whole)} is stored already, and differs. Give it another key, or load "
                f"everything again with {argument('replace', True)}."
            )

    if old.texts and new.texts and rows and {new.texts[row] for row in rows} <= {*old.texts}:
        warn("Every one of these texts is stored already, under another key, so none is added.")
        rows = []

    def both(before: Sequence[Any] | None, after: Sequence[Any] | None) -> list[Any]:
        return [*(before or [None] * len(old)), *(after[row] if after else None for row in rows)]

    whole_graph = replace(
        old,
        words=both(old.words, new.words),
        vectors=np.vstack([old.vectors, new.vectors[rows].astype(np.float32)]),
        labels=both(old.labels, new.labels) if old.labels or new.labels else None,
        texts=old.texts and both(old.texts, new.texts),
        documents=both(old.wholes, new.wholes) if old.documents or new.documents else None,
        attributes={
            name: both(old.attributes.get(name), new.attributes.get(name))
            for name in old.attributes | new.attributes
        },
        settings=new.settings | {"neighbours": old.settings["neighbours"]},
    )
    whole_graph = with_links_from(whole_graph, len(old))
    if copies := np.count_nonzero(whole_graph.originals[len(old) :] < len(old)):
        warn(f"{copies:,} of those added have the very same vector as one that was stored already.")
    return whole_graph


def _is_same(old: NeighbourGraph, at: int, new: NeighbourGraph, row: int) -> bool:
    if old.texts and new.texts:
        return old.texts[at] == new.texts[row]
    return np.allclose(old.vectors[at], new.vectors[row], rtol=1e-5)


def joined(nodes: dict[str, Any], options: LoadOptions) -> NeighbourGraph:
    graph = neighbour_graph(count=options.neighbours or DEFAULT_NEIGHBOURS, **nodes)
    known = graph.vectors.any(axis=1)
    if blank := np.count_nonzero(~known):
        cause = "are empty, or have no known word" if graph.texts else "have a vector of zeros"
        warn(
            f"{blank:,} of {graph.kind.nodes(len(graph))} {cause}, such as "
            f"{shown(graph.words[known.argmin()])}. They get no neighbours and no topic."
        )
    if copies := len(graph) - blank - len(graph.distinct):
        progress.note(f"{copies:,} have the very same vector as another, and follow that one.")
    return graph


def _of_vectors(
    given: Any, options: LoadOptions, keys: Any = None, old: NeighbourGraph | None = None
) -> dict[str, Any]:
    found = vectors_from(given, encoding=options.encoding, first_number=1 + _last_number(old))
    source = Path(given).name if isinstance(given, str | os.PathLike) else "vectors"
    words = node_names(found.words if keys is None else keys, source)
    if len(words) != len(found.matrix):
        raise InputError(f"{len(found.matrix):,} vectors need as many words, not {len(words):,}.")
    described: dict[str, Any] = {}
    if options.nodes is not None:
        table = numbered_table(source, words, [], [], None)
        properties = with_nodes(table, options.nodes, encoding=options.encoding).properties
        described = description_of(properties.get(word, {}) for word in words)
    return {"words": words, "vectors": found.matrix, "settings": {"source": source}, **described}


def _of_documents(
    found: Documents, options: LoadOptions, old: NeighbourGraph | None = None
) -> dict[str, Any]:
    keys = found.keys(options.id_field, 0 if _has_grown(found, old) else _last_number(old))
    given = _given_vectors(options, found, keys)
    size = 0 if given is not None else options.passages
    longest = LONG_DOCUMENT if size is None else 1.5 * size or np.inf
    cut = [cut_into_passages(text, size or USUAL_PASSAGE, longest) for text in found.texts]
    rows = [(at, number) for at, parts in enumerate(cut) for number in range(len(parts))]
    texts = [text for parts in cut for text in parts]
    words = [f"{keys[at]}#{number + 1}" if cut[at][1:] else keys[at] for at, number in rows]
    if len(texts) > len(keys):
        long = sum(len(parts) > 1 for parts in cut)
        progress.note(
            f"Cut {long:,} of {len(keys):,} documents into {len(texts) - len(keys) + long:,} "
            "passages, each of which is a document on the map."
        )
    encoder: Encoder | None = None
    if given is not None:
        vectors = given
    elif old is not None or options.encoder:
        encoder = old.encoder if old else ModelEncoder.named(options.encoder)
        if encoder is None:
            raise InputError(
                f"The stored vectors were given. Give these an {argument('encoder')} file."
            )
        vectors = encoder.encode(texts)
    else:
        encoder, vectors = learn_encoder(texts, options.seed)
    settings = {
        key: getattr(options, key) for key in ("text_field", "id_field", "only_prose", "seed")
    }
    settings |= {"passages": size, "encoder": encoder and encoder.name, "source": found.source}
    return {
        "words": node_names(words, found.source),
        "vectors": vectors,
        "texts": texts,
        "documents": [keys[at] for at, _ in rows] if len(texts) > len(keys) else None,
        "encoder": encoder,
        "settings": {key: value for key, value in settings.items() if value is not None},
        **description_of(
            _described(found.fields[at], x) for (at, _), x in zip(rows, texts, strict=True)
        ),
    }


def _described(fields: dict[str, Any], text: str) -> dict[str, Any]:
    """A document is called by its title, or else by its start. A field `label` is an attribute."""
    title = next((x for key, x in fields.items() if fold(key) == "title" and x), None)
    start = " ".join(text[: 4 * _LABEL_LENGTH].partition("\n\n")[0].split())
    if len(start) > _LABEL_LENGTH:
        start = start[:_LABEL_LENGTH].rsplit(" ", 1)[0] + " …"
    own = {ATTRIBUTE_PREFIX + key: value for key, value in fields.items()}
    return own | {LABEL: title or clean_name(start) or None}


def _file_of(encoder: Any) -> list[Any]:
    """The vector file, if that is what it names. A model's name has no such extension."""
    if not isinstance(encoder, str | os.PathLike):
        return []
    is_named_so = unpacked_name(Path(encoder)).suffix.lower() in VECTOR_EXTENSIONS
    return [encoder] if is_named_so or typed_path(encoder).is_file() else []


def _given_vectors(options: LoadOptions, found: Documents, keys: list[str]) -> Floats | None:
    """A row for each document: by its key if the rows have keys, and otherwise in order."""
    given = options.encoder
    if given is None or (isinstance(given, str | os.PathLike) and not _file_of(given)):
        return None
    if options.passages:
        raise InputError(f"These vectors are of whole documents. Leave out {argument('passages')}.")
    vectors = vectors_from(given, encoding=options.encoding, first_number=1)
    size, row_of = len(vectors.words), {word: row for row, word in enumerate(vectors.words)}
    if not is_bare(given):
        for key in (key for key in keys if key not in row_of):
            raise InputError(
                f"The given vectors have none for the key {shown(key)}. Give one for each "
                "document, or a bare .npy with a row for each."
            )
        return vectors.matrix[[row_of[key] for key in keys]]
    if size == len(keys):
        return vectors.matrix
    if size == found.rows:  # Some rows were left out, and their vectors go with them.
        return vectors.matrix[np.array(found.numbers) - 1]
    raise InputError(
        f"{size:,} vectors are given. Give a row for each of the {len(keys):,} documents."
    )


def _within(old: NeighbourGraph, found: Documents) -> list[str | None]:
    """Where the files are a subfolder of the stored ones, their paths take its name."""
    stored = dict(zip(old.wholes[::-1], (old.texts or [])[::-1], strict=False))
    for folder in {key[: key.rfind("/") + 1] for key in stored} - {""}:
        own = zip(found.paths, found.texts, strict=True)
        if any(
            text.startswith(stored.get(f"{folder}{path}") or "\0") for path, text in own if path
        ):
            for path, fields in zip(found.paths, found.fields, strict=True):
                fields["folder"] = f"{folder}{path}".rpartition("/")[0]
            return [path and folder + path for path in found.paths]
    return found.paths


def _has_grown(found: Documents, old: NeighbourGraph | None) -> bool:
    """Whether the source is the stored one again, perhaps with further rows."""
    if old is None or old.texts is None:
        return False
    stored = dict(zip(old.words, old.texts, strict=True))
    rows = zip(map(str, found.numbers), found.texts, strict=True)
    both = [(stored.get(key, stored.get(f"{key}#1")), text) for key, text in rows]
    return any(x for x, _ in both) and all(x is None or text.startswith(x) for x, text in both)


def _last_number(old: NeighbourGraph | None) -> int:
    """Rows that are added go on counting from here."""
    return max((int(key) for key in old.wholes if key.isdecimal()), default=0) if old else 0
