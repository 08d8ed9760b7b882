"""A map's topics. Words and networks are cut into sectors, and vectors are clustered."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rhg_graph.core import limits, progress
from rhg_graph.core.arrays import Integers
from rhg_graph.core.graphs import NeighbourGraph
from rhg_graph.core.kinds import NETWORK
from rhg_graph.core.names import clean_name, name_fault, shown
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError
from rhg_graph.maps.map import Map, angles_of
from rhg_graph.neighbours.clusters import NONE, find_clusters
from rhg_graph.neighbours.shares import shares_by
from rhg_graph.neighbours.topics import described, labels_of, mixtures
from rhg_graph.sectors import Topic, find_cuts, name_sectors


def find_topics(found: Map, count: int | None = None, starts: Sequence[float] = ()) -> list[Topic]:
    """`starts` are those of sectors that are known already."""
    graph = found.links if found.graph.kind is NETWORK else found.graph
    theta, seed = angles_of(found.places), found.settings.get("seed", 0)
    if count is not None:
        most = limits.MAX_CLUSTERS if graph.kind.has_vectors else limits.MAX_TOPICS
        count = limits.check_integer(argument("count"), count, 1, most)
    with progress.stage("Finding the topics"):
        if isinstance(graph, NeighbourGraph):
            return [*described(graph, theta, *find_clusters(graph, count, seed))]
        return name_sectors(graph, theta, starts or find_cuts(graph, theta, count, seed).tolist())


def filled_in(found: Map, sectors: Sequence[Topic]) -> list[Topic]:
    """Sectors that are known only by their names and starts, with their nodes."""
    named = find_topics(found, starts=[each.start for each in sectors])
    return [replace(new, name=old.name) for new, old in zip(named, sectors, strict=True)]


def grouped(found: Map, names: Sequence[str | None], parts: Sequence[Any]) -> list[Topic]:
    """The topics of vectors, from the name of each node's topic and that of its subtopic."""
    assert isinstance(found.graph, NeighbourGraph)
    groups, known = _numbered(names)
    theta, kept = angles_of(found.places), dict(enumerate(known))
    return [*described(found.graph, theta, groups, _numbered(parts)[0], kept)] if known else []


def _numbered(names: Sequence[Any]) -> tuple[Integers, list[Any]]:
    numbers: dict[Any, int] = {}
    found = [NONE if name is None else numbers.setdefault(name, len(numbers)) for name in names]
    return np.array(found), list(numbers)


def renamed(found: Map, topics: Sequence[Topic], new_names: Mapping[Any, Any]) -> list[Topic]:
    """A topic is given by its name, or its number from 1. Those of one name become one."""
    names = [topic.name for topic in topics]
    numbered = {str(at + 1): at for at in range(len(names))} | {x: at for at, x in enumerate(names)}
    for old, new in new_names.items():
        if (at := numbered.get(str(old).strip())) is None:
            raise InputError(
                f"There is no topic {shown(str(old))}. Give its whole name, or its number from 1 "
                f"to {len(names):,}."
            )
        names[at] = clean_name(str(new))
        if fault := name_fault(names[at]):
            raise InputError(f"The new name of {shown(str(old))}: {fault}")
    return under_names(found, topics, names)


def under_names(found: Map, topics: Sequence[Topic], names: Sequence[str]) -> list[Topic]:
    if found.graph.kind.has_vectors:
        own = {
            key: name for topic, name in zip(topics, names, strict=True) for key in topic.members
        }
        parts = [part for topic in topics for part in topic.subtopics or [topic]]
        part_of = {key: at for at, part in enumerate(parts) for key in part.members}
        words = found.graph.words
        return grouped(found, [*map(own.get, words)], [*map(part_of.get, words)])
    firsts = [at for at in range(len(names)) if names[at] != names[at - 1]] or [0]
    if len(firsts) > len(set(names)):
        raise InputError(
            "Only sectors that lie side by side can be merged. Give each its own name."
        )
    return filled_in(found, [replace(topics[at], name=names[at]) for at in firsts])


def topic_shares(found: Map, topics: Sequence[Topic], field: str) -> list[dict[str, Any]]:
    graph = found.graph
    if field not in graph.attributes:
        known = ", ".join(map(shown, graph.attributes)) or "none"
        raise InputError(f"There is no field {shown(field)}. The {graph.kind.node}s have {known}.")
    _, first, shares = mixtures(graph, labels_of(graph, topics))
    names = [topic.name for topic in topics]
    shares.resize((len(first), len(names)))
    return shares_by(names, shares, field, [graph.attributes[field][node] for node in first])
