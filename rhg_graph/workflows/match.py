"""`match`: give each stored word a point, and write the assignment back."""

from dataclasses import asdict
from typing import Any

from rhg_graph import progress
from rhg_graph.matching.matchers import match
from rhg_graph.matching.overlap import overlap
from rhg_graph.store.catalogue import StoredGraph
from rhg_graph.store.results import write_assignment
from rhg_graph.workflows.inputs import read_both
from rhg_graph.workflows.step_checks import check_match


def match_stored(
    graph: StoredGraph, *, method: str, discs: int = 1, seed: int | None = None
) -> dict[str, Any]:
    """Return how well the two graphs overlap. The seed defaults to the graph's."""
    check_match(method=method, discs=discs, seed=seed)
    both = read_both(graph)
    seed = graph.settings["seed"] if seed is None else seed
    assignment = match(both.words, both.disc.graph, method=method, discs=discs, seed=seed)
    result = asdict(overlap(both.words, both.disc.graph, assignment.points))
    settings = {"seed": seed, **both.sizes, **result}
    with progress.stage("Writing the assignment"):
        outdated = write_assignment(graph, both.words.words, both.disc, assignment, settings)
    if outdated:
        progress.note(f"The old assignment's vectors are gone. Run {graph.command('embed')}.")
    return {
        "name": graph.name,
        "method": method,
        "discs": discs,
        "seed": seed,
        "words": len(both.words),
        "spare_points": len(both.disc.graph) - len(both.words),
        "edges": both.words.edge_count,
        **result,
    }
