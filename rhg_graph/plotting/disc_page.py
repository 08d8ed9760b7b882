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
from scipy import sparse

from rhg_graph.core.arrays import Integers
from rhg_graph.hyperbolic.geometry import distances
from rhg_graph.io.writing import written_whole
from rhg_graph.neighbours.overview import INMOST
from rhg_graph.plotting import rim
from rhg_graph.plotting.colouring import Colouring, sector_colours
from rhg_graph.plotting.disc_map import DiscMap, View
from rhg_graph.plotting.overview_data import fields_of, general_words, subtopic_marks

_SOURCES = Path(__file__).with_name("page")
_MAX_LINES = 30_000
_TYPICAL_WORDS, _TYPICAL_DOCUMENTS = 24, 5
# A route needs every edge, and in a ball every coordinate. So many, 1 or 2 MB, travel unasked.
_SMALL = 200_000


def write_page(disc: DiscMap, view: View, path: str | Path) -> None:
    page = _page(disc, view)
    with written_whole(path) as temporary:
        temporary.write_text(page, encoding="utf-8", errors="replace")


def notebook_html(disc: DiscMap) -> str:
    """The page in a frame, which keeps its script and style apart from the notebook's."""
    page = html.escape(_page(disc, View()))
    look = 'title="Map" style="width:100%;height:640px;border:0"'
    return f'<iframe sandbox="allow-scripts" {look} srcdoc="{page}"></iframe>'


def _page(disc: DiscMap, view: View) -> str:
    # The overview's own controls colour it by a field.
    attribute = view.colour if disc.overview is None else None
    colouring, style = disc.colouring(attribute), _source("disc.css")
    starts, ends, caption = disc.lines_drawn(view, _MAX_LINES)
    data = _data(disc, view, colouring, lineStarts=starts, lineEnds=ends)
    template = jinja2.Environment(autoescape=True).from_string(_source("disc.html"))
    return template.render(
        disc=disc,
        noun=disc.graph.kind.node,
        colouring=colouring,
        first_field=view.colour,
        lines=caption,
        data=data,
        modules={path.name: _module_url(path.name) for path in sorted(_SOURCES.glob("*.js"))},
        style=style,
        # Imports inherit a nonce, but not a hash. No text can hold its own digest.
        nonce=_digest(json.dumps([disc.title, disc.description, data])),
        style_hash=_digest(style),
    )


def _data(disc: DiscMap, view: View, colouring: Colouring, **lines: Integers) -> dict[str, Any]:
    # A term's card is the way to its children, so it lists them all.
    limit = None if disc.is_hierarchy else view.neighbours
    others, weights = zip(*(disc.neighbours(w, limit) for w in range(len(disc.words))), strict=True)
    coordinates = 0 if disc.ball is None else disc.ball.bearing.size
    can_route = view.edges or (
        disc.overview is None and disc.graph.edge_count + coordinates <= _SMALL
    )
    x, y = np.empty((2, 0)) if disc.overview is None else disc.overview.T
    sources, targets = disc.graph.ends if can_route else np.empty((2, 0), int)
    ball = disc.ball if can_route else None
    nodes = {"order": disc.order, "neighbours": np.concatenate(others), **lines}
    degrees = disc.pairs.degrees() if disc.is_directed else disc.degrees
    node_type = "Uint16" if len(disc.words) <= 2**16 else "Uint32"
    return {
        "words": disc.words,
        "names": None if disc.names == disc.words else disc.names,
        "kind": asdict(disc.graph.kind),
        "counts": None if disc.graph.counts is None else disc.graph.counts.tolist(),
        "zeta": disc.zeta,
        "ringStep": disc.ring_step,
        "projection": view.projection,
        "labels": view.labels,
        "mostShown": view.neighbours,
        "highlighted": view.highlighted,
        "canRoute": can_route,
        "isDirected": disc.is_directed,
        "colours": list(map(to_hex, colouring.palette)),
        "firstGrey": colouring.first_grey,
        "attribute": colouring.attribute,
        "values": colouring.values,
        "topics": _topics(disc) if disc.topics else [],
        "nameSlot": rim.slot_angle(disc.topics),
        "overview": None if disc.overview is None else _overview(disc, view),
        "ball": None if disc.ball is None else _true_figures(disc, others),
        "arrays": _packed(
            "Uint16", shades=colouring.shades, topicOf=disc.topic_of if disc.topics else []
        )
        | _packed(node_type, sources=sources, targets=targets, **nodes)
        | _packed("Uint32", degrees=degrees, starts=np.cumsum([0, *map(len, others)]))
        | _packed("Float32", prominence=disc.prominence, weights=np.concatenate(weights), x=x, y=y)
        | _packed("Float64", r=disc.r, theta=disc.theta, ballRadii=[] if ball is None else ball.r)
        | _packed("Float64", directions=[] if ball is None else ball.bearing)
        | (_directions(disc, others) if disc.is_directed else {}),
    }


