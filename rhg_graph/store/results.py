"""What the steps write back. Each replaces its last result in one transaction."""

from typing import Any, Literal
from uuid import uuid4

import numpy as np

from rhg_graph.core import progress
from rhg_graph.core.arrays import Floats
from rhg_graph.core.points import Assignment, Points, coordinates
from rhg_graph.core.word_vectors import WordVectors
from rhg_graph.errors import InputError, StoreError, warn
from rhg_graph.hyperbolic.geometry import from_ball
from rhg_graph.sectors import Topic
from rhg_graph.store.batches import VALUE_BATCH
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.connection import Transaction
from rhg_graph.store.reads import StoredDisc
from rhg_graph.vectors.options import FACTORISATIONS


def store_assignment(
    graph: StoredGraph,
    words: list[str],
    disc: StoredDisc,
    assignment: Assignment,
    settings: dict[str, Any],
) -> bool:
    """Store the assignment. True if vectors made from the last one were removed."""
    with graph.writing() as (run, current):
        outdated = current.has("embed") and _is_of_assignment(current.settings.get("embed_method"))
        if outdated:
            run("results/clear_vectors", graph=graph.name)
            _record(run, current, "embed", None)
        _forget_topics(run, current, "match")
        run("results/clear_assignment", graph=graph.name)
        is_ball = disc.graph.model.space_dim > 2
        _write_rows(
            run,
            "results/assignment_in_ball" if is_ball else "results/assignment",
            {"graph": graph.name, "method": settings["method"]},
            words,
            points=disc.indices[assignment.points],
            **{
                f"disc_{key}": np.column_stack([each.columns()[key] for each in assignment.discs])
                for key in (() if is_ball else coordinates(2))
            },
        )
        _record(run, current, "match", settings | {"disc_weights": assignment.weights.tolist()})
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
    query = "results/vectors" if step == "embed" else "results/poincare"
    with graph.writing(*["match"] * from_assignment) as (run, current):
        _write_rows(run, query, {"graph": graph.name}, vectors.words, vectors=vectors.matrix)
        if step == "fit":
            _forget_topics(run, current, "fit")
            write_polar(run, graph.name, vectors.words, polar or from_ball(vectors.matrix))
        _record(run, current, step, settings | {"dim": vectors.matrix.shape[1]})


def extend_fit(graph: StoredGraph, added: WordVectors, sizes: dict[str, int]) -> None:
    """Store the coordinates of further words. The fit's settings stand."""
    with graph.writing("fit") as (run, current):
        if added.words:
            constants = {"graph": graph.name}
            _write_rows(run, "results/poincare", constants, added.words, vectors=added.matrix)
            write_polar(run, graph.name, added.words, from_ball(added.matrix))
        kept = current.settings_of("fit")
        _record(run, current, "fit", kept | sizes)


def store_topics(graph: StoredGraph, step: str, topics: list[Topic]) -> None:
    """Store each word's topic and its rank there. `step` gave the points that were cut."""
    names = [topic.name for topic in topics]
    sizes = [len(topic.words) for topic in topics]
    with graph.writing(step) as (run, current):
        if not current.has("topics"):
            _free_topic_names(run, graph)
        run("results/clear_topics", graph=graph.name)
        _write_rows(
            run,
            "results/topics",
            {"graph": graph.name, "names": names},
            [word for topic in topics for word in topic.words],
            topics=np.repeat(np.arange(len(topics)), sizes),
            ranks=np.concatenate([np.arange(size) + 1 for size in sizes]),
        )
        starts = [topic.start for topic in topics]
        _record(run, current, "topics", {"names": names, "starts": starts, "step": step})


def _free_topic_names(run: Transaction, graph: StoredGraph) -> None:
    [found] = run("results/free_topic_names", graph=graph.name)
    if found["clashes"]:
        raise InputError(
            f"Words of {graph.name!r} have both a topic and an attr_topic of your own, and "
            "`topics` needs the first name. Rename that property in Cypher."
        )
    if found["moved"]:
        warn(
            f"{found['moved']:,} words had a topic or topic_rank of your own. "
            "Yours were renamed to start with attr_."
        )


def _forget_topics(run: Transaction, graph: StoredGraph, step: str) -> None:
    if graph.has_topics_of(step):
        run("results/clear_topics", graph=graph.name)
        _record(run, graph, "topics", None)
        progress.note(f"The old points' topics are gone. Run {graph.command('topics')}.")


def store_link_weights(graph: StoredGraph, weights: Floats) -> None:
    """Keep what `predict` learned. It goes with the rest of the fit's settings."""
    with graph.writing("fit") as (run, _):
        run("graphs/update", graph=graph.name, settings={"fit_link_weights": weights.tolist()})


def write_polar(run: Transaction, graph: str, words: list[str], points: Points) -> None:
    columns = points.columns()
    absent = dict.fromkeys({"theta", "direction"} - columns.keys())
    _write_rows(run, "results/polar", {"graph": graph, **absent}, words, **columns)


def _is_of_assignment(method: Any) -> bool:
    """A method that an edit has spoilt may have been, so its vectors count as outdated too."""
    known = FACTORISATIONS.get(str(method))
    return known.of_assignment if known else True


def _write_rows(
    run: Transaction, query: str, constants: dict[str, Any], words: list[str], **columns: Any
) -> None:
    size = max(1, VALUE_BATCH // sum(column[0].size for column in columns.values()))
    for start in range(0, len(words), size):
        part = slice(start, start + size)
        values = {key: column[part].tolist() for key, column in columns.items()}
        if run(query, words=words[part], **constants, **values)[0]["written"] != len(words[part]):
            raise StoreError("Words or points were deleted while this command ran. Run it again.")


def _record(
    run: Transaction, graph: StoredGraph, step: str, settings: dict[str, Any] | None
) -> None:
    """Replace the step's properties on the `Graph` node; None forgets the step."""
    changes: dict[str, Any] = {key: None for key in graph.settings if key.startswith(f"{step}_")}
    if settings is not None:
        changes |= {f"{step}_{key}": value for key, value in settings.items()}
        changes[f"{step}_id"] = uuid4().hex
        changes |= {"map_step": step} if step in ("match", "fit") else {}
        run("graphs/refresh_degrees", graph=graph.name)
    run("graphs/update", graph=graph.name, settings=changes)
