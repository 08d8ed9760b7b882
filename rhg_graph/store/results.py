"""What `match`, `embed` and `fit` write back. Each replaces its last result in one transaction."""

from typing import Any, Literal
from uuid import uuid4

from rhg_graph.errors import StoreError
from rhg_graph.matching.assignment import Assignment
from rhg_graph.store.batches import VALUE_BATCH
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.connection import Transaction
from rhg_graph.store.reading import StoredDisc
from rhg_graph.vectors.word_vectors import WordVectors


def write_assignment(
    graph: StoredGraph,
    words: list[str],
    disc: StoredDisc,
    assignment: Assignment,
    settings: dict[str, Any],
) -> bool:
    """Store the assignment. True if vectors made from the last one were removed."""
    with graph.writing() as (run, current):
        outdated = current.settings.get("embed_method") == "rhg"
        if outdated:
            run("results/clear_vectors", graph=graph.name)
            _record(run, current, "embed", None)
        run("results/clear_assignment", graph=graph.name)
        _write_rows(
            run,
            "results/assignment",
            {"graph": graph.name, "method": assignment.method},
            words,
            points=disc.indices[assignment.points],
            disc_r=assignment.disc_r,
            disc_theta=assignment.disc_theta,
        )
        weights = assignment.disc_weights.tolist()
        described = {"method": assignment.method, "discs": len(weights), "disc_weights": weights}
        _record(run, current, "match", settings | described)
    return outdated


def write_vectors(
    graph: StoredGraph,
    step: Literal["embed", "fit"],
    vectors: WordVectors,
    settings: dict[str, Any],
    *,
    from_assignment: bool = False,
) -> None:
    """Store `vector` for `embed`, or `poincare` for `fit`. `settings` include the sizes seen."""
    query = "results/vectors" if step == "embed" else "results/poincare"
    with graph.writing(*["match"] * from_assignment) as (run, current):
        _write_rows(run, query, {"graph": graph.name}, vectors.words, vectors=vectors.matrix)
        _record(run, current, step, settings | {"dim": vectors.matrix.shape[1]})


def _write_rows(
    run: Transaction, query: str, constants: dict[str, str], words: list[str], **columns: Any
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
        run("graphs/refresh_degrees", graph=graph.name)
    run("graphs/update", graph=graph.name, settings=changes)
