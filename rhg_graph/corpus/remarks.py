"""What was noticed while a corpus was read. It is said once, whichever machine did the reading."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
import regex

from rhg_graph.core import progress
from rhg_graph.core.arrays import Integers
from rhg_graph.core.names import shown
from rhg_graph.core.spelling import argument
from rhg_graph.corpus.options import CorpusOptions
from rhg_graph.corpus.wrapping import is_hard_wrapped
from rhg_graph.errors import InputError, warn
from rhg_graph.io.document_formats import PROSE_FORMATS, UNREAD_DOCUMENTS
from rhg_graph.io.formats import TEXT

_VALUES_SHOWN = 12
_SAMPLE_TOKENS = 1_000
_TAG = re.compile(r"</[a-z]+>|<br ?/?>", re.IGNORECASE)
_CHARACTERS_A_TAG = 1_000
# Longer than nearly all words of these scripts, which put no spaces between words.
_CLAUSE = regex.compile(
    r"[\p{Han}\p{Hiragana}][\p{Han}\p{Hiragana}\p{Katakana}ー]{5}"
    r"|[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{16}"
)


@dataclass
class Remarks:
    """Counts of rows and, for each oddity, the first file that has it."""

    files: int = 0
    # Why each document that cannot be read cannot be, and the format of each file that is none.
    unread: dict[str, str] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    has_broken_words: bool = False
    rows: int = 0
    rows_read: int = 0
    empty_rows: int = 0
    chosen_fields: dict[str, str] = field(default_factory=dict)
    # (field, value) for some of the rows that `where` passed over.
    other_values: dict[tuple[str, str], None] = field(default_factory=dict)
    without_fields: str = ""
    wrapped: str = ""
    markup: str = ""

    def leave_out(self, name: str, kind: str) -> None:
        if kind in UNREAD_DOCUMENTS:
            self.unread[name] = (
                f"{name} is {kind}, which cannot be read. "
                "Save it as text, HTML, DOCX or PDF, or leave it out."
            )
        else:
            self.left_out[name] = kind

    def pass_over(self, cells: Mapping[str, list[str]]) -> None:
        if len(self.other_values) <= _VALUES_SHOWN:
            self.other_values |= {(key, x): None for key, cell in cells.items() for x in cell}

    def look_at(self, name: str, start: str, options: CorpusOptions, *, may_wrap: bool) -> None:
        if options.format in PROSE_FORMATS:
            return
        if may_wrap and not (self.wrapped or options.paragraphs) and is_hard_wrapped(start):
            self.wrapped = name
        is_tagged = len(_TAG.findall(start)) * _CHARACTERS_A_TAG > len(start)
        if is_tagged and not (self.markup or options.only_prose or options.format == TEXT):
            self.markup = name

    def __add__(self, later: "Remarks") -> "Remarks":
        def join(a: Any, b: Any) -> Any:
            if isinstance(a, dict):
                return a | b | a
            return (a or b) if isinstance(a, str | bool) else a + b

        names = [each.name for each in fields(self)]
        return Remarks(**{key: join(getattr(self, key), getattr(later, key)) for key in names})

    def report(self, source: str, options: CorpusOptions) -> None:
        self._report_files()
        self._refuse_nothing(source, options)
        for chosen, name in self.chosen_fields.items():
            warn(
                f"The text of {name} is taken from its field {shown(chosen)}. "
                f"{argument('text_field')} chooses the field."
            )
        if self.rows:
            empty = f" {self.empty_rows:,} had no text." if self.empty_rows else ""
            progress.note(f"Read {self.rows_read:,} of {self.rows:,} rows.{empty}")
        if self.without_fields:
            fate = "left out" if options.where else "read whole, as running text"
            warn(f"Files without fields, such as {self.without_fields}, are {fate}.")
        if self.wrapped and options.unwrap:
            progress.note(f"Read hard-wrapped text, such as {self.wrapped}, by paragraphs.")
        elif self.wrapped:
            warn(
                f"{self.wrapped} looks hard-wrapped, and no pair is counted across a line's end. "
                f"Add {argument('paragraphs', True)}."
            )
        if self.markup:
            remedy = f"Add {argument('only_prose', True)}."
            warn(f"The HTML or XML tags in {self.markup} count as words. {remedy}")

    def _report_files(self) -> None:
        if self.unread:
            # All are named at once, so that one round of converting is enough.
            first, *others = self.unread
            listed = ", ".join(others[:_VALUES_SHOWN]) + ", …" * (len(others) > _VALUES_SHOWN)
            more = f" {len(others):,} more cannot be read: {listed}." if others else ""
            raise InputError(self.unread[first] + more)
        if not self.left_out:
            return
        name, kind = next(iter(self.left_out.items()))
        if not self.files:
            raise InputError(
                f"{name} is {kind}, not prose. Name a file with text, or if this is one, pass "
                f"{argument('format', TEXT)}."
            )
        kinds = ", ".join(f"{x} ({n:,})" for x, n in Counter(self.left_out.values()).items())
        warn(f"Passed over files that are not prose, such as {name}: {kinds}.")

    def _refuse_nothing(self, source: str, options: CorpusOptions) -> None:
        if self.without_fields and not self.rows:
            raise InputError(
                f"{self.without_fields} is running text, which has no fields. Leave out "
                f"{argument('where' if options.where else 'text_field')}, or name its "
                f"{argument('format')}."
            )
        if self.rows and not self.rows_read and not self.empty_rows:
            held = [shown(f"{key}={value}") for key, value in self.other_values]
            raise InputError(
                f"None of the {self.rows:,} rows of {source} has {' and '.join(options.where)}. "
                f"They have {', '.join(held[:_VALUES_SHOWN])}{', …' * (len(held) > _VALUES_SHOWN)}."
            )
        if self.empty_rows and not self.rows_read:
            raise InputError(
                f"The text of all {self.empty_rows:,} rows of {source} is empty. "
                f"Choose another {argument('text_field')}."
            )


def warn_if_unsegmented(
    counts: Integers, spell: Callable[[Integers], list[str]], source: str
) -> None:
    ends = np.cumsum(counts)
    tokens = spell(np.searchsorted(ends, np.linspace(1, ends[-1], _SAMPLE_TOKENS)))
    clauses = [token for token in tokens if _CLAUSE.search(token)]
    if sum(map(len, clauses)) > sum(map(len, tokens)) / 4:
        warn(
            f"Whole clauses of {source}, such as {shown(clauses[0])}, count as words, because no "
            "spaces part them. Put spaces in first, with a segmenter such as jieba for Chinese, "
            "fugashi for Japanese or PyThaiNLP for Thai."
        )
