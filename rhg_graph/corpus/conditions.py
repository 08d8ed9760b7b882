"""`where`: conditions on a document's fields, such as party=Democratic or year>=2001."""

import operator
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from numbers import Number
from typing import Any

from rhg_graph.core.names import clean_name
from rhg_graph.errors import InputError

_CONDITION = re.compile(r"(.+?)(!=|<=|>=|==?|<|>)(.*)", re.DOTALL)
_ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True)
class Condition:
    field: str
    sign: str
    value: str

    @classmethod
    def parse(cls, text: str) -> "Condition":
        found = _CONDITION.fullmatch(text)
        assert found, "The options have checked it."
        return cls(clean_name(found[1]), found[2].replace("==", "="), clean_name(found[3]))

    def holds(self, cell: Any) -> bool:
        """A list is equal to each of its items. Numbers are ordered as numbers, the rest as text.

        >>> Condition.parse("year<1000").holds("987"), Condition.parse("tag=b").holds(["a", "b"])
        (True, True)
        """
        items = cell if isinstance(cell, list) else [cell]
        if self.sign in _ORDERS:
            return any(map(self._is_in_order, items))
        return any(map(self._equals, items)) == (self.sign == "=")

    def _equals(self, cell: Any) -> bool:
        if isinstance(cell, bool):
            return self.value.lower() == str(cell).lower()
        if isinstance(cell, Number) and not (isinstance(cell, int) and self.value.isdigit()):
            return _number(cell) == _number(self.value)
        return written(cell) == self.value

    def _is_in_order(self, cell: Any) -> bool:
        left, right = _number(cell), _number(self.value)
        if left is not None and right is not None:
            return _ORDERS[self.sign](left, right)
        # A date is compared as far as it was given, so that date<=2020 takes in all of that year.
        return bool(text := written(cell)) and _ORDERS[self.sign](
            text[: len(self.value)], self.value
        )


def all_hold(conditions: list[Condition], cells: Mapping[str, Any]) -> bool:
    """Several values for one field are alternatives."""
    equal = [each for each in conditions if each.sign == "="]
    met = {each.field for each in equal if each.holds(cells[each.field])}
    others = (each.holds(cells[each.field]) for each in conditions if each.sign != "=")
    return met == {each.field for each in equal} and all(others)


def written(cell: Any) -> str:
    return "" if cell is None else clean_name(str(cell))


def check_conditions(name: str, given: Any) -> tuple[str, ...] | None:
    """
    >>> check_conditions("where", {"year": [1990, 1991]}), check_conditions("where", "a>1")
    (('year=1990', 'year=1991'), ('a>1',))
    """
    if isinstance(given, Mapping):
        given = [f"{key}={each}" for key, value in given.items() for each in _listed(value)]
    for each in (listed := _listed(given)):
        if not isinstance(each, str) or not _CONDITION.fullmatch(each):
            raise InputError(f"{name} takes FIELD=VALUE, such as party=Green, not {each!r}.")
    return tuple(listed) or None


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _number(value: Any) -> float | None:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return None
