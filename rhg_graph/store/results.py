"""What the steps write back. Each replaces its last result in one transaction."""

from collections.abc import Sequence
from typing import Any, Literal
from uuid import uuid4

import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.arrays import Floats
from rhg_graph.core.points import Assignment, Points
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.errors import InputError, StoreError, warn
from rhg_graph.hyperbolic.geometry import from_ball
from rhg_graph.sectors import Topic
from rhg_graph.store.batches import VALUE_BATCH
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.reads import StoredDisc


def store_assignment(
    graph: StoredGraph,
    words: list[str],
    disc: StoredDisc,
    assignment: Assignment,
    settings: dict[str, Any],
) -> bool:
    """Store the assignment. True if vectors made from the last one were removed."""
    query = "results/assignment"
    columns: dict[str, Any] = {"points": disc.indices[assignment.points]}
    if disc.graph.model.space_dim > 2:
        query = "results/assignment_in_ball"
    else:
        columns["disc_r"] = np.column_stack([each.r for each in assignment.discs])
        columns["disc_theta"] = np.column_stack([each.theta for each in assignment.discs])
    with graph.writing() as graph:
        if outdated := graph.has_vectors_of_match:
            graph.run("results/clear_vectors")
            _record(graph, "embed", None)
        _forget_topics(graph, "match")
        graph.run("results/clear_assignment")
        _write_rows(graph, query, words, columns, method=settings["method"])
        _record(graph, "match", settings | {"disc_weights": assignment.weights.tolist()})
    return outdated


def store_vectors(
    graph: StoredGraph,
    step: Literal["embed", "fit"],
    vectors: WordVectors,
    settings: dict[str, Any],
    *,
    from_assignment: bool = False,
    polar: Points | None = None,
) -> None:
    """Store `vector` for `embed`, or `poincare` for `fit`. `settings` include the sizes seen.

    `polar` are the fitted points, where they are known more precisely than the ball holds them.
    """
    with graph.writing(*["match"] * from_assignment) as graph:
        if step == "fit":
            _forget_topics(graph, "fit")
            _write_fit(graph, vectors, polar)
        else:
            _write_rows(graph, "results/vectors", vectors.words, {"vectors": vectors.matrix})
        _record(graph, step, settings | {"dim": vectors.matrix.shape[1]})


def extend_fit(
    graph: StoredGraph, added: WordVectors, sizes: dict[str, int], polar: Points | None = None
) -> None:
    """Store the coordinates of further nodes. The fit's settings stand."""
    with graph.writing("fit") as graph:
        if added.words:
            _write_fit(graph, added, polar)
        _record(graph, "fit", graph.settings_of("fit") | sizes)


def store_topics(
    graph: StoredGraph, step: str, topics: Sequence[Topic], renamed: Sequence[str] | None = None
) -> None:
    """Store each node's topic and its rank there, for the points that `step` gave.

    Topics that carry on from the stored ones list the names that the user has `renamed`.
    """
    words = [word for topic in topics for word in topic.members]
    sizes = [len(topic.members) for topic in topics]
    parts = [part for topic in topics for part in topic.subtopics]
    part_of = {word: at for at, part in enumerate(parts) for word in part.members}
    columns = {
        "topics": np.repeat(np.arange(len(topics)), sizes),
        "ranks": np.concatenate([np.arange(size) + 1 for size in sizes]),
        "parts": np.array([part_of.get(word, len(parts)) for word in words]),
    }
    names, starts = [topic.name for topic in topics], [topic.start for topic in topics]
    with graph.writing(step) as graph:
        if not graph.has("topics"):
            _free_topic_names(graph)
        _clear_topics(graph, is_lost=renamed is None)
        part_names = [part.name for part in parts]
        _write_rows(graph, "results/topics", words, columns, names=names, part_names=part_names)
        own = {"renamed": [*renamed]} if renamed else {}
        _record(graph, "topics", {"names": names, "starts": starts, "step": step} | own)


def _clear_topics(graph: StoredGraph, *, is_lost: bool) -> None:
    graph.run("results/clear_topics", with_subtopics=graph.kind.has_vectors)
    if is_lost and (names := graph.settings.get("topics_renamed")):
        warn(f"The topics that you named or merged are dropped: {', '.join(map(repr, names))}.")


def _free_topic_names(graph: StoredGraph) -> None:
    [found] = graph.run("results/free_topic_names")
    if found["clashes"]:
        raise InputError(
            f"Some {graph.kind.node}s of {graph.name!r} have both a topic and an attr_topic of "
            "your own, and `topics` needs the first name. Rename that property in Cypher."
        )
    if found["moved"]:
        warn(
            f"{graph.kind.nodes(found['moved'])} had a topic or topic_rank of your own. "
            "Yours were renamed to start with attr_."
        )


def _forget_topics(graph: StoredGraph, step: str) -> None:
    if graph.has_topics_of(step):
        _clear_topics(graph, is_lost=True)
        _record(graph, "topics", None)
        progress.note(f"The old points' topics are gone. Run {graph.command('topics')}.")


def store_link_weights(graph: StoredGraph, weights: Floats) -> None:
    """Keep what `predict` learned. It goes with the rest of the fit's settings."""
    with graph.writing("fit") as graph:
        graph.update({"fit_link_weights": weights.tolist()})


def _write_fit(graph: StoredGraph, ball: WordVectors, polar: Points | None = None) -> None:
    _write_rows(graph, "results/poincare", ball.words, {"vectors": ball.matrix})
    write_polar(graph, ball.words, polar or from_ball(ball.matrix))


def write_polar(graph: StoredGraph, words: list[str], points: Points) -> None:
    absent = "direction" if points.space_dim == 2 else "theta"
    columns = Points(points.r, points.bearing).columns()
    _write_rows(graph, "results/polar", words, columns, **{absent: None})
    if graph.keeps_direction:
        radii = np.column_stack([points.leaving.r, points.arriving.r])
        _write_rows(graph, "results/radii", words, {"radii": radii})


def _write_rows(
    graph: StoredGraph, query: str, words: list[str], columns: dict[str, Any], **constants: Any
) -> None:
    size = max(1, VALUE_BATCH // sum(column[0].size for column in columns.values()))
    for start in range(0, len(words), size):
        part = slice(start, start + size)
        values = {key: column[part].tolist() for key, column in columns.items()}
        [(written,)] = graph.run(query, words=words[part], **constants, **values)
        if written != len(words[part]):
            raise StoreError("Nodes or points were deleted while this command ran. Run it again.")


def _record(graph: StoredGraph, step: str, settings: dict[str, Any] | None) -> None:
    """Replace the step's properties on the `Graph` node; None forgets the step."""
    changes: dict[str, Any] = {key: None for key in graph.settings if key.startswith(f"{step}_")}
    if settings is not None:
        changes |= {f"{step}_{key}": value for key, value in settings.items()}
        changes[f"{step}_id"] = uuid4().hex
        changes |= {"map_step": step} if step in ("match", "fit") else {}
        graph.run("graphs/refresh_degrees")
    graph.update(changes)
