"""What a user has added to a stored graph: relationships, labels and properties of their own.

Those within the graph are part of it, so a backup holds them. No backup holds a relationship with
a node outside it.
"""

from collections import Counter
from enum import Enum, auto
from typing import NamedTuple

from rhg_graph.core.names import shown
from rhg_graph.core.points import RADII
from rhg_graph.core.spelling import argument
from rhg_graph.errors import InputError, warn
from rhg_graph.store.catalogue import RELATIONSHIPS, relationship_of
from rhg_graph.store.connection import Transaction
from rhg_graph.store.vector_index import index_label
from rhg_graph.store.word_order import ORDER_PROPERTIES

OUR_TYPES = [*dict.fromkeys(RELATIONSHIPS.values()), "NEAR", "ASSIGNED_TO"]
_OUR_LABELS = ["Rhg", "Graph", "Word", "Point", "RhgUnpublished"]
_OUR_PROPERTIES = [
    *("graph", "word", "label", "index", "degree", "count", "total"),
    *("r", "theta", "direction", "disc_r", "disc_theta", "topic", "topic_rank", "vector"),
    *("poincare", "fit_r", "fit_theta", "fit_direction"),
]
_OF_NEIGHBOURS = ["Document", "Term"], ["text", "document", "subtopic", "term"]
_MOST_NAMED = 5


class Guard(Enum):
    """Which annotations stop a graph from being deleted."""

    ALL = auto()
    OUTSIDE = auto()
    NOTHING = auto()

    def unless(self, discard: bool) -> "Guard":
        return Guard.NOTHING if discard else self


class Annotation(NamedTuple):
    kind: str
    name: str
    is_inside: bool


def annotations_of(run: Transaction, graph: str) -> Counter[Annotation]:
    found = run("graphs/find", graph=graph)
    settings = found[0]["settings"] if found else {}
    relationship = relationship_of(settings)
    # In a graph of any other kind, these names are free for its user.
    labels, properties = _OF_NEIGHBOURS if relationship == "SIMILAR" else ([], [])
    properties = [*properties, *(f"fit_{x}" for x in RADII if settings.get("keep_direction"))]
    properties += ORDER_PROPERTIES if settings.get("word_order") else ()
    [(has_links,)] = run("graphs/has_other_links", relationship, graph=graph)
    rows = run(
        "graphs/annotations",
        graph=graph,
        has_links=has_links,
        types=[relationship, "NEAR", "ASSIGNED_TO"],
        labels=[*_OUR_LABELS, *labels, index_label(graph)],
        properties=[*_OUR_PROPERTIES, *properties],
    )
    return Counter({Annotation(*row[:3]): row["count"] for row in rows})


def check_annotations(run: Transaction, graph: str, guard: Guard) -> Counter[Annotation]:
    """Refuse to delete guarded annotations. Return the others, of which the user is yet to hear."""
    if guard is Guard.NOTHING:
        return Counter()
    found = annotations_of(run, graph)
    if any(guard is Guard.ALL or not each.is_inside for each in found):
        raise InputError(
            f"What you added to {graph!r} would be deleted with it: {_listed(found)}. Nothing was "
            f"changed. To delete that too, add {argument('discard_annotations', True)}."
        )
    return found


def warn_of_loss(graph: str, lost: Counter[Annotation]) -> None:
    if lost:
        warn(f"What you added within {graph!r} was deleted with it: {_listed(lost)}.")


def _listed(found: Counter[Annotation]) -> str:
    named = [f"the {kind} {shown(name)} ({count:,})" for (kind, name, _), count in found.items()]
    more = f" and {len(named) - _MOST_NAMED:,} more" if len(named) > _MOST_NAMED else ""
    return ", ".join(named[:_MOST_NAMED]) + more
