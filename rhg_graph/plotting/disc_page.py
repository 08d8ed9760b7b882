"""The disc as one HTML file that needs no network. Its sources are in `page/`."""

import base64
import hashlib
import html
import json
import re
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from matplotlib.colors import to_hex
from numpy.typing import ArrayLike

from rhg_graph.core.arrays import Integers
from rhg_graph.core.graphs import Hierarchy
from rhg_graph.hyperbolic.geometry import distances
from rhg_graph.io.writing import written_whole
from rhg_graph.plotting import rim
from rhg_graph.plotting.colouring import Colouring, sector_colours
from rhg_graph.plotting.disc_map import DiscMap, View, shuffled

_SOURCES = Path(__file__).with_name("page")
_MAX_LINES = 30_000
_TYPICAL_WORDS = 24
# A route needs every edge, and in a ball every coordinate. So many, 1 or 2 MB, travel unasked.
_SMALL = 200_000


def write_page(disc: DiscMap, view: View, path: str | Path) -> None:
    page = _page(disc, view)
    with written_whole(path) as temporary:
        temporary.write_bytes(page.encode())


def notebook_html(disc: DiscMap) -> str:
    """The page in a frame, which keeps its script and style apart from the notebook's."""
    page = html.escape(_page(disc, View()))
    style = "width:100%;height:640px;border:0"
    return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'


def _page(disc: DiscMap, view: View) -> str:
    data, style = _data(disc, view), _source("disc.css")
    template = jinja2.Environment(autoescape=True).from_string(_source("disc.html"))
    return template.render(
        disc=disc,
        lines=view.edges and disc.lines_drawn(_MAX_LINES),
        data=data,
        modules={path.name: _module_url(path.name) for path in sorted(_SOURCES.glob("*.js"))},
        style=style,
        # Imports inherit a nonce, but not a hash. No text can hold its own digest.
        nonce=_digest(json.dumps([disc.title, disc.description, data])),
        style_hash=_digest(style),
    )


def _data(disc: DiscMap, view: View) -> dict[str, Any]:
    colouring = disc.colouring(view.colour)
    found = [disc.neighbours(word, view.neighbours) for word in range(len(disc.words))]
    others, weights = zip(*found, strict=True)
    child, parent = disc.branches
    largest_first = np.argsort(-disc.prominence[child], kind="stable")
    return {
        **_for_routes(disc, view),
        "words": disc.words,
        "names": None if disc.names == disc.words else disc.names,
        "noun": disc.noun,
        "edges": view.edges,
        "maxLines": _MAX_LINES,
        "counts": None if disc.counts is None else disc.counts.tolist(),
        "zeta": disc.zeta,
        "ringStep": disc.ring_step,
        "isHierarchy": isinstance(disc.graph, Hierarchy),
        "projection": view.projection,
        "labels": view.labels,
        "highlighted": view.highlighted,
        "colours": list(map(to_hex, colouring.palette)),
        "shades": _packed(colouring.shades, "u1"),
        "firstGrey": colouring.first_grey,
        "legend": None if view.colour is None else _legend(colouring),
        "topics": _topics(disc),
        "nameSlot": rim.slot_angle(disc.topics),
        "r": _packed(disc.r, "<f8"),
        "theta": _packed(disc.theta, "<f8"),
        "ball": None if disc.ball is None else _true_figures(disc, others),
        "degrees": _packed(disc.degrees, "<u4"),
        "prominence": _packed(disc.prominence, "<f4"),
        "order": _packed(disc.order, "<u4"),
        "starts": _packed(np.cumsum([0, *map(len, others)]), "<u4"),
        "neighbours": _packed(np.concatenate(others), "<u4"),
        "weights": _packed(np.concatenate(weights), "<f4"),
        "children": _packed(child[largest_first], "<u4"),
        "parents": _packed(parent[largest_first], "<u4"),
    }


def _for_routes(disc: DiscMap, view: View) -> dict[str, Any]:
    coordinates = 0 if disc.ball is None else disc.ball.bearing.size
    can_route = view.edges or disc.graph.edge_count + coordinates <= _SMALL
    # Shuffled, as the page draws only the first ones.
    sources, targets = shuffled(*disc.edges) if can_route else np.empty((2, 0), int)
    ball = disc.ball if can_route else None
    width = "<u4" if len(disc.words) > 2**16 else "<u2"
    return {
        "canRoute": can_route,
        "sources": _packed(sources, width),
        "targets": _packed(targets, width),
        "ballRadii": _packed([] if ball is None else ball.r, "<f8"),
        "directions": _packed([] if ball is None else ball.bearing, "<f8"),
    }


def _topics(disc: DiscMap) -> list[dict[str, Any]]:
    if not disc.topics:
        return []
    looks = zip(sector_colours(disc.topics), rim.name_angles(disc.topics), strict=True)
    return [
        {
            "name": topic.name,
            "lines": rim.name_lines(topic),
            "start": topic.start,
            "width": topic.width,
            "angle": angle,
            "colour": to_hex(colour),
            "typical": words[:_TYPICAL_WORDS],
        }
        for topic, words, (colour, angle) in zip(disc.topics, disc.typical, looks, strict=True)
    ]


def _legend(colouring: Colouring) -> dict[str, Any]:
    return {
        "attribute": colouring.attribute,
        "values": colouring.values,
        "entries": list(map(asdict, colouring.entries)),
        "scale": None if colouring.scale is None else list(map(to_hex, colouring.scale)),
        "ticks": colouring.ticks,
    }


def _true_figures(disc: DiscMap, others: Sequence[Integers]) -> dict[str, list[float]]:
    """Each word's r and its distance to each neighbour, which a projection does not keep."""
    points, own = disc.points, np.repeat(np.arange(len(others)), list(map(len, others)))
    lengths = distances(points[own], points[np.concatenate(others)], zeta=disc.zeta)
    return {"r": points.r.round(3).tolist(), "distances": lengths.round(2).tolist()}


def _packed(values: ArrayLike, dtype: str) -> str:
    return base64.b64encode(np.asarray(values).astype(dtype).tobytes()).decode()


def _source(name: str) -> str:
    return (_SOURCES / name).read_text(encoding="utf-8")


def _module_url(name: str) -> str:
    """A data URL has no folder, so its imports go by bare names, through the page's import map."""
    code = re.sub(r'"\./(\w+\.js)"', r'"\1"', _source(name))
    return f"data:text/javascript;base64,{base64.b64encode(code.encode()).decode()}"


def _digest(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
