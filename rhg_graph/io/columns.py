"""What the columns of an edge list or of ratings mean. Where two readings differ, it is refused."""

import re
from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import NamedTuple

from rhg_graph.core.names import shown
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError
from rhg_graph.io.cells import DATES, NUMBERS, is_mostly, readings
from rhg_graph.io.tables import Table

SIDES = "left", "right"
KEYS = ("id", "nodeid", "key", "code", "node", "word", "term")
LABELS = ("label", "name", "title")
PARENT = re.compile(r"parents?|parent(\w*ids?|code|key|name|node|term|category)|isa|broader")
# neo4j-admin's titles: a property's name, then its type or role, then a group of ids.
_TYPED = re.compile(r"([^:]*):([A-Za-z_]+)(?:\[\])?(?:\((.*)\))?(?:\{.*\})?")

_TAIL = "(id|node|nodeid|word|name)"
# Each matches two titles that go together, with a space between.
_PAIRS = re.compile(
    rf"(source|src|from|origin){_TAIL}? (target|dst|dest|destination|to){_TAIL}?"
    rf"|start{_TAIL}? end{_TAIL}?"
    rf"|(child|hyponym|descendant){_TAIL}? (ancestor|hypernym|{PARENT.pattern})"
    r"|(?P<stem>word|node|id|name|term|vertex|item|concept|protein)(1 (?P=stem)2|a (?P=stem)b)"
)
_WEIGHT = re.compile(
    r"weights?|w|wt|pmi|rating|score|sim(ilarity)?|relatedness|(human)?mean|simlex999|avgscore"
    r"|value|count|n|strength|freq(uency)?"
)
_ASIDE = re.compile(r"index|(unix)?time(stamp)?|ts|date(time)?|year|distance")
# A year, perhaps with its month and day, or seconds or milliseconds since 1970.
_TIME = r"(19|20)\d\d([01]\d[0-3]\d)?|\d{9,19}(\.\d+)?"
_END = re.compile(r"\d+|[a-z]|source|target|src|dst|from|to|start|end|first|second|left|right")


class Roles(NamedTuple):
    first: int
    second: int
    number: int | None = None


def title_key(title: str) -> str:
    """The title without its capitals, punctuation or type.

    >>> title_key("Word 1"), title_key("weight:int"), title_key(":START_ID(Cell)")
    ('word1', 'weight', 'startid')
    """
    if typed := _TYPED.fullmatch(title):
        title = typed[2] if typed[2].upper().endswith("ID") or not typed[1] else typed[1]
    return re.sub(r"[\W_]", "", title.lower())


def attribute_name(title: str) -> str:
    """What a column is called as an attribute. neo4j-admin's :LABEL is a class, not a name."""
    typed = _TYPED.fullmatch(title)
    return (typed[1] or f"node_{typed[2].lower()}") if typed else title


def first_titled(titles: Sequence[str], wanted: Iterable[str]) -> int | None:
    keys = list(map(title_key, titles))
    return next((keys.index(key) for key in wanted if key in keys), None)


def is_id(title: str) -> bool:
    return title_key(title) in KEYS or bool(re.search(r"([\W_](?i:id)|[a-z]I[dD])$", title))


def are_alike(first: str, second: str) -> bool:
    """Whether two titles name one kind of thing, as `user_a` and `user_b` do."""
    words = (re.findall(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])|\d+", x) for x in (first, second))
    one, other = ([x.lower() for x in each if not _END.fullmatch(x.lower())] for each in words)
    return one == other or bool(pairs_among([first, second]))


def pairs_among(titles: Sequence[str]) -> list[tuple[int, int]]:
    """The positions of each two titles that are well known as the ends of an edge.

    >>> pairs_among(["", "Parent", "Child"]), pairs_among(["id", "name", "parent"])
    ([(2, 1)], [(0, 2)])
    """
    keys = [title_key(title) for title in titles[:100]]
    both = permutations(range(len(keys)), 2)
    pairs = [(a, b) for a, b in both if _PAIRS.fullmatch(f"{keys[a]} {keys[b]}")]
    for at, key in enumerate(keys):
        if PARENT.fullmatch(key) and not any(at in pair for pair in pairs):
            # As tax_id stands beside parent_tax_id.
            own = [key.removeprefix("parent")] if key[6:] and key.startswith("parent") else []
            ids = [keys[x] for x, title in enumerate(titles[:100]) if x != at and is_id(title)]
            child = first_titled(titles, [*own, *KEYS, *ids * (len(ids) == 1), *LABELS])
            pairs += [] if child is None else [(child, at)]
    return pairs


def weight_columns(titles: Sequence[str], numeric: Sequence[bool]) -> list[int]:
    """Those with the surest title. One called `weight` is that, whatever it holds."""
    keys = [title_key(title) for title in titles]
    for pattern in "weight", "pmi", _WEIGHT, r"\w*(weight|score|rating|similarity)\w*":
        found = [at for at, key in enumerate(keys) if re.fullmatch(pattern, key)]
        if found := [at for at in found if numeric[at] or pattern == "weight"]:
            return found
    return []


