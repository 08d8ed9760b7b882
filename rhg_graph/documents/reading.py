"""Documents, each whole, with a key and its other fields: rows of a table, files, or lines."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, takewhile
from pathlib import PurePath
from typing import Any

from rhg_graph.core import limits, progress
from rhg_graph.core.names import clean_name, fold, name_fault, shown
from rhg_graph.core.spelling import argument
from rhg_graph.corpus import remote
from rhg_graph.corpus.boilerplate import only_prose
from rhg_graph.corpus.documents import whole_files
from rhg_graph.corpus.fields import rows_of
from rhg_graph.corpus.in_memory import DOCUMENT, as_rows
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.remarks import Remarks
from rhg_graph.corpus.sources import Source, describe, find_files
from rhg_graph.corpus.wrapping import is_hard_wrapped
from rhg_graph.errors import InputError
from rhg_graph.io import cells
from rhg_graph.io.tables import Table


@dataclass
class Documents:
    """`paths` are those of documents that are files, and `numbers` count every row from 1."""

    source: str
    id_field: str | None = None
    rows: int = 0
    texts: list[str] = field(default_factory=list)
    fields: list[dict[str, Any]] = field(default_factory=list)
    paths: list[str | None] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)

    def add(self, text: str, fields: dict[str, Any], number: int, path: str | None = None) -> None:
        if len(self.texts) == limits.MAX_WORDS:
            raise InputError(f"{self.source} has more than {limits.MAX_WORDS:,} documents.")
        self.texts.append(text)
        self.fields.append(fields)
        self.paths.append(path)
        self.numbers.append(number)
        self.rows = max(self.rows, number)

    def keys(self, id_field: str | None, numbered_after: int = 0) -> list[str]:
        """The field `id_field` is no longer among the fields afterwards."""
        if id_field is None:
            own = zip(self.paths, self.numbers, strict=True)
            keys = [clean_name(path or str(number + numbered_after)) for path, number in own]
        else:
            titles = list(dict.fromkeys(chain.from_iterable(self.fields)))
            title = next((x for x in [*titles] if x == id_field), None)
            title = title or next((x for x in titles if fold(x) == fold(id_field)), None)
            if title is None:
                known = (
                    f"It has {', '.join(map(shown, titles[:30]))}." if titles else "Leave it out."
                )
                raise InputError(f"{self.source} has no field {shown(id_field)}. {known}")
            keys = [cells.text_of(row.pop(title, None)) for row in self.fields]
        for key, number in zip(keys, self.numbers, strict=True):
            if fault := name_fault(key):
                raise InputError(f"{self.source}, the key of document {number:,}: {fault}")
        for key, times in Counter(keys).most_common(1):
            if times > 1:
                raise InputError(
                    f"{times:,} documents of {self.source} have the key {shown(key)}. Choose "
                    f"an {argument('id_field')} that tells them apart, or leave it out."
                )
        return keys


def read_documents(
    sources: Sequence[Source], options: CorpusOptions, id_field: str | None, *, by_line: bool
) -> Documents:
    """A file of text is a document. `by_line`, each line of a lone one is, unless wrapped."""
    files, remarks, found = find_files(sources), Remarks(), Documents(describe(sources), id_field)
    paths = [PurePath(remote.public(each.location)).parts for each in files]
    steps = zip(*(path[:-1] for path in paths), strict=False)
    shared, plain = len([*takewhile(lambda step: len(set(step)) == 1, steps)]), 0
    with progress.stage("Reading documents"):
        for file, parts in zip(files, paths, strict=True):
            own = "/".join(parts[shared:])
            for title, member, kind, content in whole_files(file.location, options, remarks):
                path = own if member is None else f"{own}/{member}" if files[1:] else member
                if isinstance(content, str):
                    folder = PurePath(path).parent.as_posix()
                    fields = {} if folder == "." else {"folder": folder}
                    found.add(content, fields, len(found.texts) + 1, path)
                    plain += kind == "text"
                else:
                    fields = {"file": path} if files[1:] or member else {}
                    _add_rows(found, title, content, options, remarks, fields, kind)
    remarks.report(found.source, options)
    if by_line and plain == len(found.texts) == 1 and not is_hard_wrapped(found.texts[0]):
        lines, found = found.texts[0].split("\n"), Documents(found.source)
        for number, line in enumerate(lines, 1):
            if line.strip():
                found.add(line, {}, number)
        progress.note(f"Each of the {len(found.texts):,} lines of {found.source} is a document.")
    return _cleaned(found, options)


def documents_from(given: Any, options: CorpusOptions) -> Documents:
    """Strings, dictionaries of fields, or the rows of a DataFrame."""
    found, remarks = Documents(DOCUMENT), Remarks()
    _add_rows(found, "the table", as_rows(given, options), options, remarks, {}, "json")
    remarks.chosen_fields.pop("text", None)  # That is where a bare string goes.
    remarks.report(DOCUMENT, options)
    return _cleaned(found, options)


def _add_rows(
    found: Documents,
    name: str,
    parts: Iterable[Table],
    options: CorpusOptions,
    remarks: Remarks,
    shared: dict[str, Any],
    kind: str,
) -> None:
    first, table, columns = len(found.texts), None, {}
    usual = "form" if kind == "conllu" else "text"
    for part, row, text_field, text in rows_of(name, parts, options, remarks, usual):
        if part is not table:
            titled = enumerate(part.titles or ())
            table, columns = part, {x: part.values(at) for at, x in titled if x and x != text_field}
        own = ((title, column[row]) for title, column in columns.items())
        found.add(text, shared | dict(_flat(own)), remarks.rows)
    found.rows = max(found.rows, remarks.rows)
    if table is not None and table.is_text:
        rows = found.fields[first:]
        for title in (x for x in columns if fold(x) != fold(found.id_field or "")):
            values = cells.typed([row[title] for row in rows], table.separator)
            for fields, value in zip(rows, values, strict=True):
                fields[title] = value


def _flat(fields: Iterable[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    """Dots lead into an object, as in `meta.party`."""
    for title, value in fields:
        if isinstance(value, Mapping):
            yield from _flat((f"{title}.{key}", inner) for key, inner in value.items())
        else:
            yield title, value


def _cleaned(found: Documents, options: CorpusOptions) -> Documents:
    if not found.texts:
        raise InputError(f"{found.source} holds no documents. Name a source that has some.")
    if options.only_prose:
        found.texts = ["".join(only_prose([text + "\n"])) for text in found.texts]
    found.texts = [text.strip() for text in found.texts]
    return found