def _directions(disc: DiscMap, others: Sequence[Integers]) -> dict[str, tuple[str, str]]:
    """Each node's radii and links, out and in, and their weights for those listed: NaN if none."""
    graph, size = disc.graph, len(others)
    assert graph.pmi is not None
    own, listed = np.repeat(np.arange(size), list(map(len, others))), np.concatenate(others)
    # Counted from 1, as a sparse matrix would lose a weight of 0.
    edges = sparse.csr_array((np.arange(1, graph.edge_count + 1), graph.ends), shape=(size, size))
    ways = [edges[own, listed], edges[listed, own]] if len(own) else np.empty((2, 0), int)
    weights = np.append(np.nan, graph.pmi)
    leaving, arriving = (np.bincount(end, minlength=size) for end in graph.ends)
    return (
        _packed("Float32", weightsOut=weights[ways[0]], weightsIn=weights[ways[1]])
        | _packed("Uint32", linksOut=leaving, linksIn=arriving)
        | _packed("Float64", rOut=disc.points.leaving.r, rIn=disc.points.arriving.r)
    )


def _overview(disc: DiscMap, view: View) -> dict[str, Any]:
    return {
        "inmost": INMOST,
        "texts": None if view.text is False else getattr(disc.graph, "texts", None),
        "fields": fields_of(disc, view.colour),
        "subtopics": subtopic_marks(disc),
        "generalWords": general_words(disc),
    }


def _topics(disc: DiscMap) -> list[dict[str, Any]]:
    looks = zip(sector_colours(disc.topics), rim.name_angles(disc.topics), strict=True)
    return [
        {
            "name": topic.name,
            "lines": rim.name_lines(topic),
            "start": topic.start,
            "width": topic.width,
            "angle": angle,
            "colour": to_hex(colour),
            "typical": words[: _TYPICAL_WORDS if disc.overview is None else _TYPICAL_DOCUMENTS],
            "size": getattr(topic, "size", None),
            "keyWords": [] if topic.words is topic.members else topic.words,
        }
        for topic, words, (colour, angle) in zip(disc.topics, disc.typical, looks, strict=True)
    ]


def _true_figures(disc: DiscMap, others: Sequence[Integers]) -> dict[str, list[float]]:
    """Each word's r and its distance to each neighbour, which a projection does not keep."""
    points, own = disc.points, np.repeat(np.arange(len(others)), list(map(len, others)))
    lengths = distances(points[own], points[np.concatenate(others)], zeta=disc.zeta)
    return {"r": points.r.round(3).tolist(), "distances": lengths.round(2).tolist()}


def _packed(typed: str, **arrays: ArrayLike) -> dict[str, tuple[str, str]]:
    """Each as the name of a JavaScript array's type, and its bytes."""
    dtype = np.dtype(typed.lower()).newbyteorder("<")
    return {key: (typed, _base64(np.asarray(x, dtype).tobytes())) for key, x in arrays.items()}


def _source(name: str) -> str:
    return (_SOURCES / name).read_text(encoding="utf-8")


def _module_url(name: str) -> str:
    """A data URL has no folder, so its imports go by bare names, through the page's import map."""
    code = re.sub(r'"\./(\w+\.js)"', r'"\1"', _source(name))
    return f"data:text/javascript;base64,{_base64(code.encode())}"


def _digest(text: str) -> str:
    return _base64(hashlib.sha256(text.encode()).digest())


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
