"""`plot`: a map as a figure or a page."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from rhg_graph.api.maps import placing_step, read_map
from rhg_graph.api.options import PICTURES, PLACED_BY
from rhg_graph.api.signatures import takes
from rhg_graph.core import progress
from rhg_graph.core.kinds import DOCUMENTS
from rhg_graph.core.names import Lookup, fold
from rhg_graph.core.source_marks import marks_in, sparing
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError
from rhg_graph.io.writing import check_extension
from rhg_graph.maps.map import Map, check_map
from rhg_graph.maps.topics import filled_in, find_topics, grouped
from rhg_graph.plotting.disc_figure import disc_figure, draw_disc
from rhg_graph.plotting.disc_map import View
from rhg_graph.plotting.disc_page import write_page
from rhg_graph.plotting.options import PlotOptions
from rhg_graph.sectors import Topic
from rhg_graph.store.catalogue import StoredGraph, sparing_sources
from rhg_graph.store.reads import lookup_in, read_words


@takes(PlotOptions)
def plot(
    result: Map,
    output: str | Path | None = None,
    *,
    words: str | Sequence[str] = (),
    title: str = "",
    topics: Any = None,
    **options: Any,
) -> Figure | None:
    """Draw the map in a file or, without one, return it as a matplotlib Figure.

    Args:
        result: A hyperbolic map. More than two dimensions are projected.
        output: A .png or .svg file, or .html for an interactive page.
        words: Nodes to highlight, with their neighbours.
        title: The picture's title.
        topics: Name the sectors round the rim: True, or a table from `topics`, whose sectors
            and names are drawn. So `plot(m, topics=topics(m, count=5))` draws five. Default:
            those of a stored map.
    """
    found = check_map(result)
    if hasattr(topics, "columns"):
        found, topics = replace(found, topics=_topics_in(found, topics)), True
    chosen = PlotOptions(topics=topics, **options)
    with sparing(marks_in(found.graph.settings)):
        _check_output(output)
        return draw(found, output, words, chosen, title)


def plot_stored(
    graph: StoredGraph,
    output: str | Path | None,
    what: str | None,
    words: str | Sequence[str],
    options: PlotOptions,
) -> Figure | dict[str, Any]:
    step = placing_step(graph, what)
    with sparing_sources(graph):
        _check_output(output)
        # Before the edges are read, so that a misspelt word is refused at once.
        if words:
            _positions(words, lookup_in(graph, read_words(graph)))
        # Topics weigh an edge by its count.
        has_topics = bool(options.topics or graph.has("topics"))
        found = read_map(graph, step, with_topics=has_topics, with_counts=has_topics)
        if step == "fit" and found.places.space_dim > 2:
            progress.note(f"This is a projection. For a true map, fit with {argument('dim', 2)}.")
        figure = draw(found, output, words, options)
    what = next(key for key, each in PLACED_BY.items() if each == step)
    return figure or {
        "name": graph.name,
        "output": str(output),
        "what": what,
        "words": len(found.graph),
    }


def draw(
    found: Map,
    output: str | Path | None,
    words: str | Sequence[str],
    options: PlotOptions,
    title: str = "",
) -> Figure | None:
    if options.topics and not found.topics:
        found = replace(found, topics=find_topics(found))
    elif options.topics is False and not found.graph.kind.has_vectors:
        found = replace(found, topics=())
    disc, graph = found._picture(title), found.graph
    lookup = Lookup(graph.words, lambda: graph.labels, noun=graph.kind.node)
    if options.text is False and graph.kind is DOCUMENTS:
        # A document's label is its title, or the start of its text.
        fields = {key: x for key, x in graph.attributes.items() if fold(key) != "title"}
        disc = replace(disc, graph=replace(graph, labels=None, attributes=fields))
    view = View(**vars(options), highlighted=_positions(words, lookup))
    with progress.stage("Drawing the disc"):
        if output is None:
            return disc_figure(disc, view)
        (write_page if Path(output).suffix.lower() == ".html" else draw_disc)(disc, view, output)
    return None


def _topics_in(found: Map, table: Any) -> list[Topic]:
    if not len(table) or not {"name", "start", "stop"} <= set(table.columns):
        raise InputError(f"{argument('topics')} takes True, False, or what `topics` returns.")
    if found.graph.kind.has_vectors and "members" in table:
        names = {key: str(row.name) for row in table.itertuples() for key in row.members}
        parts = {key: x["name"] for own in table["subtopics"] for x in own for key in x["members"]}
        return grouped(found, *([*map(each.get, found.graph.words)] for each in (names, parts)))
    rows = table.sort_values("start")[["name", "start", "stop"]].itertuples(index=False)
    if set(table["start"]) != set(table["stop"]):
        raise InputError(f"These {argument('topics')} leave a gap. Keep all the table's rows.")
    return filled_in(found, [Topic(str(name), start, stop, []) for name, start, stop in rows])


def _check_output(output: str | Path | None) -> None:
    if output is not None:
        check_extension(output, PICTURES, "a plot")


def _positions(words: str | Sequence[str], lookup: Lookup) -> tuple[int, ...]:
    asked = [words] if isinstance(words, str) else words
    return tuple(dict.fromkeys(map(lookup.require, asked)))
