"""The formats that documents come in, and how a file's format is known.

A reader of rows is like those of `table_readers`. One of prose is a function of the open file, its
name and its encoding, and gives text.
"""

import re
from pathlib import PurePath

from rhg_graph.io.formats import TABLE, TABLE_FORMATS, TEXT, reader

_HTML = r"(?is)(<\?.*?\?>|<!--.*?-->|\s)*+<(!doctype\s+html|html|head|body)[\s>]"
_MARKDOWN = r"(?s)(---\r?\n\w+:|#{1,3} \w).*(\]\(|\n```)"
_DOCX = r"(?s)PK\x03\x04.*word/(_rels/)?document"
_CONLLU, _WIKI = r"(#[^\n]*\n\s*)*1(-\d+)?(\t[^\t\n]+){9}\n", r'<doc id="[^\n]*>'
PROSE_FORMATS = {
    "html": reader("prose_readers:read_html", "HTML", _HTML, ".html", ".htm", ".xhtml"),
    "markdown": reader(
        "prose_readers:read_markdown", "Markdown", _MARKDOWN, ".md", ".markdown", ".rmd", ".qmd"
    ),
    "docx": reader("prose_readers:read_docx", "a Word document", _DOCX, ".docx"),
    "pdf": reader("prose_readers:read_pdf", "PDF", r"%PDF-\d", ".pdf"),
}
DOCUMENT_FORMATS = {
    **TABLE_FORMATS,
    "conllu": reader("document_readers:read_conllu", "CoNLL-U", _CONLLU, ".conllu"),
    "wikiextractor": reader("document_readers:read_wiki", "WikiExtractor's output", _WIKI),
    **PROSE_FORMATS,
}
# What is never read as prose: its extensions, and a pattern for its first bytes.
UNREAD_DOCUMENTS = {
    "RTF": ("rtf", rb"\{\\rtf"),
    "OpenDocument": ("odt odp fodt", rb"PK.{28}mimetypeapplication/vnd\.oasis"),
    "EPUB": ("epub", rb"PK.{28}mimetypeapplication/epub"),
    "an Office format other than DOCX or Excel": ("doc ppt pptx msg", rb"\xd0\xcf\x11\xe0"),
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
    cells = re.split(r"[\t,;|]", start.partition("\n")[0])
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
