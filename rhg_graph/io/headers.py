"""Which rows of an edge list are a header or comments. The file must show it, or the user say."""

import re
from collections.abc import Collection

import numpy as np

from rhg_graph.core.names import shown
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError
from rhg_graph.io.cells import DATES, MISSING, NUMBERS, are_amounts, is_mostly, readings
from rhg_graph.io.columns import KEYS, LABELS, is_id, pairs_among, title_key, weight_columns
from rhg_graph.io.formats import ReadOptions
from rhg_graph.io.tables import Table, no_rows

# Above so many, a row of two usual titles, or of small letters above codes, is no accident.
_MANY_ROWS, _MANY_NAMES = 100, 20


def titled(table: Table, options: ReadOptions, stored: Collection[str], *, rated: bool) -> Table:
    """The rows alone, with their titles if they have any. `stored` names are known already."""
    if table.titles is not None:
        return table
    asked = {title_key(each) for each in options.columns or () if not each.isdigit()}
    commented, top = table.commented_titles(), table.row(0)
    is_asked, is_commented = (
        bool(asked) and asked <= {*map(title_key, x)} for x in (top, commented)
    )
    has_usual = bool(pairs_among(commented)) or sum(map(is_id, commented)) > 1
    is_commented = is_commented or (has_usual and not pairs_among(top))
    is_header = options.header
    if is_header is None:
        is_header = is_asked or (not is_commented and _is_header(table, options, stored))
    if is_header is None:
        remedy = "Title the columns word1, word2 and rating" if rated else either("header")
        raise InputError(
            f"{table.place(0)} may be a header or a row. {table.start()} {remedy}."
            + " If it is a title, start it with '# '." * table.is_text
        )
    if is_header and len(table) == 1:
        raise no_rows(table.origin)
    if options.header is not False and (again := _second_header(table, options, is_header)):
        raise InputError(
            f"{table.place(again)} looks like a header. Keep one, and start any line above it with "
            + ("'# '." if rated else f"'# '. If there is none, pass {argument('header', False)}.")
        )
    table = table.with_header() if is_header else table.without_header(commented * is_commented)
    return table if options.comments is not None else _without_comments(table, rated)


def either(flag: str) -> str:
    return f"Pass {argument(flag, True)} or {argument(flag, False)}"


def stands_above_values(table: Table) -> bool:
    """Whether the first row has a word where the others have numbers or dates."""
    return any(
        re.fullmatch(r"[^\W\d](?!.*\d[.,]\d).*", cell, re.DOTALL)
        and cell.lower() not in MISSING
        and (are_amounts(table.sample(at, 1)) or is_mostly(DATES, table.sample(at, 1)))
        and not is_mostly(DATES, [cell])
        for at, cell in enumerate(table.row(0)[:100])
    )


def _is_header(table: Table, options: ReadOptions, stored: Collection[str]) -> bool | None:
    """None if the signs of a header and those of a row are both there, or both absent."""
    top = table.row(0)
    if not top[0] and all(top[1:]) and top[2:] and is_mostly(NUMBERS, table.sample(0, 1)):
        return True  # Only a header lacks the number that pandas or R gives each row.
    chosen = [int(each) - 1 for each in options.columns or () if each.isdigit()]
    filled = [at for at, cell in enumerate(top) if cell]
    ends = chosen[:2] if chosen and max(chosen) < len(top) else [*pairs_among(top), filled[:2]][0]
    below = set(stored).union(*(table.sample(at, 1) for at in ends))
    if below.isdisjoint(top[at] for at in ends):
        below.update(*map(table.later, ends))
    recurs = any(top[at] in below for at in ends)
    # 0,1 is an edge, and also what pandas writes above columns that have no names.
    may_be_pandas = table.separator != " " and not table.comment and len(table) > 1
    if top in (["0", "1"], ["0", "1", "2"]) and may_be_pandas:
        return (not recurs and not all(map(str.isdigit, below))) or None
    # node1 and node2 are titles, unless other nodes are called so.
    like = re.compile(re.escape(top[ends[0]][:-1]) + r"\d+")
    is_known = bool(pairs_among(top)) and not any(map(like.fullmatch, table.sample(ends[1], 1)))
    if any(readings(cell) and not re.fullmatch(r"(19|20)\d\d", cell) for cell in top):
        # A title such as "Votes of 1 May" may have a row's shape, but a blank line sets it apart.
        gaps = np.diff(table.rows[:3])
        is_apart = table.separator == " " and len(gaps) == 2 and gaps[0] > gaps[1]
        return None if (is_known or is_apart) and not recurs else False
    is_above_values = stands_above_values(table)
    if not recurs:
        is_odd = len(below) > _MANY_NAMES and all(name == name.upper() for name in below)
        is_odd = is_odd and all(top[at] != top[at].upper() for at in ends)
        return is_known or is_above_values or is_odd or (None if len(table) > 1 else False)
    is_sure = is_above_values or len(table) > _MANY_ROWS or top == ["child", "ancestor"]
    if (is_known and is_sure) or (is_above_values and weight_columns(top[2:], [True] * len(top))):
        return True
    is_usual = any(title_key(top[at]) in (*KEYS, *LABELS) for at in ends)
    return None if is_known or is_above_values or is_usual else False


def _second_header(table: Table, options: ReadOptions, has_header: bool) -> int:
    """A title may have the shape of a row, and files that were joined repeat their header."""
    top, rest = table.row(0)[:3], table.with_header()
    is_titled = len(rest) > 1 and (pairs_among(rest.row(0)) or stands_above_values(rest))
    if is_titled and not any(map(readings, top)) and _is_header(rest, options, ()):
        return 0 if pairs_among(top) else 1
    if not (has_header and all(title in table.later(at) for at, title in enumerate(top))):
        return 0
    rows = zip(*map(table.values, range(len(top))), strict=True)
    return next((at for at, row in enumerate(rows) if at and list(row) == top), 0)


def _without_comments(table: Table, rated: bool) -> Table:
    """A marked line is a row if second names start so too, as hashtags do, and a comment if it is
    `# ` before a name."""
    marked = {line: text.lstrip() for line, text in table.marked.items() if line != table.header}
    if not marked and not table.skipped.get("comment"):
        return table
    firsts, seconds = (set(table.distinct(min(at, len(table.columns) - 1))[0]) for at in (0, 1))
    marks, comments = {name[:1] for name in seconds}, []
    flags = "" if rated else f". {either('comments')} otherwise"
    remedy = f"Quote the name, or delete the comment{flags}"
    if table.skipped.get("comment") and table.separator == " " and {"#", "%"} & seconds:
        raise InputError(f"{table.origin} has comments, and their mark as a name. {remedy}.")
    for line, text in marked.items():
        first = text.partition(table.separator or "")[0].strip()
        if first[1:2] == " " and any(first[1:].strip() in each for each in (firsts, seconds)):
            comments.append(line)
        elif text[0] not in marks if text[0] in "#%" else len(table.columns) == 2:
            raise InputError(
                f"{table.origin}, line {line}: {shown(text)} may be a row or a comment. {remedy}."
            )
    return table.taking(np.flatnonzero(~np.isin(table.rows, comments))) if comments else table
