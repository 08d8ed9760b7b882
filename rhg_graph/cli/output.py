"""Results on standard output: tables for people, JSON and CSV for scripts."""

import json
import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from rhg_graph.cli.terminal import printable
from rhg_graph.core.kinds import NETWORK, Kind

Format = Literal["table", "json", "csv"]
Row = Mapping[str, Any]


def print_json(value: Any) -> None:
    print(json.dumps(_finite(value), indent=2, ensure_ascii=False, default=str))


def print_line(text: str = "") -> None:
    print(printable(text))


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[Any]], *, text_columns: int = 1
) -> None:
    """Aligned columns that are never cut short. The first `text_columns` align left."""
    from rich.cells import cell_len

    lines = [[printable(cell(value)) for value in row] for row in (headings, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        gaps = [" " * (width - cell_len(text)) for text, width in zip(line, widths, strict=True)]
        cells = [
            text + gap if column < text_columns else gap + text
            for column, (text, gap) in enumerate(zip(line, gaps, strict=True))
        ]
        print("  ".join(cells).rstrip())


def titles_of(kind: Kind) -> dict[str, str]:
    """What people call the columns, whose keys in JSON and CSV are the same for every kind."""
    return {"word": kind.node, "pmi": (kind.weight or "").lower()}


def traits_of(graph: Row) -> list[str]:
    """How a stored network differs from a plain one, by the settings of its load."""
    names = {"keep_direction": "directed", "weighted": "weighted", "first_side": "two sides"}
    return [name for key, name in names.items() if graph.get(key) and graph["kind"] == NETWORK.name]


def print_rows(
    rows: Sequence[Row],
    output: Format,
    columns: Sequence[str] | None = None,
    titles: Mapping[str, str] | None = None,
) -> None:
    """A list of like objects, in any format. JSON always holds every key."""
    columns = columns or list(dict.fromkeys(key for row in rows for key in row))
    if output == "json":
        print_json(rows)
    elif output == "csv":
        print_csv(rows, columns)
    elif rows:
        is_text = [not isinstance(rows[0].get(key), int | float) for key in columns]
        text_columns = is_text.index(False) if False in is_text else len(columns)
        values = ([row.get(key) for key in columns] for row in rows)
        print_table([(titles or {}).get(x, x) for x in columns], values, text_columns=text_columns)


def print_csv(rows: Sequence[Row], columns: Sequence[str]) -> None:
    from rhg_graph.io.table_writers import write_csv

    write_csv({key: [row.get(key) for row in rows] for key in columns}, sys.stdout)


def three_places(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"


def cell(value: Any) -> str:
    match value:
        case None:
            return "-"
        case bool():
            return str(value).lower()
        case int():
            return f"{value:,}"
        case float():
            return f"{value:,.4f}" if 1e-3 <= abs(value) < 1e9 or not value else f"{value:.4g}"
        case list() | dict():
            return json.dumps(value, ensure_ascii=False)
    return str(value)


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity."""
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
