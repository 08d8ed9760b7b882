"""What the page of documents or vectors holds besides a map: the overview, texts and fields."""

from collections import defaultdict
from typing import Any

import numpy as np
from matplotlib.colors import to_hex

from rhg_graph.neighbours.overview import INMOST
from rhg_graph.plotting.colouring import by_attribute
from rhg_graph.plotting.disc_map import DiscMap

_MOST_FIELDS, _MOST_VALUES = 24, 5_000


def subtopic_marks(disc: DiscMap) -> list[dict[str, Any]]:
    """Each subtopic's name, at the median of its nodes' places. The largest come first."""
    assert disc.overview is not None
    row_of = {key: row for row, key in enumerate(disc.words)}
    parts = [part for topic in disc.topics for part in topic.subtopics]
    marks = []
    for part in sorted(parts, key=lambda part: -len(part.members)):
        x, y = np.median(disc.overview[[row_of[key] for key in part.members]], axis=0).tolist()
        marks.append({"text": part.name, "x": x, "y": y})
    return marks


def general_words(disc: DiscMap) -> list[dict[str, Any]]:
    """The key words of several topics, at the mean of those ones' directions.

    So the more widely a word is used, the nearer it lies to the middle.
    """
    headings: dict[str, dict[complex, int]] = defaultdict(dict)
    for topic in disc.topics if getattr(disc.graph, "texts", None) else ():
        heading = np.exp(1j * (topic.start + topic.width / 2))
        for part in (*topic.subtopics, topic):
            for word in part.words:
                headings[word][heading] = len(part.members)
    shared = {word: own for word, own in headings.items() if len(own) > 1}
    marks = []
    for word in sorted(shared, key=lambda word: -sum(shared[word].values())):
        mean = 0.85 * INMOST * np.average([*shared[word]], weights=[*shared[word].values()])
        marks.append({"text": word, "x": float(mean.real), "y": float(mean.imag)})
    return marks[:80]


def fields_of(disc: DiscMap, first: str | None) -> list[dict[str, Any]]:
    """The attributes to colour and filter by: their distinct values, and each node's among them."""
    fields = []
    names = [x for x in disc.graph.attributes if not x.startswith("neo4j_")][:_MOST_FIELDS]
    for name in dict.fromkeys([first, *names] if first else names):
        colouring = by_attribute(disc.graph, name)
        texts = colouring.values or []
        shades = dict(zip(texts, colouring.shades.tolist(), strict=True))
        if len(shades) > _MOST_VALUES and name != first:
            continue
        values = sorted(shades, key=lambda text: (shades[text], text or ""))
        code_of = {text: code for code, text in enumerate(values)}
        legend = [{"text": each.text, "shade": each.shade} for each in colouring.entries]
        last = 0 if colouring.scale is None else len(colouring.scale) - 1
        legend[:0] = [{"text": text, "shade": round(x * last)} for x, text in colouring.ticks]
        fields.append(
            {
                "name": colouring.attribute,
                "values": values,
                "codes": [code_of[text] for text in texts],
                "shades": [shades[text] for text in values],
                "colours": list(map(to_hex, colouring.palette)),
                "firstGrey": colouring.first_grey,
                "legend": legend,
            }
        )
    return fields
