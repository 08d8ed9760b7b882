"""The text of web pages, Markdown, Word documents and PDF. Only PDF's has no paragraphs."""

import io
import re
import threading
import zipfile
from typing import IO

import mammoth
import pypdfium2 as pdfium
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from rhg_graph.errors import InputError
from rhg_graph.io.opening import codec_for, read_as, read_errors_named, whole_bytes, whole_text

_MARKUP_BYTES, _FILE_BYTES = 1 << 26, 1 << 30
_NOT_PROSE = "script,style,noscript,svg,math,iframe,nav,select,button,textarea,rt,pre>code"
_BLOCKS = "title,h1,h2,h3,h4,h5,h6,p,div,pre,blockquote,li,dt,dd,td,th,caption,figcaption,hr,ul,ol"
_SECTIONS = "table,main,article,section,aside,header,footer,address,summary,center"
_OTHER_CHARSET = re.compile(rb"<meta[^>]+charset=[\"']?+(?!utf)", re.IGNORECASE)
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\s*\n(#.*\n)*[\w-]+ *[:=](?s:.*?)\n(\1|\.\.\.)\s*?\n")
# PDFium is not safe in threads, and a dask worker has several.
_PDFIUM = threading.Lock()


def read_html(raw: IO[bytes], name: str, encoding: str) -> str:
    page = whole_bytes(raw, name, 20, _MARKUP_BYTES)
    is_declared = encoding == "utf-8" and _OTHER_CHARSET.search(page[:1024])
    with read_errors_named(name, encoding=encoding):
        return _text_of(page if is_declared else page.decode(codec_for(encoding)))


def read_markdown(raw: IO[bytes], name: str, encoding: str) -> str:
    text = _FRONT_MATTER.sub("", whole_text(raw, name, encoding, 20, most=_MARKUP_BYTES))
    return _text_of(MarkdownIt("js-default", {"html": True}).render(text))


def read_docx(raw: IO[bytes], name: str, encoding: str) -> str:
    file = io.BytesIO(whole_bytes(raw, name, 2, _FILE_BYTES))
    with read_as(name, "a Word document without a password"):
        parts = [x for x in zipfile.ZipFile(file).infolist() if "/media/" not in x.filename]
        if max(part.file_size for part in parts) > _MARKUP_BYTES:
            raise ValueError(f"it unpacks to more than {_MARKUP_BYTES >> 20} MiB")
        # mammoth's own plain text has no footnotes, and joins the words round a line break.
        return _text_of(mammoth.convert_to_html(file, convert_image=lambda _: []).value)


def read_pdf(raw: IO[bytes], name: str, encoding: str) -> str:
    file, pages, scans = whole_bytes(raw, name, 2, _FILE_BYTES), [], 0
    with _PDFIUM, read_as(name, "a PDF"):
        try:
            document = pdfium.PdfDocument(file)
        except pdfium.PdfiumError as error:
            locked = InputError(f"{name} is an encrypted PDF. Save a copy without its password.")
            raise (locked if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD else error) from None
        for page in document:
            pages.append(page.get_textpage().get_text_bounded())
            # A scanner may stamp a few words on each page.
            scans += len(pages[-1]) < 40 and any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
            page.close()
        document.close()
    if scans > len(pages) / 2 or not "".join(pages).strip():
        raise InputError(f"{name} is a scanned PDF, or has no text. Run OCR on it first.")
    # PDFium writes a hyphen at the end of a line, and that end, as \x02.
    return "\n".join(pages).replace("\r\n", "\n").replace("\x02", "-\n")


def _text_of(html: str | bytes) -> str:
    page = LexborHTMLParser(html, encoding=True)
    addresses = [x for x in page.css("a[href]") if x.text() and x.text() == x.attributes["href"]]
    for node in addresses + page.css(_NOT_PROSE):
        node.decompose(recursive=False)
    for node in page.css(f"br,{_BLOCKS},{_SECTIONS}"):
        node.insert_before("\u2028")
        node.insert_after("" if node.tag == "br" else "\u2028")
    return "\n".join(" ".join(line.split()) for line in page.text().split("\u2028"))
