"""Delimited text becomes columns. What the columns mean is not decided here.

pyarrow parses each block of regular rows. It cannot skip a comment or tell of a stray quote, so a
block that may hold one is read record by record, which also gives a faulty row's line.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise, takewhile
from statistics import mode
from typing import IO, Any

import numpy as np
import pyarrow
from pyarrow import csv

from rhg_graph.core.names import fold, plain_spaces, shown
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError
from rhg_graph.io.cells import readings
from rhg_graph.io.formats import SEPARATORS
from rhg_graph.io.opening import text_blocks, unpacked_name
from rhg_graph.io.records import BLANK, MARKED, SPACES, UNPARTED, Lines, Record
from rhg_graph.io.tables import SAMPLE_ROWS, Reading, Table

PATH_STEP = re.compile(r" > |(?<=[\w)])>(?=[\w(])")

_MOST_TITLE_LINES = 10
_IRREGULAR = re.compile(r"\n[\s,;|#%`\x1a]|\n\+?---")
# networkx.write_edgelist ends each row with a dictionary.
_DICTIONARY = re.compile(r"(?<=[\t ,;|])\{((?:'[^'\n]*'|\d+): .*|)\} *$", re.MULTILINE)
_WEIGHT = re.compile(r"(?:^|, )'weight': (?:np\.\w+\()?([^,)]+)")


def read_delimited(raw: IO[bytes], name: str, reading: Reading) -> Iterator[Table]:
    blocks = text_blocks(raw, name, reading.encoding)
    return iter(_Reader(name, blocks if reading.prose else map(_plain, blocks), reading))


def _plain(block: str) -> str:
    """With ordinary spaces, and a weight in place of each of NetworkX's dictionaries."""
    if "{" in block and re.search(r"^[^{\n]+[\t ,;|]\S+[\t ,;|]\{('|\}$)", block, re.MULTILINE):
        block = re.sub(r"(?m)^([#%])(?= .*\}$)", r'"\1"', block)  # No comment ends in one.
        block = _DICTIONARY.sub(lambda row: x[1] if (x := _WEIGHT.search(row[1])) else "1", block)
    return block if block.isascii() else plain_spaces(block)


