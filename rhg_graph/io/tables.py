"""What every reader of tables gives: columns of cells, and where each row came from."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from rhg_graph.core.arrays import Floats, Integers
from rhg_graph.core.names import clean_name, shown
from rhg_graph.errors import InputError
from rhg_graph.io import cells

SAMPLE_ROWS = 200

# A list of Python values, or an Arrow array.
Cells = Any


@dataclass(frozen=True, kw_only=True)
class Reading:
    """What the caller knows before a table is read.

    A table has `least` columns or more. One of `prose` is streamed, keeps every # in its cells,
    and need hold only the `wanted` titles. Wide rows may differ in length if `ragged`. Errors name
    flags only if the user has them.
    """

    encoding: str = "utf-8"
    separator: str | None = None
    comments: bool | None = None
    sheet: str | None = None
    usual_sheet: str = ""
    least: int = 1
    prose: bool = False
    wanted: Sequence[str] = ()
    ragged: bool = False
    has_flags: bool = False


@dataclass(frozen=True, eq=False)
class Table:
    """Row i is the `unit` numbered `rows[i]`. An untitled column's title is empty.

    `titles` is None while the first row may be a header. Cells that a `separator` parted are
    text. `comment` is the last one above the rows, and `heading` the fault of a line there, which
    is a title only if a header follows. `marked` lines may hold comments, but were read whole.
    """

    origin: str
    titles: list[str] | None
    columns: list[Cells]
    rows: Integers
    unit: str = "row"
    separator: str | None = None
    header: int | None = None
    comment: str = ""
    heading: str = ""
    marked: Mapping[int, str] = field(default_factory=dict)
    skipped: Mapping[str, int] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def is_text(self) -> bool:
        return self.separator is not None

    def place(self, row: int) -> str:
        return f"{self.origin}, {self.unit} {self.rows[row]}"

    def row(self, row: int) -> list[str]:
        return [cells.text_of(listed(column[row : row + 1])[0]) for column in self.columns]

    def sample(self, at: int, start: int = 0) -> list[str]:
        return list(map(cells.text_of, listed(self.columns[at][start:SAMPLE_ROWS])))

    def later(self, at: int) -> set[str]:
        """The cells of a column below the first row."""
        column = self.columns[at][1:]
        return set(map(cells.text_of, listed(column.unique() if self.is_text else column)))

    def commented_titles(self) -> list[str]:
        """Such as SNAP's `# FromNodeId ToNodeId`, which need not be parted as the rows are."""
        text = self.comment.lstrip("#% \t")
        ways = (re.split(rf"\s*{mark}\s*", text.strip()) for mark in (r"[\t,;|]", r"\s"))
        return next((titles for titles in ways if len(titles) == len(self.columns)), [])

    def start(self) -> str:
        """A sentence that shows the first rows."""
        rows = [self.titles] if self.titles and any(self.titles) else []
        rows += map(self.row, range(min(3 - len(rows), len(self))))
        return f"It starts {' / '.join(shown(', '.join(row)) for row in rows)}."

    def taking(self, rows: Integers) -> "Table":
        columns = [
            [each[row] for row in rows] if isinstance(each, list) else each.take(rows)
            for each in self.columns
        ]
        return replace(self, columns=columns, rows=self.rows[rows])

    def with_header(self) -> "Table":
        titles, columns = list(map(plain_title, self.row(0))), [x[1:] for x in self.columns]
        top, rows = self.rows[0], self.rows[1:]
        return replace(self, titles=titles, columns=columns, rows=rows, header=top)

    def without_header(self, titles: list[str] | None = None) -> "Table":
        if self.heading:
            raise InputError(self.heading)
        return replace(self, titles=titles or [""] * len(self.columns))

    def distinct(self, at: int) -> tuple[list[Any], Integers]:
        """Row i holds `values[codes[i]]`, so that a cell that repeats is looked at once."""
        column = self.columns[at]
        if not self.is_text:
            return listed(column), np.arange(len(column))
        coded = column.dictionary_encode().combine_chunks()
        values = list(map(clean_name, coded.dictionary.to_pylist()))
        # Our own exports have a header, and guard their text against spreadsheets.
        values = list(map(cells.unescape_formula, values)) if self.header else values
        return values, np.asarray(np.from_dlpack(coded.indices), np.int32)

    def values(self, at: int) -> list[Any]:
        values, codes = self.distinct(at)
        return [values[code] for code in codes.tolist()]

    def locate(self, codes: Integers) -> Callable[[int], str]:
        """The place of the first row that holds one of the `distinct` values."""
        return lambda value: self.place(int(np.argmax(codes == value)))

    def names(self, at: int) -> list[str]:
        return cells.names_of(self.values(at), self.place)

    def numbers(self, at: int, parse: Callable[..., Floats] = cells.parse_numbers) -> Floats:
        with suppress(AttributeError, ValueError, TypeError, NotImplementedError):
            plain = np.from_dlpack(self.columns[at].cast("float64").combine_chunks())
            if np.isfinite(plain).all() and self.separator != ";":
                return plain.astype(np.float64)
        values, codes = self.distinct(at)
        return parse(values, self.locate(codes), self.separator)[codes]

    def typed(self, at: int) -> list[Any]:
        """Text gets the type that the whole column has. Other formats bring their own."""
        return cells.typed(self.values(at), self.separator) if self.is_text else self.values(at)


def listed(column: Cells) -> list[Any]:
    return column if isinstance(column, list) else column.to_pylist()


def plain_title(title: Any) -> str:
    """What pandas or R calls a column that had no title is no title."""
    text = cells.unescape_formula(cells.text_of(title))
    return "" if re.fullmatch(r"Unnamed: .*|__index_level_.*|\.\.\.1|index", text) else text


def no_rows(name: str) -> InputError:
    return InputError(f"{name} has no rows. Check that it is the right file.")
