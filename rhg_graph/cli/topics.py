"""`topics`, and the printing of the words that moved between two maps."""

import math
from typing import Annotated, Any

from typer import Option

from rhg_graph.cli.options import Name, Output, Placed, connect
from rhg_graph.cli.output import print_line, print_rows, print_table
from rhg_graph.core.spelling import step_call

_WORDS_SHOWN = 6
_MOVES_SHOWN = 12


def topics(
    name: Name,
    *,
    count: Annotated[
        int | None, Option(help="How many. Default: as many as the map shows, up to 16.")
    ] = None,
    what: Placed = None,
    output: Output,
) -> None:
    """Cut the disc into named sectors, and store each word's topic.

    With --json or --csv, angles are in radians, and all the words are listed.

    Example: rhg-graph topics sample --count 10
    """
    with connect() as database:
        found = database.topics(name, count=count, what=what, as_frame=False)
    if output != "table":
        print_rows(found, output)
        return
    print_topics(found)
    print_line(f"Next: {step_call('plot', name, output='map.html')}.")


def print_topics(found: list[dict[str, Any]]) -> None:
    rows: list[list[Any]] = [["topic", "also", "sector", "size"]]
    for topic in found:
        named = topic["name"].split(", ")
        more = [word for word in topic["words"] if word not in named][:_WORDS_SHOWN]
        # Where the name is made of labels, the words are only ids.
        more = more if named[0] in topic["words"] else []
        sector = f"{_degrees(topic['start'])}–{_degrees(topic['stop'])}"
        rows.append([topic["name"], " ".join(more), sector, len(topic["words"])])
    columns = [0, 1, 2, 3] if any(row[1] for row in rows[1:]) else [0, 2, 3]
    titles, *rows = ([row[column] for column in columns] for row in rows)
    print_table(titles, rows, text_columns=len(columns) - 2)


def print_moves(moved: dict[str, Any], other: str) -> None:
    compared = {f"from {other!r}": moved["between_maps"], "between halves": moved["between_halves"]}
    print_table(
        [f"{moved['shared_words']:,} shared words moved", "median", "mean", "beyond 30°"],
        [
            [title, _degrees(x["median"]), _degrees(x["mean"]), f"{x['beyond_30_degrees']:.1%}"]
            for title, x in compared.items()
            if x
        ],
    )
    maps, halves = compared.values()
    if halves is None:
        print_line("To see how far chance moves them, load the text with --halves or --preset map.")
    elif maps["beyond_30_degrees"] <= halves["beyond_30_degrees"]:
        print_line("The two halves of this text differ no less, so any one move may be chance.")
    if not (words := moved["words"][:_MOVES_SHOWN]):
        print_line("No word moved clearly.")
        return
    print_line()
    print_table(
        ["word", "from", "to", "moved", "between halves"],
        [
            [
                row["word"],
                row["from_topic"] or _degrees(row["from_theta"]),
                row["to_topic"] or _degrees(row["to_theta"]),
                _degrees(row["angle"]),
                _degrees(row["between_halves"]),
            ]
            for row in words
        ],
        text_columns=3,
    )
    if len(words) < len(moved["words"]):
        print_line(f"These are {len(words)} of {len(moved['words']):,}. --json lists them all.")


def _degrees(angle: float | None) -> str | None:
    return None if angle is None else f"{round(math.degrees(angle)) % 360}°"
