"""CoNLL-U and WikiExtractor's output, as tables of documents."""

import html
import re
from collections.abc import Iterator
from itertools import groupby
from typing import IO, Any

from rhg_graph.errors import InputError
from rhg_graph.io.formats import TEXT
from rhg_graph.io.opening import text_lines
from rhg_graph.io.table_readers import record_tables
from rhg_graph.io.tables import Reading, Table

Lines = Iterator[tuple[int, str]]
Rows = Iterator[tuple[int, dict[str, Any]]]

_CONLLU_COLUMNS = 10
_WIKI_START = re.compile(r'<doc id="[^\n]*>\s*')
_WIKI_ATTRIBUTE = re.compile(r'(\w+)="(.*?)"(?=\s+\w+="|>)')
# WikiExtractor keeps links if asked, and lets a few other tags through.
_TAG = re.compile(r"</?[a-zA-Z][^<>\n]*>")


def read_conllu(raw: IO[bytes], name: str, reading: Reading) -> Iterator[Table]:
    rows = _sentences(text_lines(raw, name, reading.encoding), name)
    return record_tables(rows, name, reading, "line")


def read_wiki(raw: IO[bytes], name: str, reading: Reading) -> Iterator[Table]:
    rows = _articles(text_lines(raw, name, reading.encoding), name)
    return record_tables(rows, name, reading, "line")


def _sentences(every: Lines, name: str) -> Rows:
    """A row a sentence, with its words as `form` and `lemma`, and its comments as fields."""
    about: dict[str, str] = {}
    for is_sentence, run in groupby(every, lambda line: bool(line[1].strip())):
        if not is_sentence:
            continue
        lines, words = list(run), []
        about = {key: about[key] for key in about if key.startswith("newdoc")}
        for number, line in lines:
            if line.startswith("#"):
                key, _, value = line[1:].partition("=")
                about[key.strip()] = value.strip()
            elif len(cells := line.split("\t")) != _CONLLU_COLUMNS:
                raise InputError(
                    f"{name}, line {number:,}, has {len(cells)} columns, and CoNLL-U has "
                    f"{_CONLLU_COLUMNS}, parted by tabs. Correct it."
                )
            elif cells[0].isdigit():  # 1-2 repeats its words, and 1.1 was never written.
                words.append(["_".join(cell.split()) for cell in cells[1:3]])
        lemmas = " ".join(form if lemma == "_" else lemma for form, lemma in words)
        has_lemmas = any(lemma != "_" for _, lemma in words)
        forms = " ".join(form for form, _ in words)
        if words:
            fields = {"form": forms, "lemma": lemmas if has_lemmas else None}
            yield lines[0][0], fields | about


def _articles(lines: Lines, name: str) -> Rows:
    """A row an article, with its `id`, `url`, `title` and `text`."""
    for number, line in lines:
        if not line.strip():
            continue
        if not _WIKI_START.fullmatch(line):
            raise InputError(f"{name}, line {number:,}, is outside any <doc>. Correct it.")
        body = []
        for _, text in lines:
            if text.strip() == "</doc>":
                break
            body.append(_TAG.sub(" ", html.unescape(text)))
        else:
            raise InputError(f"{name} is cut short: the <doc> on line {number:,} never ends.")
        about = {key: html.unescape(value) for key, value in _WIKI_ATTRIBUTE.findall(line)}
        yield number, about | {TEXT: "\n".join(body)}
