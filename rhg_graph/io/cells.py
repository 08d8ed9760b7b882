"""What cells mean: names, numbers, truth values or dates. A column has one type."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from functools import partial
from numbers import Integral, Real
from typing import Any

import numpy as np

from rhg_graph.core.arrays import Floats
from rhg_graph.core.names import clean_name, name_fault, shown
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError

TRUTH, POINT, COMMA = "truth values", "decimal points", "decimal commas"
MONTH_FIRST, DAY_FIRST = "the month first", "the day first"
NUMBERS, DATES = (POINT, COMMA), (MONTH_FIRST, DAY_FIRST)
# How spreadsheets, R, pandas and databases write a missing value, in small letters.
MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "\\n", "-"}
# Digits that would not come back from a number, as in a postcode.
CODE = re.compile(r"0\d+|\+\d+|\d{19,}")

_FORMULA = re.compile(r"'*\s*[=+\-@]")
_SPELLINGS = {
    decimal: re.compile(
        rf"[+-]?(?:[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|\d+|(?=[{decimal}]\d))"
        rf"(?:[{decimal}]\d*)?(?:[eE][+-]?\d+)?"
    )
    for decimal, group in (".,", ",.")
}
_WHOLE = re.compile(r"-?(0|[1-9]\d{0,30})(\.0+)?|-?\d(\.\d{15,})?e\+(0\d|1[0-4])")
_CURRENCY = "[A-Z]{0,3}[$¢-¥\u20a0-\u20c0]"
_WITH_UNIT = re.compile(
    rf"(?P<sign>[+\-−]?)(?:(?P<before>{_CURRENCY}|[A-Z]{{3}}(?=\s))\s?)?"
    rf"(?P<number>[+\-−]?[.,]?\d(?:.*\d)?)\s?(?P<after>{_CURRENCY}|%|[^\W\d_]*)"
)
# Any other word beside a number may make it a time, a date or a rank, as in 10am, 3 May or 3rd.
_SURE_UNIT = re.compile(rf"{_CURRENCY}|USD|EUR|GBP|%|[kcm]?[gml]|")
_NUMBER_FIRST = re.compile(rf"\W*(?:{_CURRENCY}|[A-Z]{{3}}\s)?[\s+\-−(]*\d")
_DECIMAL = re.compile(r"-?\d+\.\d+")
_MOMENT = re.compile(
    r"(.{6,20}?)(?:,?[ T](\d\d?):(\d\d)(?::(\d\d))?(?: ?([APap])[Mm])?\S*(?: \S+)?)?"
)
_PLAIN_DATES = "%Y %m %d", "%Y %m", "%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y"
_SHORT_DATES = "%m %d %y", "%d %m %y", "%y %m %d", "%d %b %y", "%b %d %y", "%b %y"


def escape_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run.

    >>> escape_formula("=1+1"), unescape_formula("'=1+1"), escape_formula("'tis")
    ("'=1+1", '=1+1', "'tis")
    """
    return "'" + text if _FORMULA.match(text) else text


def unescape_formula(text: str) -> str:
    return text[1:] if text[:1] == "'" and _FORMULA.match(text) else text


def text_of(value: Any) -> str:
    """The cell as a text file would hold it. 7.0 is `7`, and a missing value is empty."""
    if isinstance(value, str):
        return clean_name(value)
    if isinstance(value, Real) and not isinstance(value, Integral):
        number = float(value)
        return "" if np.isnan(number) else str(int(number) if number.is_integer() else number)
    return "" if value is None or type(value).__name__ in ("NAType", "NaTType") else str(value)


def names_of(values: Iterable[Any], place: Callable[[int], str]) -> list[str]:
    """Each value as a clean name. `place` locates a value, in an error."""
    names = []
    for at, value in enumerate(values):
        name = clean_name(value) if type(value) is str else text_of(value)
        if type(value) is not str and (not name or isinstance(value, bytes | list | dict)):
            raise not_text(f"{place(at)}: a name", value)
        if fault := name_fault(name):
            raise InputError(f"{place(at)}: {fault}")
        names.append(name)
    return names


def not_text(what: str, value: Any) -> InputError:
    advice = "If pandas made it from a word such as null, read the file with keep_default_na=False."
    return InputError(f"{what} is {value!r:.60}, not text. {advice}")


def whole_ids(*columns: list[str]) -> list[list[str]]:
    """pandas and NumPy write the id 2 as 2.0, once its column has had a gap or a fraction.

    >>> whole_ids(["1", "a"], ["2.0", "1.0"]), whole_ids(["1.5"], ["2.0"])
    ([['1', 'a'], ['2', '1']], [['1.5'], ['2.0']])
    """
    whole = [x for x in columns if all(_WHOLE.fullmatch(y) or y.lower() in MISSING for y in x)]
    others = (name for column in columns if column not in whole for name in column)
    if not whole or any(map(_DECIMAL.fullmatch, others)):
        return list(columns)
    values = {x: Decimal(x) for column in whole for x in column if "." in x or "e+" in x}
    plain = {name: str(int(value)) for name, value in values.items() if value == int(value)}
    return [[plain.get(name, name) for name in column] for column in columns]