def choose_roles(
    table: Table, asked: Sequence[str] | None, *, rated: bool, selected: bool
) -> Roles:
    """A spare number is read only as a rating, or if the caller has `selected` these columns."""
    assert table.titles is not None
    titles = table.titles
    if asked:
        chosen = [_position(table, each) for each in asked]
        if not 2 + rated <= len(set(chosen)) == len(chosen) <= 3:
            count = "three" if rated else "two or three"
            raise InputError(f"{argument('columns')} takes {count} columns, and none twice.")
        return Roles(*chosen)
    if len(titles) < 2 + rated:
        need = "two words and a rating" if rated else "two names"
        raise InputError(f"{table.place(0)}: expected {need} on each row. {table.start()}")
    numeric = [is_mostly(NUMBERS, table.sample(at)) for at in range(min(len(titles), 100))]
    titled = [at for at, title in enumerate(titles[:100]) if title]
    filled = [at for at in range(len(numeric)) if any(table.sample(at)) or len(titles) < 4]
    # No titles, or the numbers that pandas gives in their place, perhaps after its index.
    if [titles[at] for at in titled] == list(map(str, range(len(titled)))):
        return _by_place(table, titled or filled, numeric, rated, selected)
    if titles[1:] == table.sample(0):
        raise InputError(
            f"{table.origin} is an adjacency matrix, as its columns' titles name its rows. "
            "Save it as a list of edges, GraphML or Matrix Market."
        )
    weights = weight_columns(titles[:100], numeric)
    is_aside = [_ASIDE.fullmatch(title_key(x)) for x in titles]
    free = [at for at in titled if not is_aside[at] and not is_mostly(DATES, table.sample(at))]
    free = [at for at in (free if titled[2:] else titled) if at not in weights]
    # Among other columns, `from` and `to` or `start` and `end` may be years or places.
    is_span = {at for at in titled if re.fullmatch("from|to|start|end", title_key(titles[at]))}
    is_span -= {at for at in free if not (numeric[at] and free[3:])}
    pairs = [pair for pair in pairs_among(titles) if not is_span.issuperset(pair)]
    if not pairs and free[1:] and all(numeric[at] and not is_id(titles[at]) for at in free[2:]):
        is_text = not (numeric[free[0]] or numeric[free[1]])
        is_sure = not free[2:] or is_text or (len(free) == 3 and not weights)
        is_upside_down = title_key(titles[free[0]]).startswith(("parent", "ancestor"))
        pairs = [(free[1], free[0]) if is_upside_down else (free[0], free[1])] * is_sure
    if len(pairs) != 1:
        choices = pairs or [(free[0], free[1]) if free[1:] else (0, 1)]
        raise _unclear(table, "which columns hold the two names", choices)
    names = pairs[0]
    spare = [at for at in range(len(numeric)) if at in free or (at > max(names) and not titles[at])]
    spare = [at for at in spare if numeric[at] and at not in names and not is_id(titles[at])]
    numbers = [at for at in weights if at not in names] or spare
    # Beside a parent, a number describes the child.
    if not rated and not weights and (not spare or PARENT.fullmatch(title_key(titles[names[1]]))):
        return Roles(*names)
    if len(numbers) == 1 and (weights or rated or selected):
        return Roles(*names, numbers[0])
    ways = [(*names, at) for at in numbers[:2] or [2]] + [names] * (not rated)
    raise _unclear(table, f"which column is the {'rating' if rated else 'weight, if any'}", ways)


def _by_place(
    table: Table, columns: list[int], numeric: list[bool], rated: bool, selected: bool
) -> Roles:
    first, second, *rest = columns if columns[1:] else (0, 1)
    if not rest or (not rated and not rest[1:] and is_mostly(DATES, table.sample(rest[0]))):
        return Roles(first, second)
    choices = [(first, second, rest[0])] + [(first, second)] * (not rated)
    if rated and rest[2:] and all(numeric[at] for at in rest) and _is_mean(table, rest):
        return Roles(first, second, rest[0])
    if rest[1:] or not (numeric[rest[0]] or selected):
        choices = choices if numeric[rest[0]] else [(first, second), (first, rest[0])]
        raise _unclear(table, "which columns hold the two names", choices)
    thirds = table.sample(rest[0])
    if not (rated or selected) and all(re.fullmatch(_TIME, third) for third in thirds):
        raise _unclear(table, "whether the third column is a weight or a time", choices)
    is_counted = table.sample(first) == list(map(str, range(len(thirds)))) and len(thirds) > 3
    if is_counted and not (rated or selected) and all(map(str.isdigit, thirds)):
        choices[1] = second, rest[0]
        raise _unclear(table, "whether the first column only numbers the rows", choices)
    return Roles(first, second, rest[0])


def _is_mean(table: Table, columns: list[int]) -> bool:
    """Whether the first number lies among those after it, as a mean of raters' scores does."""
    rows = zip(*map(table.sample, columns), strict=True)
    numbers = ([readings(cell).get(".", 0) for cell in row if cell] for row in rows)
    return all(row[1:] and min(row[1:]) <= row[0] <= max(row[1:]) for row in numbers)


def _unclear(table: Table, what: str, choices: Iterable[Sequence[int]]) -> InputError:
    titles = table.titles or []
    # A title can stand in the flag if it is no number, and is found again by it.
    named = {at: x for at, x in enumerate(titles) if re.fullmatch(r"\D[^,]*", x)}
    named = {at: x for at, x in named.items() if titles.count(x) == 1}
    flags = (",".join(named.get(at, str(at + 1)) for at in choice) for choice in choices)
    return InputError(
        f"{table.origin}: it is unclear {what}. {table.start()} Choose them, as in "
        f"{' or '.join(argument('columns', flag) for flag in flags)}."
    )


def _position(table: Table, asked: str) -> int:
    titles = table.titles or []
    if re.fullmatch(r"[0-9]{1,6}", asked) and 1 <= int(asked) <= len(titles):
        return int(asked) - 1
    for same in (lambda title: title == asked, lambda t: t and title_key(t) == title_key(asked)):
        if len(found := [at for at, title in enumerate(titles) if same(title)]) == 1:
            return found[0]
    raise InputError(
        f"{table.origin} has no single column {shown(asked)}. {table.start()} "
        f"Give {argument('columns')} its titles, or numbers from 1 to {len(titles)}."
    )
