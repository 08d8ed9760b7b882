"""`where`: conditions on a document's fields, such as party=Democratic or year>=2001."""

import operator
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from rhg_graph.core.names import clean_name, shown
from rhg_graph.corpus.options import CONDITION
from rhg_graph.errors import InputError
from rhg_graph.io.cells import (
    CODE,
    COMMA,
    DATES,
    MISSING,
    POINT,
    TRUTH,
    TYPES,
    column_readings,
    doubt,
    short_year,
    whole_ids,
)
from rhg_graph.io.tables import Table

# For each of the conditions' fields, the items in each row's cell.
Fields = dict[str, list[list[str]]]

_ISO_START = re.compile(r"(\d{4}(-\d\d(-\d\d([ T][\d:]+)?)?)?)Z?")
_YES_OR_NO = {True: ("true", "t", "yes", "y", "1"), False: ("false", "f", "no", "n", "0")}
_ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass
class Condition:
    """`kinds` are the types that fit both the value and every cell that has been seen."""

    field: str
    sign: str
    value: str
    kinds: dict[str, Any]
    is_typed: bool

    @classmethod
    def parse(cls, text: str) -> "Condition":
        found = CONDITION.fullmatch(text)
        assert found, "The options have checked it."
        value = clean_name(found[3])
        kinds = {kind: TYPES[kind](value) for kind in (TRUTH, POINT, COMMA)}
        number = kinds[COMMA] if kinds[POINT] is None else kinds[POINT]
        kinds |= {POINT: number, COMMA: number}
        is_figure = re.match(r"\W*\d", value) or any(TYPES[kind](value) for kind in DATES)
        if date := _ISO_START.fullmatch(value):
            kinds |= dict.fromkeys(DATES, date[1].replace(" ", "T"))
        elif found[2] in _ORDERS and number is None and is_figure:
            raise InputError(f"Give {shown(text)} a plain number, or a date as in 2020-12-31.")
        kinds = {kind: each for kind, each in kinds.items() if each is not None}
        return cls(clean_name(found[1]), found[2].replace("==", "="), value, kinds, bool(kinds))

    def learn(self, table: Table, cells: list[list[str]]) -> None:
        """Narrow the column's type. Only text may be put in order by its spelling."""
        texts = dict.fromkeys(text for cell in cells for text in cell)
        kinds = self.kinds if self.is_typed else TYPES
        found = column_readings(texts, kinds, table.separator)
        if not found and _ISO_START.fullmatch(self.value) and (short := short_year(texts)):
            row = next(row for row, cell in enumerate(cells) if short in cell)
            raise InputError(
                f"{table.place(row)}: {shown(short)} in {shown(self.field)} has a year of two "
                "digits, so its century and its order are in doubt. Write the column as 2020-12-31."
            )
        if self.sign in _ORDERS and (not found if self.is_typed else any(found.values())):
            odd = (x for x in texts if bool(column_readings([x], kinds)) != self.is_typed)
            text = next(odd, next(iter(texts)))
            row = next(row for row, cell in enumerate(cells) if text in cell)
            raise InputError(
                f"{table.place(row)}: {shown(text)} in {shown(self.field)} cannot be compared with "
                f"{shown(self.value)}. Give the column one type, and the condition the same."
            )
        has_codes = self.sign not in _ORDERS and any(map(CODE.fullmatch, [*texts, self.value]))
        self.kinds = {kind: x for kind, x in self.kinds.items() if kind in found and not has_codes}

    def _as_value(self, text: str) -> str:
        """Among text, True still is true and 2020.0 is 2020."""
        same = text.lower() in _YES_OR_NO.get(TYPES[TRUTH](self.value), ())
        return self.value if same or whole_ids([text]) == [[self.value]] else text

    def holds(self, cells: list[list[str]]) -> list[list[bool]]:
        """The verdicts under each type that the column may have. A list equals each item."""
        texts, verdicts = {text for cell in cells for text in cell}, []
        compare = _ORDERS.get(self.sign, operator.eq)
        for kind, wanted in self.kinds.items() or [("", self.value)]:
            values = {x: TYPES[kind](x) if kind else self._as_value(x) for x in texts}
            if kind in DATES or (not kind and self.sign in _ORDERS):
                # As far as it was given, so that date<=2020 takes in all of that year.
                values = {
                    x: (value and value[: len(wanted)]) or None for x, value in values.items()
                }
            met = {x for x, value in values.items() if value is not None and compare(value, wanted)}
            met -= {x for x in texts if x.lower() in MISSING and kind}
            verdicts.append([met.isdisjoint(cell) == (self.sign == "!=") for cell in cells])
        return verdicts


def judged(
    parts: Iterable[tuple[Table, Fields]], conditions: list[Condition]
) -> Iterator[tuple[Table, Fields, list[bool]]]:
    """Whether each row is kept, given its cells in the conditions' fields.

    A part waits while its verdicts depend on a type that later rows may settle, as 1/2/2020 does.
    """
    waiting: deque[tuple[Table, Fields]] = deque()
    unsure = ""
    for table, cells in parts:
        for each in conditions:
            each.learn(table, cells[each.field])
        waiting.append((table, cells))
        while waiting and not (unsure := _doubt(*waiting[0], conditions)):
            table, cells = waiting.popleft()
            yield table, cells, _kept(len(table), cells, conditions)
    if waiting:
        raise InputError(unsure)


def _doubt(table: Table, cells: Fields, conditions: list[Condition]) -> str:
    for each in conditions:
        for row, verdicts in enumerate(zip(*each.holds(cells[each.field]), strict=True)):
            if len(set(verdicts)) > 1:
                found = doubt(column_readings(cells[each.field][row], each.kinds))
                return f"{table.place(row)}: {found[1] if found else 'its type is unclear.'}"
    return ""


def _kept(size: int, cells: Fields, conditions: list[Condition]) -> list[bool]:
    """Several values for one field are alternatives."""
    groups: dict[Any, list[list[bool]]] = {}
    for at, each in enumerate(conditions):
        key = each.field if each.sign == "=" else at
        groups.setdefault(key, []).append(each.holds(cells[each.field])[0])
    return [all(any(x[row] for x in group) for group in groups.values()) for row in range(size)]
