"""`topics`."""

import math
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from rhg_graph.cli.options import Name, Output, Placed, stored
from rhg_graph.cli.output import print_line, print_rows, print_table
from rhg_graph.core.spelling import step_call
from rhg_graph.errors import InputError

_WORDS_SHOWN = 6


def topics(
    name: Name,
    *,
    count: Annotated[
        int | None, Option(help="Find so many afresh. Default: as many as the map shows.")
    ] = None,
    what: Placed = None,
    rename: Annotated[
        list[str] | None,
        Option(
            metavar="TOPIC=NAME",
            help="Rename a topic, given by its number or name. Topics of one name are merged. "
            "May be repeated.",
        ),
    ] = None,
    by: Annotated[
        str | None,
        Option(metavar="FIELD", help="Give each topic's share for each value of this field."),
    ] = None,
    figure: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Draw those shares, as .png or .svg."),
    ] = None,
    output: Output,
) -> None:
    """Find and name the map's topics, and store each node's.

    With --json or --csv, angles are in radians, and all the nodes are listed.

    Example: rhg-graph topics sample --count 10
    """
    from rhg_graph.api.topics import topics_stored

    if not all("=" in each for each in rename or ()):
        raise InputError("--rename takes TOPIC=NAME, as in --rename 3=Sport.")
    names = dict(each.split("=", 1) for each in rename or ())
    with stored(name) as graph:
        found = topics_stored(graph, count=count, what=what, rename=names, by=by, output=figure)
    if output != "table":
        print_rows(found, output)
    elif by is not None:
        _print_shares(found, by, graph.kind.node)
    else:
        print_topics(found)
        print_line(f"Next: {step_call('plot', name, output='map.html')}.")


def print_topics(found: list[dict[str, Any]]) -> None:
    has_sizes = "size" in found[0]
    rows: list[list[Any]] = [["", "topic", "also", "size" if has_sizes else "sector"]]
    for number, topic in enumerate(found, 1):
        named = topic["name"].split(", ")
        more = [word for word in topic["words"] if word not in named][:_WORDS_SHOWN]
        # Where the name is made of labels, the words are only ids.
        are_key_words = topic["words"] != topic.get("members", topic["words"])
        more = more if are_key_words or named[0] in topic["words"] else []
        sector = f"{_degrees(topic['start'])}–{_degrees(topic['stop'])}" if found[1:] else "all"
        rows.append(
            [number, topic["name"], " ".join(more), f"{topic['size']:,}" if has_sizes else sector]
        )
    columns = [0, 1, 2, 3] if any(row[2] for row in rows[1:]) else [0, 1, 3]
    titles, *rows = ([row[column] for column in columns] for row in rows)
    print_table(titles, rows, text_columns=len(columns) - 1)


def _print_shares(rows: list[dict[str, Any]], field: str, noun: str) -> None:
    lines = [
        [x["topic"], str(x["value"]), x["documents"], f"{x['share']:.1%}", _interval(x)]
        for x in rows
    ]
    print_table(["topic", field, f"{noun}s", "share", "95% interval"], lines, text_columns=2)


def _interval(row: dict[str, Any]) -> str:
    return f"{row['low']:.1%} to {row['high']:.1%}"


def _degrees(angle: float) -> str:
    return f"{round(math.degrees(angle)) % 360}°"
