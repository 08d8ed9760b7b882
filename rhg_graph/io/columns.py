"""What the columns of an edge list or of ratings mean. Where two readings differ, it is refused."""

import re
from collections.abc import Iterable, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

from rhg_graph.core.names import shown
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError
from rhg_graph.io.cells import DATES, are_amounts, is_mostly, readings, start_as_numbers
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
_RATING = r"rating|score|sim(ilarity)?|relatedness|humanmean|simlex999|avgscore|strength"
_SURE_WEIGHTS = "weights?", "pmi", _RATING
_WEAK_WEIGHT = r"w|wt|n|mean|value|amount|count|freq(uency)?|\w*(weight|score|rating|similarity)\w*"
_ASIDE = re.compile(r"index|(unix)?time(stamp)?|ts|date(time)?|year|distance")
# A year, perhaps with its month and day, or seconds or milliseconds since 1970.
_TIME = r"(19|20)\d\d([01]\d[0-3]\d)?|\d{9,19}(\.\d+)?|\d\.\d+e\+(0[89]|1\d)"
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


def side_columns(titles: Sequence[str], sides: Sequence[str]) -> tuple[int, int] | None:
    """The two that are titled as the `sides` are, unless those are mere numbers."""
    found = {first_titled(titles, [title_key(side)]) for side in sides if not side.isdigit()}
    both = sorted(at for at in found if at is not None)
    return (both[0], both[1]) if both[1:] else None


def weight_columns(titles: Sequence[str], numeric: Sequence[bool]) -> list[int]:
    """Those with the surest title. One called `weight` is that, whatever it holds."""
    keys = [title_key(title) for title in titles]
    for pattern in (*_SURE_WEIGHTS, _WEAK_WEIGHT):
        found = [at for at, key in enumerate(keys) if re.fullmatch(pattern, key)]
        if found := [at for at in found if numeric[at] or keys[at] == "weight"]:
            return found
    return []


def choose_roles(
    table: Table, asked: Sequence[str] | None, use: str, sides: Sequence[str]
) -> Roles:
    """`use` is `rated`, `directed` for rows that need no weight, `selected` or else empty.

    A spare number is read only as a rating, or if a caller in Python has selected these columns.
    Columns titled as a stored network's two `sides` hold the names.
    """
    titles, rated = (table.titles or [])[:100], use == "rated"
    if asked:
        chosen = [_position(table, each) for each in asked]
        if not 2 + rated <= len(set(chosen)) == len(chosen) <= 3:
            count = "three" if rated else "two or three"
            raise InputError(f"{argument('columns')} takes {count} columns, and none twice.")
        return Roles(*chosen)
    if len(titles) < 2 + rated:
        need = "two words and a rating" if rated else "two names"
        raise InputError(f"{table.place(0)}: expected {need} on each row. {table.start()}")
    numeric = [are_amounts(table.sample(at)) for at in range(len(titles))]
    titled = [at for at, title in enumerate(titles) if title]
    # No titles, or the numbers that pandas gives in their place, perhaps after its index.
    if [titles[at] for at in titled] == list(map(str, range(len(titled)))):
        filled = [at for at in range(len(titles)) if any(table.sample(at)) or len(titles) < 4]
        return _by_place(table, titled or filled, numeric, use)
    if titles[1:] == table.sample(0)[:99]:
        raise InputError(f"{table.origin} is an adjacency matrix. Save it as edges, or as GraphML.")
    weights = weight_columns(titles, numeric)
    if not weights and titled[2:]:
        # Such as `3 kg` or `(12)`, which are then read, or else refused aloud.
        ends = {at for pair in pairs_among(titles) for at in pair} or {*titled[:2]}
        loose = [x not in ends and start_as_numbers(table.sample(x)) for x in range(len(titles))]
        weights = weight_columns(titles, loose)
    free = [at for at in titled if not _ASIDE.fullmatch(title_key(titles[at]))]
    free = [at for at in free if not is_mostly(DATES, table.sample(at))] if titled[2:] else titled
    free = [at for at in free if at not in weights]
    names = side_columns(titles, sides) or _names(table, free, numeric, weights, rated)
    spare = [at for at in range(len(titles)) if at in free or (at > max(names) and not titles[at])]
    spare = [at for at in spare if numeric[at] and at not in names and not is_id(titles[at])]
    is_sure = any(re.fullmatch("|".join(_SURE_WEIGHTS), title_key(titles[x])) for x in weights)
    numbers = weights if is_sure else weights + spare
    # Beside a parent, a number describes the child.
    is_parent = PARENT.fullmatch(title_key(titles[names[1]]))
    if use == "directed" or not (rated or weights or (spare and not is_parent)):
        return Roles(*names)
    if len(numbers) == 1 and (weights or use):
        return Roles(*names, numbers[0])
    ways = [(*names, at) for at in numbers[:2] or [2]] + [names] * (not rated)
    raise _unclear(table, f"which column is the {'rating' if rated else 'weight, if any'}", ways)


