"""The formats that keep documents in rows, and how a file's format is known.

A reader is a function of the open file, its name, its encoding and the fields that are wanted, the
text's first. It yields a `Row` for each document.
"""

import re
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any, NamedTuple

from rhg_graph.io.formats import FORMATS, TABLE, Format

TEXT = "text"
TABLE_SEPARATORS = "\t,;|"


class Row(NamedTuple):
    """`place` is what messages call the row, such as `line 3`."""

    place: str
    fields: Mapping[str, Any]


def _format(reader: str, title: str, start: str | None, *extensions: str) -> Format:
    return Format(f"io.document_readers:{reader}", title, extensions=extensions, start=start)


_OBJECT = r'\{\s*"[^"\n]*"\s*:'
DOCUMENT_FORMATS = {
    TABLE: _format("read_table", "a table", None, ".csv", ".tsv"),
    "jsonl": _format(
        "read_json_lines",
        "JSON Lines",
        r'\{ *"[^"\n]*" *:[^\n]*\}[ \r]*\n\s*\{',
        *FORMATS["jsonl"].extensions,
    ),
    "json": _format("read_json", "JSON", rf"(\[\s*)?{_OBJECT}", ".json"),
    "parquet": _format("read_parquet", "Parquet", FORMATS["parquet"].start, ".parquet"),
    "conllu": _format(
        "read_conllu", "CoNLL-U", r"(#[^\n]*\n\s*)*1(-\d+)?(\t[^\t\n]+){9}\n", ".conllu"
    ),
    "wikiextractor": _format("read_wiki_extracts", "WikiExtractor's output", r'<doc id="[^\n]*>'),
}


def document_format(name: str, start: str, text_field: str | None) -> str:
    """The format of the file `name` that begins with `start`: a key of the table, or TEXT."""
    start, extension = start.lstrip(), PurePath(name).suffix.lower()
    formats = DOCUMENT_FORMATS.items()
    named = next((key for key, each in formats if extension in each.extensions), None)
    found = next((key for key, each in formats if each.start and re.match(each.start, start)), None)
    # JSON Lines is often called .json, a JSON list .jsonl, and CoNLL-U .tsv.
    if found and (named in (None, TABLE, "json") or start.startswith("[")):
        return found
    cells = re.split(f"[{TABLE_SEPARATORS}]", start.partition("\n")[0])
    is_titled = len(cells) > 1 and text_field in (cell.strip(' "\r') for cell in cells)
    return named or (TABLE if is_titled else TEXT)