def _number(decimal: str, text: str) -> int | float | None:
    text = unicodedata.normalize("NFKC", text).replace("−", "-")
    if not _SPELLINGS[decimal].fullmatch(text):
        return None
    plain = re.sub(rf"[^\deE+\-{decimal}]", "", text).replace(",", ".")
    return int(plain) if re.fullmatch(r"[+-]?\d{1,30}", plain) else float(plain)


def _date(order: str, text: str) -> str | None:
    return _moment(text, *_PLAIN_DATES, order) if re.search(r"\d{4}", text) else None


def _moment(text: str, *forms: str) -> str | None:
    """In ISO's form, which sorts as text. A time's zone is left as it was written."""
    found = _MOMENT.fullmatch(text)
    if not found or readings(text):
        return None
    hour, minute, second = (int(part or 0) for part in found.group(2, 3, 4))
    hour = hour % 12 + 12 * (found[5] in "Pp") if found[5] else hour
    for form in forms:
        with suppress(ValueError):
            day = datetime.strptime(re.sub(r"[-/., ]+", " ", found[1]), form)
            return day.replace(hour=hour, minute=minute, second=second).isoformat()
    return None


def _split_unit(text: str) -> tuple[str, str]:
    """
    >>> _split_unit("-$1,200"), _split_unit("7 kg"), _split_unit("(7)")
    (('-1,200', '$'), ('7', 'kg'), ('(7)', ''))
    """
    found = _WITH_UNIT.fullmatch(text)
    if not found or not readings(number := found["sign"] + found["number"]):
        return text, ""
    return number, (found["before"] or "") + found["after"]


# Each gives a cell's value, or None if the cell is not of that type.
TYPES: dict[str, Callable[[str], Any]] = {
    TRUTH: lambda text: {"true": True, "false": False}.get(text.lower()),
    POINT: partial(_number, "."),
    COMMA: partial(_number, ","),
    MONTH_FIRST: partial(_date, "%m %d %Y"),
    DAY_FIRST: partial(_date, "%d %m %Y"),
}


def readings(text: str) -> dict[str, float]:
    """The value of `text` under each decimal mark that can explain it.

    >>> readings("7,35"), readings("1,234"), readings("nan")
    ({',': 7.35}, {'.': 1234, ',': 1.234}, {})
    """
    values = {mark: _number(mark, text.strip()) for mark in _SPELLINGS}
    return {mark: value for mark, value in values.items() if value is not None}


def is_mostly(kinds: Iterable[str], cells: Sequence[Any]) -> bool:
    """Whether one of the types explains most of the filled cells, so that a faulty one is named."""
    return any(_explains_most(TYPES[kind], cells) for kind in kinds)


def are_amounts(cells: Sequence[Any]) -> bool:
    """Whether most are numbers, money or percentages. `3b` may be a name, and is none."""

    def amount(text: str) -> dict[str, float] | None:
        number, unit = _split_unit(text)
        return (re.fullmatch(f"{_CURRENCY}|%|", unit) and readings(number)) or None

    return _explains_most(amount, cells)


def start_as_numbers(cells: Sequence[Any]) -> bool:
    """Whether most do, after any currency, and are no dates. `A1` and `PG-13` are codes."""
    return _explains_most(_NUMBER_FIRST.match, cells) and not is_mostly(DATES, cells)


def short_year(texts: Collection[str]) -> str | None:
    """In a column of dates, one whose year has two digits, which no type reads.

    >>> short_year(["1/2/2020", "1/2/20"]), short_year(["1.2.10", "new", "old"])
    ('1/2/20', None)
    """
    forms = *_SHORT_DATES, *_PLAIN_DATES, "%m %d %Y", "%d %m %Y"
    if not _explains_most(lambda text: _moment(text, *forms), [*texts][:100]):
        return None
    return next((text for text in texts if _moment(text, *_SHORT_DATES)), None)


def _explains_most(read: Callable[[str], Any], cells: Sequence[Any]) -> bool:
    filled = [text for text in map(text_of, cells) if text.lower() not in MISSING]
    return 2 * sum(read(text) is not None for text in filled) > len(filled)


def column_readings(
    texts: Collection[str], kinds: Iterable[str], separator: str | None = None
) -> dict[str, dict[str, Any]]:
    """For each type that explains all the filled cells, their values.

    >>> list(column_readings(["1/2/2020", "NA", "13/2/2020"], TYPES))
    ['the day first']
    """
    filled, found = [text for text in texts if text.lower() not in MISSING], {}
    for kind in kinds:
        values = {}
        for text in filled:
            if (value := TYPES[kind](text)) is None:
                break
            values[text] = value
        else:
            found[kind] = values
    # Where semicolons part the cells, 1.234 may be 1234, and where commas do, 1,234 among whole
    # numbers is.
    is_plain = separator != ";" and not any("," in text for text in filled)
    is_plain |= separator == "," and any(map(str.isdigit, filled))
    if is_plain and POINT in found and found[POINT] != found.get(COMMA):
        found.pop(COMMA, None)
    return found