def _names(
    table: Table, free: list[int], numeric: list[bool], weights: list[int], rated: bool
) -> tuple[int, int]:
    """A known pair of titles, or else the first two columns, if the others can hold no names."""
    titles = table.titles or []
    # Among other columns, `from` and `to` or `start` and `end` may be years or places.
    spans = {at for at, x in enumerate(titles) if re.fullmatch("from|to|start|end", title_key(x))}
    spans -= {at for at in free if not (numeric[at] and free[3:])}
    pairs = [pair for pair in pairs_among(titles) if not spans.issuperset(pair)]
    likely = _sharing(table, free)
    if len(free) == 3 and is_id(titles[free[0]]) and likely == (free[1], free[2]):
        free = free[1:]  # The first column numbers the rows.
    if not pairs and free[1:] and all(numeric[at] and not is_id(titles[at]) for at in free[2:]):
        first, second = free[:2]
        is_spare = len(free) == 3 and not weights and is_id(titles[first]) <= is_id(titles[second])
        if not free[2:] or not (numeric[first] or numeric[second]) or is_spare:
            both = f"{title_key(titles[first])} {title_key(titles[second])}"
            is_parent_first = re.match(r"parent|ancestor|\w+ sub", both)
            return (second, first) if is_parent_first else (first, second)
    if len(pairs) == 1:
        return pairs[0]
    ways = pairs or [likely or ((free[0], free[1]) if free[1:] else (0, 1))]
    third = weights[:1] or [at for at in free if numeric[at]][-1:] * rated
    raise _unclear(table, "which columns hold the two names", [(*x, *third) for x in ways])


def _sharing(table: Table, columns: list[int]) -> tuple[int, int] | None:
    """The two columns that have the most values in common, if any have."""
    values = {at: set(table.sample(at)) - {""} for at in columns}
    counts = {(a, b): len(values[a] & values[b]) for a, b in combinations(columns, 2)}
    return max(filter(counts.get, counts), key=counts.__getitem__, default=None)


def _by_place(table: Table, columns: list[int], numeric: list[bool], use: str) -> Roles:
    first, second, *rest = columns if columns[1:] else (0, 1)
    rated, thirds = use == "rated", table.sample(rest[0]) if rest else []
    if not rest or (not rated and not rest[1:] and is_mostly(DATES, thirds)):
        return Roles(first, second)
    ways: list[tuple[int, ...]] = [(first, second, rest[0]), *[(first, second)] * (not rated)]
    if rated and rest[2:] and all(numeric[at] for at in rest) and _is_mean(table, rest):
        return Roles(first, second, rest[0])
    if rest[1:] or not (numeric[rest[0]] or use == "selected"):
        names = _sharing(table, [x for x in columns if not numeric[x]]) or columns[-2 - rated :][:2]
        ways = ways if numeric[rest[0]] else [(*names, *columns[-1:] * rated)]
        raise _unclear(table, "which columns hold the two names", ways)
    is_open = use not in ("rated", "selected")
    if is_open and 2 * sum(bool(re.fullmatch(_TIME, x)) for x in thirds) > len(thirds):
        raise _unclear(table, "whether the third column is a weight or a time", ways)
    counts = [list(map(str, range(start, start + len(thirds)))) for start in (0, 1)]
    if is_open and table.sample(first) in counts and thirds[3:] and all(map(str.isdigit, thirds)):
        ways[1] = second, rest[0]
        raise _unclear(table, "whether the first column only numbers the rows", ways)
    return Roles(first, second, rest[0])


def _is_mean(table: Table, columns: list[int]) -> bool:
    """Whether the first number lies among those after it, as a mean of raters' scores does."""
    rows = zip(*map(table.sample, columns), strict=True)
    numbers = ([readings(cell).get(".", 0) for cell in row if cell] for row in rows)
    return all(row[1:] and min(row[1:]) <= row[0] <= max(row[1:]) for row in numbers)


def _unclear(table: Table, what: str, choices: Iterable[Sequence[int]]) -> InputError:
    return InputError(
        f"{table.origin}: it is unclear {what}. {table.start()} Choose them, as in "
        f"{' or '.join(columns_flag(table, choice) for choice in choices)}."
    )


def columns_flag(table: Table, choice: Sequence[int]) -> str:
    titles = table.titles or []
    # A title can stand in the flag if it is no number, and is found again by it.
    named = {at: x for at, x in enumerate(titles) if re.fullmatch(r"\D[^,]*", x)}
    named = {at: x for at, x in named.items() if titles.count(x) == 1}
    return argument("columns", ",".join(named.get(at, str(at + 1)) for at in choice))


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
