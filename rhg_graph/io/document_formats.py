"""The formats that documents come in, and how a file's format is known.

A reader is a function of the open file, its name, its encoding and the fields that are wanted, the
text's first. It yields a `Row` for each document. One of prose takes no fields, and gives text.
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


def _prose(key: str, title: str, start: str, *extensions: str) -> dict[str, Format]:
    return {key: Format(f"io.prose_readers:read_{key}", title, extensions=extensions, start=start)}


_HTML = r"(?is)(<\?.*?\?>|<!--.*?-->|\s)*+<(!doctype\s+html|html|head|body)[\s>]"
_MARKDOWN = r"(?s)(---\r?\n\w+:|#{1,3} \w).*(\]\(|\n```)"
PROSE_FORMATS = {
    **_prose("html", "HTML", _HTML, ".html", ".htm", ".xhtml"),
    **_prose("markdown", "Markdown", _MARKDOWN, ".md", ".markdown", ".rmd", ".qmd"),
    **_prose("docx", "a Word document", r"(?s)PK\x03\x04.*word/(_rels/)?document", ".docx"),
    **_prose("pdf", "PDF", r"%PDF-\d", ".pdf"),
}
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
    **PROSE_FORMATS,
}
# What is never read as prose: its extensions, and a pattern for its first bytes.
UNREAD_DOCUMENTS = {
    "RTF": ("rtf", rb"\{\\rtf"),
    "OpenDocument": ("odt ods odp fodt", rb"PK.{28}mimetypeapplication/vnd\.oasis"),
    "EPUB": ("epub", rb"PK.{28}mimetypeapplication/epub"),
    "an Office format other than DOCX": ("doc ppt pptx xls xlsb xlsx msg", rb"\xd0\xcf\x11\xe0"),
    "a Jupyter notebook": ("ipynb", rb'\{\s*"cells":\s*\[\s*\{\s*"(cell_type|attachments)"'),
    "a web archive or e-mail": ("mht mhtml webarchive eml mbox", rb"From: <Saved by"),
    "LaTeX or PostScript": ("tex ps", rb"\\documentclass|%!PS-Adobe-\S+\s*\n"),
}
NOT_DOCUMENTS = {
    "SVG": ("svg svgz", rb"(<[?!][^>]*>\s*)*<svg\b"),
    "an image": ("png jpg jpeg gif webp avif heic bmp ico tif tiff eps", rb"\x89PNG|\xff\xd8\xff"),
    "sound or video": ("mp3 m4a wav ogg flac mp4 mov mkv avi webm", rb"\0\0\0.ftyp"),
    "a font": ("woff woff2 ttf otf eot", rb"wOF[F2]"),
    "CSS or JavaScript": ("css scss js mjs js.download js.map css.map", rb"@charset |!function\("),
    "XML": ("xml xsl xsd rss atom", rb"<\?xml\s|<\w+\s+xmlns[:=]"),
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


def unread_format(name: str, start: bytes) -> str | None:
    """The title of the file's format, if it is one of those that are never read as prose."""
    start, known = start.removeprefix(b"\xef\xbb\xbf").lstrip(), UNREAD_DOCUMENTS | NOT_DOCUMENTS
    for title, (extensions, pattern) in known.items():
        is_named = name.lower().endswith(tuple(f".{each}" for each in extensions.split()))
        if is_named or re.match(pattern, start, re.DOTALL):
            return title
    return None