class _Reader:
    def __init__(self, name: str, blocks: Iterator[str], reading: Reading) -> None:
        self._name, self._reading, self._lines = name, reading, Lines(blocks, reading)
        self._separator, self._width = reading.separator or "", 0
        self._skipped: Counter[str] = Counter()
        self._marked: dict[int, str] = {}
        self._comment = self._heading = ""

    def __iter__(self) -> Iterator[Table]:
        if not (sample := self._sample()):
            return
        self._separator = self._separator or self._find_separator(sample)
        self._pass_titles(self._rows_of(sample, self._separator))
        about = self._comment, self._heading, self._marked, self._skipped
        while block := self._lines.take_block():
            rows, columns = self._regular(block) or self._careful(block)
            if len(rows):
                yield Table(self._name, None, columns, rows, "line", self._separator, None, *about)

    def _sample(self) -> list[str]:
        """Pass the comments above the table, and give its first lines without taking them."""
        lines = self._lines
        while (text := lines.take()) is not None:
            if declared := re.fullmatch(r'"?sep=([^"])"?', text):
                self._separator = self._separator or declared[1]
            elif lines.is_comment(text) or BLANK.match(text):
                self._pass(text)
            else:
                size = SAMPLE_ROWS // 4 if self._reading.prose else SAMPLE_ROWS
                lines.give_back(sample := [text, *islice(iter(lines.take, None), size)])
                return sample
        return []

    def _pass(self, text: str) -> None:
        if not BLANK.match(text):
            self._skipped["comment" if MARKED.match(text) else "title line"] += 1
            self._comment = text if MARKED.match(text) else self._comment

    def _rows_of(self, sample: list[str], separator: str) -> list[Record]:
        """The records up to any stray quote, which may be only where the sample was cut."""
        lines = Lines(iter(["\n".join([*sample, ""])]), self._reading, self._lines.number)
        records = iter(lambda: lines.record(separator), None)
        return [x for x in takewhile(lambda x: not x.is_broken, records) if x.cells]

    def _usual(self, rows: list[Record], separator: str) -> tuple[int, float]:
        """The commonest width above 1, and the share of the rows that have it."""
        widths = [len(row.cells) for row in rows]
        if self._is_ragged(separator, first := next((x for x in widths if x > 3), 0)):
            widths = [first if width > 3 else width for width in widths]
        usual = mode([width for width in widths if width > 1] or [1])
        return usual, widths.count(usual) / max(len(widths), 1)

    def _is_ragged(self, separator: str, width: int) -> bool:
        return self._reading.ragged and separator in "\t " and width > 4

    def _find_separator(self, sample: list[str]) -> str:
        """The mark that gives the most rows one width."""
        reading, bare = self._reading, re.sub(r'"[^"\n]*"', "x", "\n".join(sample))
        has_paths = 3 * sum(bool(PATH_STEP.search(line)) for line in sample) >= len(sample)
        # Names hold spaces, and commas before a space.
        trust = dict.fromkeys(SEPARATORS, 1.0) | {SPACES: 0.5 * (not (reading.prose or has_paths))}
        trust[","] = 1 if re.search(r",\S", bare) else 0.75 * (not has_paths)
        rows = {x: self._rows_of(sample, x) for x in trust if trust[x] and x in bare + SPACES}
        usual = {mark: self._usual(each, mark) for mark, each in rows.items()}
        share = {mark: x for mark, (width, x) in usual.items() if width >= max(reading.least, 2)}
        if not share or fold(sample[0].strip('"')) in map(fold, reading.wanted):
            return UNPARTED
        best = max(share, key=lambda mark: share[mark] * trust[mark])
        widths = [len(row.cells) for row in rows[best]]
        is_even = share[best] > 0.5 and len({*widths[widths.index(usual[best][0]) :]}) == 1
        if reading.least == 1 and best not in sample[0] and not is_even:
            return UNPARTED
        # Tabs that line the columns up, or that part only some rows, are blanks.
        are_mixed = any(SPACES in x and ("\t" in x or usual[best][0] == 2) for x in sample)
        if best == "\t" and share[best] < share.get(SPACES, 0) == 1 and sample[1] and not are_mixed:
            return SPACES
        # With two columns, another mark may be in the names, or this one in a decimal comma.
        is_named = unpacked_name(self._name).suffix.lower() in (".csv", ".tsv")
        for rival in share if reading.has_flags and usual[best][0] == 2 else ():
            cells = [row.cells for row in rows[rival]]
            has_weights = all(row[2:] and readings(row[2]) and row[1] != best for row in cells)
            is_mark = trust[rival] == 1 and best != "\t"
            is_likely = is_mark or (has_weights and rival == SPACES and not is_named)
            if rival != best != SPACES and share[rival] >= share[best] and is_likely:
                both = (argument("separator", SEPARATORS[mark]) for mark in (best, rival))
                raise InputError(
                    f"{self._name}, line {rows[best][0].line}: {shown(rows[best][0].text)} can be "
                    f"parted in two ways. Pass {' or '.join(both)}."
                )
        return best

    def _pass_titles(self, rows: list[Record]) -> None:
        """Find the width, and pass the lines above the first row that has it."""
        lines, widths = self._lines, [len(row.cells) for row in rows]
        # R gives the rows' names no title. Nor can pandas, where spaces part the cells.
        may_lack_one = rows[1:] and re.match(r'"| +[^\W\d]', rows[0].text)
        if may_lack_one and {*widths[1:]} == {widths[0] + 1} != {2}:
            self._width = widths[1]
            lines.give_back([f'""{self._separator}{lines.take()}'])
            return
        usual, _ = self._usual(rows, self._separator)
        # Spreadsheets may end every row with empty cells.
        filled = (at for x in rows for at, cell in enumerate(x.cells[:usual], 1) if cell.strip())
        self._width = max(filled, default=1)
        for row, below in pairwise(rows[: _MOST_TITLE_LINES + 1]):
            is_one_cell = self._width > 1 and not "".join(row.cells[1:]).strip()
            if not is_one_cell and self._fit(row):
                return
            is_apart = below.line > row.line + 1 and (is_one_cell or self._separator == SPACES)
            if not (is_apart or MARKED.match(row.text)):
                self._heading = self._heading or str(self._misfit(row))
            while lines.number < below.line:
                self._pass(lines.take() or "")

    def _regular(self, block: str) -> tuple[Any, list[Any]] | None:
        mark, bare = re.escape(self._separator), "\n" + block
        if '"' in block:
            bare = re.sub(rf'(?<=[{mark}\n])"(?:[^"\n]|"")++"(?=[{mark}\n])', "x", bare)
        odd = '"' + "#" * (not self._reading.prose) + "\t" * (self._separator == SPACES)
        if any(each in bare for each in odd) or _IRREGULAR.search(bare):
            return None
        data, titles = block.encode(), list(map(str, range(self._width)))
        try:
            table = csv.read_csv(
                pyarrow.BufferReader(data),
                csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=titles),
                csv.ParseOptions(delimiter=self._separator),
                csv.ConvertOptions(column_types=dict.fromkeys(titles, pyarrow.string())),
            )
        except ValueError:
            return None
        return np.arange(self._lines.number - len(table), self._lines.number), table.columns

    def _careful(self, block: str) -> tuple[Any, list[Any]]:
        lines, end, numbers, rows = self._lines, self._lines.number, [], []
        lines.give_back(block[:-1].split("\n"))
        while lines.number < end and (record := lines.record(self._separator, self._width)):
            is_marked = self._reading.comments is None and MARKED.match(record.text)
            if cells := self._fit(record):
                numbers.append(record.line)
                rows.append(cells)
                if is_marked or (" # " in cells[-1] and not record.text.endswith('"')):
                    self._marked[record.line] = record.text
            elif not (record.cells or record.is_broken) or (is_marked and not record.cells[1:]):
                self._skipped["comment"] += 1
            else:
                raise self._misfit(record)
        columns = [pyarrow.chunked_array([x], pyarrow.string()) for x in zip(*rows, strict=True)]
        return np.array(numbers), columns

    def _fit(self, record: Record) -> list[str] | None:
        """The record's cells, if it is a row of this table."""
        cells, width = record.cells, self._width
        if self._is_ragged(self._separator, width) and len(cells) > 3:
            return (cells + [""] * width)[:width]
        return cells[:width] if len(cells) >= width and not "".join(cells[width:]).strip() else None

    def _misfit(self, record: Record) -> InputError:
        fault = "a stray quote" if record.is_broken else f"{len(record.cells):,}"
        return InputError(
            f"{self._name}, line {record.line}: expected {self._width:,} cells, but found {fault} "
            f"in {shown(record.text)}. Quote any cell that holds the separator or a quote, or "
            "start the line with '# '."
        )
