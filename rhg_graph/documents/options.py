"""The options that make a graph of nearest neighbours, from documents or from vectors."""

from dataclasses import dataclass
from typing import Any

from rhg_graph.core.options import Options, option, whole

DEFAULT_NEIGHBOURS = 10
# Unless told otherwise, a document of more words than the first is cut to about the second.
LONG_DOCUMENT, USUAL_PASSAGE = 1_000, 250
# The options of text that say what is read. The others say how pairs of words are counted.
OF_READING = ("format", "text_field", "sheet", "where", "only_prose", "encoding", "seed")


@dataclass(frozen=True, kw_only=True)
class DocumentOptions(Options):
    id_field: str | None = option(
        None, "The field that holds each document's key. Default: its path, or its row's number."
    )
    passages: int | None = option(
        None,
        "Cut documents into passages of about so many words; 0 never does. "
        f"Default: {USUAL_PASSAGE}, for those of more than {LONG_DOCUMENT:,}.",
        whole(0, 1_000_000),
    )
    encoder: Any = option(
        None,
        "A sentence-transformers model, or a file with a vector for each document. "
        "Default: vectors from the documents' own words.",
    )
    neighbours: int | None = option(
        None,
        f"Join each vector or document to so many nearest. For documents, {DEFAULT_NEIGHBOURS}.",
        whole(1, 1_000),
    )