def doubt(found: dict[str, dict[str, Any]]) -> tuple[str, str] | None:
    """A cell that the `column_readings` give two values, and what to tell the user."""
    first, *others = found.values()
    for text, other in ((x, each[x]) for each in others for x in first if each[x] != first[x]):
        both = " or ".join(str(value).removesuffix("T00:00:00") for value in (other, first[text]))
        form = "with decimal points and no thousands marks" if POINT in found else "as 2020-12-31"
        return text, f"{shown(text)} may mean {both}. Write the column {form}."
    return None


def parse_numbers(
    cells: Sequence[Any], place: Callable[[int], str], separator: str | None = None
) -> Floats:
    """Read a whole column, whose plain cases settle what `1,234` means. `place` names a row."""
    with suppress(ValueError, TypeError, OverflowError):
        values: Floats = np.fromiter(map(float, cells), np.float64, len(cells))
        if np.isfinite(values).all() and separator != ";":
            return values
    texts = list(map(text_of, cells))
    for row, text in enumerate(texts):
        if not any(abs(value) < np.inf for value in readings(text).values()):
            cause = f"{shown(text)} is not a number" if text else "the number is missing"
            raise InputError(f"{place(row)}: {cause}. Correct it, or delete the row.")
    found = column_readings(dict.fromkeys(texts), NUMBERS, separator)
    if not found:
        row = next(row for row, text in enumerate(texts) if "." not in readings(text))
        raise InputError(f"{place(row)} has a decimal comma, and other rows points. Use one.")
    if unsure := doubt(found):
        raise InputError(f"{place(texts.index(unsure[0]))}: {unsure[1]}")
    return np.fromiter(map(next(iter(found.values())).get, texts), np.float64, len(texts))


def parse_weights(
    cells: Sequence[Any],
    place: Callable[[int], str],
    separator: str | None = None,
    declared: str | None = None,
) -> Floats:
    """As `parse_numbers`, but they may all have one unit. A currency's sign may be left off.

    Money, percentages and metric measures are known. Any other unit must be `declared`.

    >>> parse_weights(["$10", "$1,200.50", "3"], str).tolist()
    [10.0, 1200.5, 3.0]
    """
    with suppress(InputError):
        return parse_numbers(cells, place, separator)
    texts = list(map(text_of, cells))
    numbers, units = zip(*map(_split_unit, texts), strict=True)
    first = next((row for row, unit in enumerate(units) if unit), 0)
    is_money = re.fullmatch(_CURRENCY, units[first])
    allowed = units[first], "" if is_money else None
    for row, unit in enumerate(units):
        if unit not in allowed and any(readings(numbers[row]).values()):
            odd, other = (row, first) if unit else (first, row)
            raise InputError(
                f"{place(odd)}: {shown(texts[odd])} is not a number in the same unit as "
                f"{shown(texts[other])}. If they are amounts, write them alike."
            )
    if declared and units[first] not in ("", declared):
        raise InputError(
            f"{place(first)}: {shown(texts[first])} is not in {shown(declared)}. If it is an "
            f"amount, pass {argument('unit', units[first])}."
        )
    if not declared and not _SURE_UNIT.fullmatch(units[first]):
        raise InputError(
            f"{place(first)}: {shown(texts[first])} may be a time, a date or a rank, and no "
            f"amount. If it is an amount, write the number alone, or for a table pass "
            f"{argument('unit', units[first])}."
        )
    # Money seldom has three decimals, so 1.200 € is in doubt, as 1.200 is between semicolons.
    is_open = is_money and not any("," in number for number in numbers)
    return parse_numbers(numbers, place, ";" if is_open else separator)


def typed(texts: Sequence[str], separator: str | None = None) -> list[Any]:
    """The column as numbers or truth values, if it leaves no doubt. Otherwise it stays text.

    >>> typed(["7", "NA"]), typed(["7", "007"]), typed(["1", "2,5"]), typed(["NA", "EU", ""])
    ([7, None], ['7', '007'], [1.0, 2.5], ['NA', 'EU', None])
    """
    distinct = set(texts)
    found = column_readings(distinct, (TRUTH, *NUMBERS), separator)
    values = next(iter(found.values()), None)
    if not values or doubt(found) or any(map(CODE.fullmatch, distinct)):
        return [text or None for text in texts]
    if any(isinstance(value, float) for value in values.values()):
        values = {text: float(value) for text, value in values.items()}
    return list(map(values.get, texts))
