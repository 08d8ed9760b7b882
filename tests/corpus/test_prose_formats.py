"""Web pages, Markdown, Word documents and PDF give the graph of their bare text."""

import gzip
import io
import shutil
import zipfile

import matplotlib
import pytest
from matplotlib.figure import Figure

import rhg_graph as rg
from tests.corpus.oracle import contents

LINES = ["River banks", "Cows graze by the café & sleep", "Herons fish"]
HTML = """<!-- saved --><!DOCTYPE html><html><head><style>p {color: red}</style>
<script>var cows = "<p>no</p>";</script></head><body><nav><a href="/">Home</a></nav>
<h1>River banks</h1><p><b>C</b>ows graze
by the <a href="https://example.org/menu">café</a> &amp; sleep<br>Herons fish</p>
<svg><style>a {}</style><text>axis</text></svg><pre><code>import cows</code></pre></body></html>"""
MARKDOWN = """---
layout: post
---
# River banks

Cows _graze_ by
the [café](https://example.org/menu "Menu") &amp; [sleep][1] ![](img/cow.png)

```python
import cows
```

- Herons fish <https://example.org/herons>

[1]: https://example.org/sleep
"""
WORD = """<document xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><body>
<p><r><t>River banks</t></r></p><p><r><t>Co</t></r><del><r><delText>gone</delText></r></del>
<r><t>ws graze by the café &amp; sleep</t><br/><t>Herons fish</t></r></p></body></document>"""
# A password's digests, which the empty password does not give.
LOCK = b"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O (%s) /U (%s) >>" % (b"o" * 32, b"u" * 32)


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return file.getvalue()


def drawn(lines, kind="pdf"):
    figure, file = Figure(), io.BytesIO()
    for number, line in enumerate(lines):
        figure.text(0.1, 0.9 - 0.04 * number, line)
    if not lines:
        figure.figimage([[0, 1], [1, 0]])
    with matplotlib.rc_context({"pdf.fonttype": 42}):
        figure.savefig(file, format=kind)
    return file.getvalue()


FILES = {
    "a.html": HTML.encode(),
    "b.HTM": HTML.replace("<head>", '<head><meta charset="windows-1252">').encode("cp1252"),
    "a.md": MARKDOWN.encode(),
    "b.md": MARKDOWN.replace("---", "+++").replace("\n", "\r\n").encode("utf-8-sig"),
    "c.md": MARKDOWN.replace("\n", "\r").encode(),
    "a.docx": zipped({"word/document.xml": WORD}),
}


def read(source=None, **options):
    return contents(rg.word_graph(source, min_count=1, **options))


def saved(folder, name, data):
    (path := folder / name).parent.mkdir(exist_ok=True)
    path.write_bytes(data)
    return path


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", FILES)
def test_only_the_text_is_read(tmp_path, name):
    assert read(saved(tmp_path, name, FILES[name])) == read(lines=LINES)
    assert read(saved(tmp_path, f"{name}.gz", gzip.compress(FILES[name]))) == read(lines=LINES)


@pytest.mark.parametrize("name", ["a.html", "a.md", "a.docx"])
def test_the_content_tells_the_format(tmp_path, name):
    assert read(saved(tmp_path, "download", FILES[name])) == read(lines=LINES)


@pytest.mark.parametrize("name", ["a.pdf", "download"])
def test_the_lines_of_a_pdf_run_on(tmp_path, name):
    assert read(saved(tmp_path, name, drawn(LINES))) == read(lines=[" ".join(LINES)])


def test_a_word_broken_across_the_lines_of_a_pdf_is_one(tmp_path):
    lines = ["It is known that the em-", "bankment by the well is well-", "known to all"]
    whole = "It is known that the embankment by the well is well-known to all"
    assert read(saved(tmp_path, "a.pdf", drawn(lines))) == read(lines=[whole])


def test_a_page_in_an_undeclared_encoding_needs_it_named(tmp_path):
    path = saved(tmp_path, "a.html", HTML.encode("cp1252"))
    with pytest.raises(rg.InputError, match=r"not UTF-8 text.*encoding='cp1252'"):
        read(path)
    assert read(path, encoding="cp1252") == read(lines=LINES)


OTHERS = {
    "cow.png": (drawn([], "png"), "an image"),
    "picture": (drawn([], "jpg"), "an image"),
    "plan.svg": (drawn(LINES, "svg"), "SVG"),
    "site.css": (b"p {color: red}", "CSS"),
    "site.js.download": (b"var cows;", "JavaScript"),
    "feed": (b'<?xml version="1.0"?><feed>cows</feed>', "XML"),
    "roads.graphml": (b"<graphml></graphml>", "GraphML"),
}


@pytest.mark.parametrize("archive", [None, "zip", "gztar"])
def test_what_lies_beside_documents_is_passed_over_and_named(tmp_path, archive):
    folder = tmp_path / "notes"
    for name, data in (FILES | {name: data for name, (data, _) in OTHERS.items()}).items():
        saved(folder, name, data)
    source = shutil.make_archive(folder, archive, folder) if archive else folder
    with pytest.warns(rg.RhgWarning, match=r"Passed over .*cow\.png.*an image \(2\).*SVG \(1\)"):
        assert read(source) == read(lines=LINES * len(FILES))


@pytest.mark.parametrize("name", OTHERS)
def test_what_is_not_prose_is_refused_by_its_format(tmp_path, name):
    with pytest.raises(rg.InputError, match=f"{name} is .*{OTHERS[name][1]}.*format='text'"):
        read(saved(tmp_path, name, OTHERS[name][0]))


def test_format_text_reads_markup_as_it_stands(tmp_path):
    path = saved(tmp_path, "a.xml", b"<p>cows</p>")
    assert read(path, format="text") == read(lines=["p cows p"])


UNREAD = {
    "letter.txt": (rb"{\rtf1\ansi cows}", "is RTF"),
    "letter.odt": (zipped({"content.xml": "cows"}), "is OpenDocument"),
    "book": (zipped({"mimetype": "application/epub+zip"}), "is EPUB"),
    "letter.doc": (b"\xd0\xcf\x11\xe0\0", "Office format"),
    "work.ipynb": (b'{"cells": [], "text": "cows"}', "Jupyter"),
    "scan.pdf": (drawn([]), "scanned PDF.*OCR"),
    "locked.pdf": (drawn(LINES).replace(b"/Root", LOCK + b" /Root"), "encrypted PDF"),
    "cut.pdf": (drawn(LINES)[:200], "cannot be read as a PDF"),
    "cut.docx": (FILES["a.docx"][:-30], "cannot be read as a Word"),
}


@pytest.mark.parametrize("name", UNREAD)
def test_no_document_of_a_folder_is_lost(tmp_path, name):
    saved(tmp_path, "a.txt", b"cows graze")
    saved(tmp_path, name, UNREAD[name][0])
    saved(tmp_path, "z.rtf", b"")
    with pytest.raises(rg.InputError, match=rf"{name} .*{UNREAD[name][1]}.* 1 more .*z\.rtf"):
        read(tmp_path)


def test_a_page_past_the_limit_is_refused(tmp_path):
    with pytest.raises(rg.InputError, match="more than 64 MiB"):
        read(saved(tmp_path, "a.html.gz", gzip.compress(b" " * (1 << 20)) * 65))
