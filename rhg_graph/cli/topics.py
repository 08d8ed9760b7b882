"""`topics`."""

import math
from dataclasses import asdict
from typing import Annotated, Any

from typer import Option

from rhg_graph.cli.options import Name, Output, Placed, stored
from rhg_graph.cli.output import print_line, print_rows, print_table
from rhg_graph.core.spelling import step_call

_WORDS_SHOWN = 6


def topics(
    name: Name,
    *,
    count: Annotated[
        int | None, Option(help="How many. Default: as many as the map shows, up to 16.")
    ] = None,
    what: Placed = None,
    output: Output,
) -> None:
    """Cut the disc into named sectors, and store each node's topic.

    With --json or --csv, angles are in radians, and all the words are listed.

    Example: rhg-graph topics sample --count 10
    """
    from rhg_graph.api.topics import topics_stored

    with stored(name) as graph:
        found = list(map(asdict, topics_stored(graph, count=count, what=what)))
    if output != "table":
        print_rows(found, output)
        return
    print_topics(found)
    print_line(f"Next: {step_call('plot', name, output='map.html')}.")


def print_topics(found: list[dict[str, Any]]) -> None:
    rows: list[list[Any]] = [["topic", "also", "sector"]]
    for topic in found:
        named = topic["name"].split(", ")
        more = [word for word in topic["words"] if word not in named][:_WORDS_SHOWN]
        # Where the name is made of labels, the words are only ids.
        more = more if named[0] in topic["words"] else []
        sector = f"{_degrees(topic['start'])}–{_degrees(topic['stop'])}"
        rows.append([topic["name"], " ".join(more), sector])
    columns = [0, 1, 2] if any(row[1] for row in rows[1:]) else [0, 2]
    titles, *rows = ([row[column] for column in columns] for row in rows)
    print_table(titles, rows, text_columns=len(columns) - 1)


def _degrees(angle: float) -> str:
    return f"{round(math.degrees(angle)) % 360}°"
