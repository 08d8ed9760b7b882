"""Lines of delimited text become records: a row's cells, or a comment."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from rhg_graph.io.cells import readings
from rhg_graph.io.opening import LONGEST_ROW
from rhg_graph.io.tables import Reading

SPACES, UNPARTED = " ", "\x1f"
BLANK = re.compile(r'[\s,;|\x1a]*$|[\s,;|+:]*---[-\s,;|+:]*$|\s*""(\s*[\t,;|]\s*"")*\s*$')
MARKED = re.compile(r"\s*[#%]")
COMMENT = re.compile(r"\s*([#%]+( |$)|```)")

_REST = r'\s+# [^"]*$'
# Where a cell has plainly ended: after a number, a closing quote, a tab or two spaces.
_AFTER_A_CELL = re.compile(rf'([\t,;|][-+\d.]+|"| |(?=\t)){_REST}')


class Record(NamedTuple):
    """A comment has no cells, and nor has a line that `is_broken` by a stray quote."""

    line: int
    text: str
    cells: list[str]
    is_broken: bool = False


class Lines:
    """The lines of blocks that end in one. `number` is that of the next line."""

    def __init__(self, blocks: Iterator[str], reading: Reading, number: int = 1) -> None:
        self._blocks, self._reading, self.number = blocks, reading, number
        self._waiting: deque[str] = deque()

    def take(self) -> str | None:
        if not self._waiting and (block := next(self._blocks, None)):
            self._waiting.extend(block[:-1].split("\n"))
        self.number += bool(self._waiting)
        return self._waiting.popleft() if self._waiting else None

    def give_back(self, texts: list[str]) -> None:
        self._waiting.extendleft(reversed(texts))
        self.number -= len(texts)

    def take_block(self) -> str:
        block = "\n".join([*self._waiting, ""]) or next(self._blocks, "")
        self._waiting.clear()
        self.number += block.count("\n")
        return block

    def is_comment(self, text: str) -> bool:
        comments = self._reading.comments
        return comments is not False and bool((MARKED if comments else COMMENT).match(text))

    def record(self, separator: str, width: int = 0) -> Record | None:
        """The next record, in a table of `width` columns if that is known."""
        text = next((each for each in iter(self.take, None) if not BLANK.match(each)), None)
        if text is None:
            return None
        line, comments = self.number - 1, self._reading.comments
        if self.is_comment(text):
            cells = _unquoted(text, separator)
            # Any few words would have a row's shape where spaces part the cells.
            is_like_a_row = len(cells) == width and (separator != SPACES or readings(cells[-1]))
            if comments or not is_like_a_row:
                return Record(line, text, [])
        elif "# " in text and comments is not False and not self._reading.prose:
            is_sure = comments or separator == SPACES
            cut = re.sub(_REST, "", text) if is_sure else _AFTER_A_CELL.sub(r"\1", text)
            text = cut if len(_unquoted(cut, separator)) >= max(width, 2) else text
        if '"' not in text:
            return Record(line, text, _unquoted(text, separator))
        taken = [text]
        quoted = self._quoted(taken, separator)
        if separator in ("\t", SPACES, UNPARTED):
            # Many programs write these without quoting, so a quote may be part of a cell.
            first, *others = (_unquoted(each, separator) for each in taken)
            widths = {len(first), *map(len, others), width or len(quoted or ())}
            are_rows = others and len(widths) == 1 and widths != {1}
            if quoted is None or are_rows or len(quoted) != width == len(first):
                self.give_back(taken[1:])
                return Record(line, text, first)
        return Record(line, "\n".join(taken), quoted or [], quoted is None)

    def _quoted(self, taken: list[str], mark: str) -> list[str] | None:
        """The cells of the record that starts with `taken`, to which its other lines are added."""

        def more(size: int = 0) -> Iterator[str]:
            while size < LONGEST_ROW and (text := self.take()) is not None:
                taken.append(text)
                size += len(text) + 1
                yield text + "\n"

        first = taken[0].replace("\t", " ").strip() if mark == SPACES else taken[0]
        unpadded = first if mark == SPACES else re.sub(rf'" +(?={re.escape(mark)}|$)', '"', first)
        csv.field_size_limit(LONGEST_ROW)
        for text in dict.fromkeys([first, unpadded]):
            lines = chain([each + "\n" for each in (text, *taken[1:])], more())
            with suppress(csv.Error):
                return next(csv.reader(lines, delimiter=mark, skipinitialspace=True, strict=True))
        return None


def _unquoted(text: str, separator: str) -> list[str]:
    return re.split("[ \t]+", text.strip(" \t")) if separator == SPACES else text.split(separator)
